#include "gpu/driver.hpp"

#include <fmt/format.h>
#include <wgpu.h>

#include <atomic>
#include <chrono>
#include <mutex>

#include "gpu/native/request.hpp"

namespace widegrid::gpu {
namespace {

// wgpu-native runs the callback before it returns.
std::optional<std::string> pop_scope(WGPUDevice device) {
    std::optional<std::string> error;
    const auto done = [](WGPUPopErrorScopeStatus, WGPUErrorType type, WGPUStringView message, void* result,
                         void*) {
        if (type != WGPUErrorType_NoError)
            *static_cast<std::optional<std::string>*>(result) = text_of(message);
    };
    wgpuDevicePopErrorScope(
        device, {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = done, .userdata1 = &error});
    return error;
}

}  // namespace

struct Driver::State {
    void fail(const std::string& reason) {
        const std::scoped_lock lock(mutex);
        if (!failure) failure = reason;
    }

    std::mutex mutex;  // Callbacks may come from any thread.
    std::optional<std::string> failure;
    Handle<WGPUDevice> device;
    Handle<WGPUQueue> queue;
    bool spins = false;  // Not on a CPU device, which needs the core.
    std::atomic<bool> idle = false;
    Ticket last = 0;
};

Driver::Driver(const Adapter& adapter, const Limits& limits, const Features& features)
    : state_(std::make_unique<State>()) {
    const WGPULimits required_limits = to_request(limits);
    const std::vector<WGPUFeatureName> required_features = to_request(features);
    const auto failed = [](const WGPUDevice*, auto /*reason*/, WGPUStringView message, void* state, void*) {
        static_cast<State*>(state)->fail(text_of(message));
    };
    const WGPUDeviceDescriptor descriptor{
        .requiredFeatureCount = required_features.size(),
        .requiredFeatures = required_features.data(),
        .requiredLimits = &required_limits,
        .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                   .callback = failed,
                                   .userdata1 = state_.get()},
        .uncapturedErrorCallbackInfo = {.callback = failed, .userdata1 = state_.get()}};
    std::string refusal;
    const auto granted = [](WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView message, void* state,
                            void* why) {
        static_cast<State*>(state)->device.reset(device);
        *static_cast<std::string*>(why) = text_of(message);
    };
    wgpuAdapterRequestDevice(adapter.handle.get(), &descriptor,
                             {.mode = WGPUCallbackMode_AllowSpontaneous,
                              .callback = granted,
                              .userdata1 = state_.get(),
                              .userdata2 = &refusal});
    if (!state_->device) throw DeviceError(fmt::format("{} refused to open: {}", adapter.info.name, refusal));
    state_->queue.reset(wgpuDeviceGetQueue(device()));
    state_->spins = adapter.info.kind != AdapterKind::cpu;
}

Driver::Driver(WGPUDevice adopted) : state_(std::make_unique<State>()) {
    wgpuDeviceAddRef(adopted);
    state_->device.reset(adopted);
    state_->queue.reset(wgpuDeviceGetQueue(adopted));
}

Driver::~Driver() = default;

WGPUDevice Driver::device() const {
    return state_->device.get();
}

WGPUQueue Driver::queue() const {
    return state_->queue.get();
}

std::optional<std::string> Driver::failure() const {
    const std::scoped_lock lock(state_->mutex);
    return state_->failure;
}

void Driver::fail(const std::string& reason) {
    state_->fail(reason);
}

ScopeErrors Driver::pop_scopes() {
    const ScopeErrors errors{pop_scope(device()).has_value(), pop_scope(device())};
    if (errors.invalid && errors.invalid->contains("device is lost")) fail(*errors.invalid);
    return errors;
}

void Driver::watch(const std::function<void()>& calls) {
    const ScopeErrors errors = check(calls);
    if (errors.exhausted) fail("the device is out of memory");
    if (errors.invalid) fail(*errors.invalid);
}

Ticket Driver::submit(WGPUCommandBuffer commands) {
    return state_->last = wgpuQueueSubmitForIndex(queue(), 1, &commands);
}

void Driver::wait(Ticket ticket) {
    // A thread that sleeps wakes late, so a short wait is spent polling.
    if (state_->spins && ticket == state_->last) {
        constexpr auto longest_spin = std::chrono::milliseconds(2);
        const auto until = std::chrono::steady_clock::now() + longest_spin;
        const auto done = [](WGPUQueueWorkDoneStatus, void* state, void*) {
            static_cast<State*>(state)->idle = true;
        };
        state_->idle = false;
        wgpuQueueOnSubmittedWorkDone(
            queue(),
            {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = done, .userdata1 = state_.get()});
        while (!state_->idle && std::chrono::steady_clock::now() < until)
            wgpuDevicePoll(device(), 0, nullptr);
    }
    wgpuDevicePoll(device(), 1, &ticket);
}

Mapping Driver::map(WGPUBuffer buffer, WGPUMapMode mode, uint64_t bytes, Ticket after) {
    // The callback has a share of its own, since destroying the buffer may run it.
    using Status = std::shared_ptr<std::optional<WGPUMapAsyncStatus>>;
    const Status status = std::make_shared<Status::element_type>();
    const auto done = [](WGPUMapAsyncStatus result, WGPUStringView, void* share, void*) {
        **std::unique_ptr<Status>(static_cast<Status*>(share)) = result;
    };
    wgpuBufferMapAsync(
        buffer, mode, 0, bytes,
        {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = done, .userdata1 = new Status(status)});
    return [this, status, after] {
        if (!*status) wait(after);
        return *status == WGPUMapAsyncStatus_Success;
    };
}

std::string_view Driver::directives(const Features& /*features*/) {
    return {};  // naga has subgroups without the directive, and refuses the directive.
}

Handle<WGPUComputePipeline> Driver::compile(WGPUPipelineLayout layout, WGPUShaderModule module,
                                            std::string_view entry) {
    const WGPUComputePipelineDescriptor descriptor{.layout = layout,
                                                   .compute = {.module = module, .entryPoint = view(entry)}};
    Handle<WGPUComputePipeline> pipeline;
    const ScopeErrors errors =
        check([&] { pipeline.reset(wgpuDeviceCreateComputePipeline(device(), &descriptor)); });
    if (failure()) return nullptr;
    if (errors.exhausted) throw OutOfMemory("the device is out of memory");
    if (errors.invalid) throw ValidationError(*errors.invalid);
    return pipeline;
}

}  // namespace widegrid::gpu
