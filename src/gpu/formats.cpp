#include "gpu/formats.hpp"

#include <algorithm>
#include <array>

#include "widegrid/error.hpp"

namespace widegrid::gpu {
namespace {

struct Counterpart {
    std::string_view name;
    WGPUTextureFormat value;
};

constexpr std::array<Counterpart, 27> counterparts{{
    {"r32float", WGPUTextureFormat_R32Float},       {"r32uint", WGPUTextureFormat_R32Uint},
    {"r32sint", WGPUTextureFormat_R32Sint},         {"r16float", WGPUTextureFormat_R16Float},
    {"r16uint", WGPUTextureFormat_R16Uint},         {"r16sint", WGPUTextureFormat_R16Sint},
    {"r8unorm", WGPUTextureFormat_R8Unorm},         {"r8uint", WGPUTextureFormat_R8Uint},
    {"r8sint", WGPUTextureFormat_R8Sint},           {"rg32float", WGPUTextureFormat_RG32Float},
    {"rg32uint", WGPUTextureFormat_RG32Uint},       {"rg32sint", WGPUTextureFormat_RG32Sint},
    {"rg16float", WGPUTextureFormat_RG16Float},     {"rg16uint", WGPUTextureFormat_RG16Uint},
    {"rg16sint", WGPUTextureFormat_RG16Sint},       {"rg8unorm", WGPUTextureFormat_RG8Unorm},
    {"rg8uint", WGPUTextureFormat_RG8Uint},         {"rg8sint", WGPUTextureFormat_RG8Sint},
    {"rgba32float", WGPUTextureFormat_RGBA32Float}, {"rgba32uint", WGPUTextureFormat_RGBA32Uint},
    {"rgba32sint", WGPUTextureFormat_RGBA32Sint},   {"rgba16float", WGPUTextureFormat_RGBA16Float},
    {"rgba16uint", WGPUTextureFormat_RGBA16Uint},   {"rgba16sint", WGPUTextureFormat_RGBA16Sint},
    {"rgba8unorm", WGPUTextureFormat_RGBA8Unorm},   {"rgba8uint", WGPUTextureFormat_RGBA8Uint},
    {"rgba8sint", WGPUTextureFormat_RGBA8Sint},
}};

}  // namespace

WGPUTextureFormat to_webgpu(const TexelFormat& format) {
    const auto found = std::ranges::find(counterparts, format.name, &Counterpart::name);
    if (found == counterparts.end()) throw InternalError("a texel format that stores no element type");
    return found->value;
}

const TexelFormat* from_webgpu(WGPUTextureFormat format) {
    const auto found = std::ranges::find(counterparts, format, &Counterpart::value);
    return found == counterparts.end() ? nullptr : find_texel_format(found->name);
}

WGPUExtent3D to_extent(const Extent& size) {
    return {static_cast<uint32_t>(size[2]), static_cast<uint32_t>(size[1]), static_cast<uint32_t>(size[0])};
}

WGPUBindGroupLayoutEntry texture_entry(const TexelFormat& format, Access access) {
    WGPUBindGroupLayoutEntry entry{.visibility = WGPUShaderStage_Compute};
    if (access == Access::read) {
        entry.texture = {.sampleType = format.seen == Scalar::f32   ? WGPUTextureSampleType_UnfilterableFloat
                                       : format.seen == Scalar::u32 ? WGPUTextureSampleType_Uint
                                                                    : WGPUTextureSampleType_Sint,
                         .viewDimension = WGPUTextureViewDimension_2DArray};
    } else {
        entry.storageTexture = {.access = access == Access::write ? WGPUStorageTextureAccess_WriteOnly
                                                                  : WGPUStorageTextureAccess_ReadWrite,
                                .format = to_webgpu(format),
                                .viewDimension = WGPUTextureViewDimension_2DArray};
    }
    return entry;
}

}  // namespace widegrid::gpu
