#pragma once

#include "gpu/device.hpp"
#include "layout/texel_formats.hpp"

namespace widegrid::gpu {

/// What the device allows for a format. wgpu-native has no query for this, so it is found by trying.
TexelSupport probe_texel_support(Device& device, const TexelFormat& format);

}  // namespace widegrid::gpu
