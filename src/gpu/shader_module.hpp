// WGSL text, as the WebGPU implementation has validated it.
#pragma once

#include <string>

#include "gpu/device.hpp"
#include "gpu/handle.hpp"

namespace widegrid::gpu {

/// `wgsl` must be UTF-8. Throws ShaderError.
Handle<WGPUShaderModule> create_shader_module(Device& device, const std::string& wgsl);

}  // namespace widegrid::gpu
