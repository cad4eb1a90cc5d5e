// Texel formats and bindings in webgpu.h's terms.
#pragma once

#include <cstdint>

#include "gpu/handle.hpp"
#include "layout/region.hpp"
#include "layout/texel_formats.hpp"

namespace widegrid::gpu {

/// `write` is for textures alone.
enum class Access : uint8_t { read, read_write, write };

/// Only formats whose channels are element types have a counterpart.
WGPUTextureFormat to_webgpu(const TexelFormat& format);
const TexelFormat* from_webgpu(WGPUTextureFormat format);

WGPUExtent3D to_extent(const Extent& size);

/// Textures are read as sampled ones, of which a shader may have four times as many.
WGPUBindGroupLayoutEntry texture_entry(const TexelFormat& format, Access access);

}  // namespace widegrid::gpu
