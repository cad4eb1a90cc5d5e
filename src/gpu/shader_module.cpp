#include "gpu/shader_module.hpp"

namespace widegrid::gpu {

Handle<WGPUShaderModule> create_shader_module(Device& device, std::string_view wgsl) {
    Handle<WGPUShaderModule> module;
    device.checked([&] {
        const WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = view(wgsl)};
        const WGPUShaderModuleDescriptor descriptor{.nextInChain = &source.chain, .label = view("wgsl")};
        module.reset(wgpuDeviceCreateShaderModule(device.raw(), &descriptor));
    });
    return module;
}

}  // namespace widegrid::gpu
