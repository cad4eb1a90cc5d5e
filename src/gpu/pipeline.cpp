#include "gpu/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "gpu/shader_module.hpp"

namespace widegrid::gpu {

Pipeline::Pipeline(Device& device, std::string_view wgsl, std::string_view entry, Interface interface)
    : interface_(std::move(interface)) {
    // Browsers check this, and wgpu-native does not.
    if (interface_.workgroup_bytes > device.limits().max_compute_workgroup_storage_size) {
        throw InternalError(fmt::format("a shader needs {} bytes of workgroup memory, past the limit of {}",
                                        interface_.workgroup_bytes,
                                        device.limits().max_compute_workgroup_storage_size));
    }
    std::vector<WGPUBindGroupLayoutEntry> entries{
        {.visibility = WGPUShaderStage_Compute,
         .buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = 1}}};
    uint64_t dynamic_slots = device.limits().max_dynamic_storage_buffers_per_pipeline_layout;
    for (const auto& [access, format] : interface_.storage) {
        dynamic_.push_back(format == nullptr && dynamic_slots > 0);
        if (dynamic_.back()) --dynamic_slots;
        const WGPUBindGroupLayoutEntry buffer{
            .visibility = WGPUShaderStage_Compute,
            .buffer = {.type = access == Access::read ? WGPUBufferBindingType_ReadOnlyStorage
                                                      : WGPUBufferBindingType_Storage,
                       .hasDynamicOffset = dynamic_.back() ? 1U : 0U}};
        entries.push_back(format != nullptr ? texture_entry(*format, access) : buffer);
        entries.back().binding = static_cast<uint32_t>(entries.size() - 1);
    }

    const Handle<WGPUShaderModule> module =
        create_shader_module(device, fmt::format("{}{}", Driver::directives(device.features()), wgsl));
    Handle<WGPUPipelineLayout> all;
    device.checked([&] {
        const WGPUBindGroupLayoutDescriptor group{.entryCount = entries.size(), .entries = entries.data()};
        layout_.reset(wgpuDeviceCreateBindGroupLayout(device.raw(), &group));
        WGPUBindGroupLayout only = layout();
        const WGPUPipelineLayoutDescriptor groups{.bindGroupLayoutCount = 1, .bindGroupLayouts = &only};
        all.reset(wgpuDeviceCreatePipelineLayout(device.raw(), &groups));
    });
    pipeline_ = device.compile(all.get(), module.get(), entry);
}

}  // namespace widegrid::gpu
