#include "gpu/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace widegrid::gpu {

Pipeline::Pipeline(Device& device, std::string_view wgsl, std::string_view entry, Interface interface)
    : interface_(std::move(interface)),
      dynamic_(std::min<uint64_t>(interface_.storage.size(),
                                  device.limits().max_dynamic_storage_buffers_per_pipeline_layout)) {
    // Browsers check this, and wgpu-native does not.
    if (interface_.workgroup_bytes > device.limits().max_compute_workgroup_storage_size) {
        throw InternalError(fmt::format("a shader needs {} bytes of workgroup memory, past the limit of {}",
                                        interface_.workgroup_bytes,
                                        device.limits().max_compute_workgroup_storage_size));
    }
    std::vector<WGPUBindGroupLayoutEntry> entries{
        {.visibility = WGPUShaderStage_Compute,
         .buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = 1}}};
    for (const Access access : interface_.storage) {
        const auto binding = static_cast<uint32_t>(entries.size());
        const auto type =
            access == Access::read ? WGPUBufferBindingType_ReadOnlyStorage : WGPUBufferBindingType_Storage;
        entries.push_back({.binding = binding,
                           .visibility = WGPUShaderStage_Compute,
                           .buffer = {.type = type, .hasDynamicOffset = binding <= dynamic_ ? 1U : 0U}});
    }

    Handle<WGPUShaderModule> module;
    device.checked([&] {
        const WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = view(wgsl)};
        const WGPUShaderModuleDescriptor descriptor{.nextInChain = &source.chain, .label = view("wgsl")};
        module.reset(wgpuDeviceCreateShaderModule(device.raw(), &descriptor));
    });
    device.checked([&] {
        const WGPUBindGroupLayoutDescriptor group{.entryCount = entries.size(), .entries = entries.data()};
        layout_.reset(wgpuDeviceCreateBindGroupLayout(device.raw(), &group));
        WGPUBindGroupLayout only = layout();
        const WGPUPipelineLayoutDescriptor groups{.bindGroupLayoutCount = 1, .bindGroupLayouts = &only};
        const Handle<WGPUPipelineLayout> all(wgpuDeviceCreatePipelineLayout(device.raw(), &groups));
        const WGPUComputePipelineDescriptor descriptor{
            .layout = all.get(), .compute = {.module = module.get(), .entryPoint = view(entry)}};
        pipeline_.reset(wgpuDeviceCreateComputePipeline(device.raw(), &descriptor));
    });
}

}  // namespace widegrid::gpu
