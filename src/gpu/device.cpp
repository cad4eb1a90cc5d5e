#include "gpu/device.hpp"

namespace widegrid::gpu {
namespace {

Limits limits_for(const DeviceOptions& options, const AdapterInfo& adapter) {
    Limits limits = options.limits == LimitSet::native   ? adapter.limits
                    : options.limits == LimitSet::compat ? Limits::compat()
                                                         : Limits{};
    for (const auto& [name, value] : options.limit) limits.lower(name, value);
    return limits;
}

}  // namespace

Device::Device(const DeviceOptions& options)
    : adapter_(choose_adapter(options.adapter)),
      limits_(limits_for(options, adapter_.info)),
      features_(options.limits == LimitSet::native ? adapter_.info.features : Features{}),
      driver_(adapter_, limits_, features_) {}

Device::Device(const DeviceOptions& options, WGPUDevice device, WGPUAdapter adapter)
    : adapter_{.info =
                   device != nullptr ? describe(device, adapter) : throw InputError("the device is null")},
      limits_(limits_for(options, adapter_.info)),
      features_(options.limits == LimitSet::native ? adapter_.info.features : Features{}),
      driver_(device) {}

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
    const ScopeErrors errors = driver_.check(calls);
    throw_if_failed();
    if (errors.exhausted) throw OutOfMemory("the device is out of memory");
    if (errors.invalid) throw ValidationError(*errors.invalid);
}

void Device::watched(const std::function<void()>& calls) {
    throw_if_failed();
    driver_.watch(calls);
    throw_if_failed();
}

Handle<WGPUComputePipeline> Device::compile(WGPUPipelineLayout layout, WGPUShaderModule module,
                                            std::string_view entry) {
    Handle<WGPUComputePipeline> pipeline = driver_.compile(layout, module, entry);
    throw_if_failed();
    return pipeline;
}

Ticket Device::submit(WGPUCommandBuffer commands) {
    throw_if_failed();
    return driver_.submit(commands);
}

Mapping Device::map(WGPUBuffer buffer, WGPUMapMode mode, uint64_t bytes, Ticket after) {
    Mapping mapping;
    watched([&] { mapping = driver_.map(buffer, mode, bytes, after); });
    return mapping;
}

void Device::wait(Ticket ticket) {
    throw_if_failed();
    driver_.wait(ticket);
    throw_if_failed();
}

void Device::wait(const Mapping& mapping) {
    throw_if_failed();
    // Asking for the range of a buffer that is not mapped would abort.
    if (!mapping()) driver_.fail("a transfer could not be mapped");
    throw_if_failed();
}

void Device::throw_if_failed() {
    if (const auto reason = driver_.failure())
        throw DeviceLost("the device is lost, and its arrays with it: " + *reason);
}

}  // namespace widegrid::gpu
