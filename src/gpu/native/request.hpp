// Limits and features, as wgpu-native is asked for them.
#pragma once

#include <webgpu.h>

#include <vector>

#include "widegrid/limits.hpp"

namespace widegrid::gpu {

/// A request for `limits`, with the default for every limit that widegrid does not plan by.
WGPULimits to_request(const Limits& limits);
std::vector<WGPUFeatureName> to_request(const Features& features);

}  // namespace widegrid::gpu
