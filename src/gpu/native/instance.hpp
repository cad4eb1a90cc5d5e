// The WebGPU instance that widegrid's own adapters come from.
#pragma once

#include <webgpu.h>

namespace widegrid::gpu {

/// No reference is added.
WGPUInstance instance();

}  // namespace widegrid::gpu
