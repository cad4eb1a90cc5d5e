#include "gpu/driver.hpp"

#include <emscripten/em_js.h>
#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "gpu/browser/await.hpp"

// An object that hears of a device's failures as they arrive. Its `verdicts` settle once all scopes that were
// popped so far have been heard.
// clang-format off
EM_JS(emscripten::EM_VAL, widegrid_watch, (emscripten::EM_VAL handle), {
    const device = Emval.toValue(handle);
    const watch = {
        pop: () => Promise.all([device.popErrorScope(), device.popErrorScope()]).catch(() => []),
        hear: (reason) => { watch.failure = watch.failure ?? reason; },
        popLater: () => {
            const heard = device.popErrorScope().then((error) => watch.hear(error?.message), () => {});
            watch.verdicts = Promise.all([watch.verdicts, heard]).then(() => {});
        },
        after: (promise) => Promise.all([promise, watch.verdicts]).then(([value]) => value, () => {}),
    };
    device.lost.then((loss) => watch.hear(loss.message || loss.reason));
    return Emval.toHandle(watch);
});
// clang-format on

namespace widegrid::gpu {
namespace {

using emscripten::val;

val open(const Adapter& adapter, const Limits& limits, const Features& features) {
    const val source = to_js(adapter.handle.get());
    val required_limits = val::object();
    for (const LimitName& limit : limit_names())
        required_limits.set(std::string(limit.name), static_cast<double>(limits.*limit.member));
    const val required_features = val::array();
    const auto ask = [&](bool wanted, const char* name) {
        if (wanted && source["features"].call<bool>("has", val(name)))
            required_features.call<void>("push", val(name));
    };
    ask(features.subgroups, "subgroups");
    ask(features.texel_formats, "texture-formats-tier1");
    ask(features.texel_formats, "texture-formats-tier2");
    val descriptor = val::object();
    descriptor.set("requiredLimits", required_limits);
    descriptor.set("requiredFeatures", required_features);
    const Settled device = await(source.call<val>("requestDevice", descriptor));
    if (device.rejection)
        throw DeviceError(fmt::format("{} refused to open: {}", adapter.info.name, *device.rejection));
    return device.value;
}

// Browsers count in UTF-16 units.
size_t bytes_before(std::string_view utf8, size_t units) {
    size_t at = 0;
    for (size_t seen = 0; at < utf8.size(); ++at) {
        const auto byte = static_cast<unsigned char>(utf8[at]);
        if ((byte & 0xC0U) == 0x80) continue;
        if (seen >= units) break;
        seen += byte >= 0xF0 ? 2 : 1;
    }
    return at;
}

}  // namespace

struct Driver::State {
    State(WGPUDevice handle, bool own)
        : device(handle),
          queue(wgpuDeviceGetQueue(handle)),
          object(to_js(handle)),
          watch(val::take_ownership(widegrid_watch(object.as_handle()))),
          owned(own) {}

    Handle<WGPUDevice> device;
    Handle<WGPUQueue> queue;
    val object;
    val watch;
    bool owned;
    Ticket done = 0;
    std::deque<val> pending;  // A promise for each ticket past `done`.
};

Driver::Driver(const Adapter& adapter, const Limits& limits, const Features& features)
    : state_(std::make_unique<State>(from_js<WGPUDevice>(open(adapter, limits, features)), true)) {}

Driver::Driver(WGPUDevice adopted) : state_(std::make_unique<State>(adopted, false)) {
    wgpuDeviceAddRef(adopted);
}

Driver::~Driver() {
    if (state_->owned) state_->object.call<void>("destroy");  // Otherwise it waits for the collector.
}

WGPUDevice Driver::device() const {
    return state_->device.get();
}

WGPUQueue Driver::queue() const {
    return state_->queue.get();
}

std::optional<std::string> Driver::failure() const {
    const val reason = state_->watch["failure"];
    return reason.isUndefined() ? std::nullopt : std::optional(reason.as<std::string>());
}

void Driver::fail(const std::string& reason) {
    state_->watch.call<void>("hear", reason);
}

ScopeErrors Driver::pop_scopes() {
    const val errors = await(state_->watch.call<val>("pop")).value;
    ScopeErrors result{.exhausted = errors[0].as<bool>()};
    if (errors[1].as<bool>()) result.invalid = errors[1]["message"].as<std::string>();
    return result;
}

// Each scope costs the browser a message each way, and the submission or the mapping fails anyway.
void Driver::watch(const std::function<void()>& calls) {
    calls();
}

Ticket Driver::submit(WGPUCommandBuffer commands) {
    wgpuDevicePushErrorScope(device(), WGPUErrorFilter_Validation);
    wgpuQueueSubmit(queue(), 1, &commands);
    state_->watch.call<void>("popLater");
    state_->pending.push_back(
        state_->watch.call<val>("after", state_->object["queue"].call<val>("onSubmittedWorkDone")));
    return state_->done + state_->pending.size();
}

void Driver::wait(Ticket ticket) {
    if (ticket <= state_->done) return;
    const auto count = static_cast<ptrdiff_t>(ticket - state_->done);
    await(state_->pending[count - 1]);
    state_->pending.erase(state_->pending.begin(), state_->pending.begin() + count);
    state_->done = ticket;
}

Mapping Driver::map(WGPUBuffer buffer, WGPUMapMode mode, uint64_t bytes, Ticket /*after*/) {
    const val request = val::global("Promise").call<val>("withResolvers");
    map_async(buffer, mode, static_cast<size_t>(bytes), request["resolve"]);
    return [this, request] {
        return await(state_->watch.call<val>("after", request["promise"])).value.isTrue();
    };
}

std::string_view Driver::directives(const Features& features) {
    // Tint cannot see that all lanes of a subgroup take a branch together.
    return features.subgroups ? "enable subgroups; diagnostic(off, subgroup_uniformity); " : "";
}

ShaderMessage Driver::explain(WGPUShaderModule module, std::string_view wgsl, std::string_view text) {
    ShaderMessage result{.cause = std::string(text)};
    const Settled info = await(to_js(module).call<val>("getCompilationInfo"));
    if (info.rejection) return result;
    // Notes follow their error, and may point to the user's line where it does not.
    bool found = false;
    for (const val& message : info.value["messages"]) {
        const bool is_error = message["type"] == val("error");
        if (found ? is_error : !is_error) continue;
        const auto line = message["lineNum"].as<uint32_t>();
        if (line > 0) result.lines.insert(result.lines.begin(), line);
        if (std::exchange(found, true)) continue;
        result.cause = message["message"].as<std::string>();
        result.cause.resize(std::min(result.cause.find('\n'), result.cause.size()));
        const auto start = message["offset"].as<size_t>();
        if (line > 0)
            result.part = {bytes_before(wgsl, start),
                           bytes_before(wgsl, start + message["length"].as<size_t>())};
    }
    return result;
}

// The other form would stop the page's drawing while it compiles.
Handle<WGPUComputePipeline> Driver::compile(WGPUPipelineLayout layout, WGPUShaderModule module,
                                            std::string_view entry) {
    val stage = val::object();
    stage.set("module", to_js(module));
    stage.set("entryPoint", std::string(entry));
    val descriptor = val::object();
    descriptor.set("layout", to_js(layout));
    descriptor.set("compute", stage);
    const Settled pipeline = await(state_->object.call<val>("createComputePipelineAsync", descriptor));
    if (failure()) return nullptr;
    if (pipeline.rejection) throw ValidationError(*pipeline.rejection);
    return Handle<WGPUComputePipeline>(from_js<WGPUComputePipeline>(pipeline.value));
}

}  // namespace widegrid::gpu
