// WGSL text, as the WebGPU implementation has validated it.
#pragma once

#include <string_view>

#include "gpu/device.hpp"
#include "gpu/handle.hpp"

namespace widegrid::gpu {

/// `wgsl` must be UTF-8. Throws ValidationError.
Handle<WGPUShaderModule> create_shader_module(Device& device, std::string_view wgsl);

}  // namespace widegrid::gpu
