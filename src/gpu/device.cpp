#include "gpu/device.hpp"

#include <fmt/format.h>
#include <wgpu.h>

#include <exception>

namespace widegrid::gpu {
namespace {

Limits limits_for(const DeviceOptions& options, const AdapterInfo& adapter) {
    Limits limits = options.limits == LimitSet::native   ? adapter.limits
                    : options.limits == LimitSet::compat ? Limits::compat()
                                                         : Limits{};
    for (const auto& [name, value] : options.limit) limits.lower(name, value);
    return limits;
}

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

Device::Device(const DeviceOptions& options)
    : adapter_(choose_adapter(options.adapter)),
      limits_(limits_for(options, adapter_.info)),
      features_(options.limits == LimitSet::native ? adapter_.info.features : Features{}) {
    const WGPULimits limits = to_request(limits_);
    const std::vector<WGPUFeatureName> features = to_request(features_);
    const auto lost = [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView message, void* self, void*) {
        static_cast<Device*>(self)->fail(text_of(message));
    };
    const auto uncaptured = [](const WGPUDevice*, WGPUErrorType, WGPUStringView message, void* self, void*) {
        static_cast<Device*>(self)->fail(text_of(message));
    };
    const WGPUDeviceDescriptor descriptor{
        .requiredFeatureCount = features.size(),
        .requiredFeatures = features.data(),
        .requiredLimits = &limits,
        .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                   .callback = lost,
                                   .userdata1 = this},
        .uncapturedErrorCallbackInfo = {.callback = uncaptured, .userdata1 = this}};
    std::string refusal;
    const auto granted = [](WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView message, void* self,
                            void* why) {
        static_cast<Device*>(self)->device_.reset(device);
        *static_cast<std::string*>(why) = text_of(message);
    };
    wgpuAdapterRequestDevice(adapter_.handle.get(), &descriptor,
                             {.mode = WGPUCallbackMode_AllowSpontaneous,
                              .callback = granted,
                              .userdata1 = this,
                              .userdata2 = &refusal});
    if (!device_) throw DeviceError(fmt::format("{} refused to open: {}", adapter_.info.name, refusal));
    queue_.reset(wgpuDeviceGetQueue(raw()));
}

Device::Device(const DeviceOptions& options, WGPUDevice device, WGPUAdapter adapter)
    : adapter_{.info =
                   device != nullptr ? describe(device, adapter) : throw InputError("the device is null")},
      limits_(limits_for(options, adapter_.info)),
      features_(options.limits == LimitSet::native ? adapter_.info.features : Features{}) {
    wgpuDeviceAddRef(device);
    device_.reset(device);
    queue_.reset(wgpuDeviceGetQueue(device));
}

Device::~Device() = default;

void Device::try_binding(const WGPUBindGroupLayoutEntry& kind, const WGPUBindGroupEntry& entry) {
    checked([&] {
        const WGPUBindGroupLayoutDescriptor layout_descriptor{.entryCount = 1, .entries = &kind};
        const Handle<WGPUBindGroupLayout> layout(wgpuDeviceCreateBindGroupLayout(raw(), &layout_descriptor));
        const WGPUBindGroupDescriptor descriptor{.layout = layout.get(), .entryCount = 1, .entries = &entry};
        const Handle<WGPUBindGroup> group(wgpuDeviceCreateBindGroup(raw(), &descriptor));
    });
}

void Device::checked(const std::function<void()>& calls) {
    throw_if_failed();
    wgpuDevicePushErrorScope(raw(), WGPUErrorFilter_Validation);
    wgpuDevicePushErrorScope(raw(), WGPUErrorFilter_OutOfMemory);
    std::exception_ptr thrown;
    try {
        calls();
    } catch (...) {
        thrown = std::current_exception();
    }
    const auto exhausted = pop_scope(raw());
    const auto invalid = pop_scope(raw());
    if (thrown) std::rethrow_exception(thrown);
    if (invalid && invalid->find("device is lost") != std::string::npos) fail(*invalid);
    throw_if_failed();
    if (exhausted) throw OutOfMemory("the device is out of memory");
    if (invalid) throw ValidationError(*invalid);
}

Ticket Device::submit(WGPUCommandBuffer commands) {
    throw_if_failed();
    return wgpuQueueSubmitForIndex(queue(), 1, &commands);
}

void Device::wait(Ticket ticket) {
    throw_if_failed();
    wgpuDevicePoll(raw(), 1, &ticket);
    throw_if_failed();
}

void Device::give_up(const std::string& reason) {
    fail(reason);
    throw DeviceLost("the device is lost, and its arrays with it: " + reason);
}

void Device::fail(const std::string& reason) {
    const std::scoped_lock lock(failure_mutex_);
    if (!failure_) failure_ = reason;
}

void Device::throw_if_failed() {
    std::unique_lock lock(failure_mutex_);
    if (!failure_) return;
    const std::string reason = *failure_;
    lock.unlock();
    give_up(reason);
}

}  // namespace widegrid::gpu
