#include "gpu/shader_module.hpp"

namespace widegrid::gpu {

Handle<WGPUShaderModule> create_shader_module(Device& device, const std::string& wgsl) {
    Handle<WGPUShaderModule> module;
    try {
        device.checked([&] {
            const WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                              .code = view(wgsl)};
            const WGPUShaderModuleDescriptor descriptor{.nextInChain = &source.chain, .label = view("wgsl")};
            module.reset(wgpuDeviceCreateShaderModule(device.raw(), &descriptor));
        });
        return module;
    } catch (const ValidationError& error) {
        throw ShaderError(error.what(), Driver::explain(module.get(), wgsl, error.what()));
    }
}

}  // namespace widegrid::gpu
