#include "layout/texel_formats.hpp"

#include <algorithm>
#include <array>

namespace widegrid {
namespace {

using enum Scalar;
using enum Tier;

// From "Plain color formats" in the WebGPU specification.
// clang-format off
constexpr std::array<TexelFormat, 40> formats{{
    // name          seen channels bytes channel write  read    read_write
    {"r32float",      f32, 1,  4, f32,    always, always, always},
    {"r32uint",       u32, 1,  4, u32,    always, always, always},
    {"r32sint",       i32, 1,  4, i32,    always, always, always},
    {"rg32float",     f32, 2,  8, f32,    core,   core,   never},
    {"rg32uint",      u32, 2,  8, u32,    core,   core,   never},
    {"rg32sint",      i32, 2,  8, i32,    core,   core,   never},
    {"rgba32float",   f32, 4, 16, f32,    always, always, tier2},
    {"rgba32uint",    u32, 4, 16, u32,    always, always, tier2},
    {"rgba32sint",    i32, 4, 16, i32,    always, always, tier2},
    {"r16float",      f32, 1,  2, f16,    tier1,  tier1,  tier2},
    {"r16uint",       u32, 1,  2, u16,    tier1,  tier1,  tier2},
    {"r16sint",       i32, 1,  2, i16,    tier1,  tier1,  tier2},
    {"r16unorm",      f32, 1,  2, {},     tier1,  tier1,  never},
    {"r16snorm",      f32, 1,  2, {},     tier1,  tier1,  never},
    {"rg16float",     f32, 2,  4, f16,    tier1,  tier1,  never},
    {"rg16uint",      u32, 2,  4, u16,    tier1,  tier1,  never},
    {"rg16sint",      i32, 2,  4, i16,    tier1,  tier1,  never},
    {"rg16unorm",     f32, 2,  4, {},     tier1,  tier1,  never},
    {"rg16snorm",     f32, 2,  4, {},     tier1,  tier1,  never},
    {"rgba16float",   f32, 4,  8, f16,    always, always, tier2},
    {"rgba16uint",    u32, 4,  8, u16,    always, always, tier2},
    {"rgba16sint",    i32, 4,  8, i16,    always, always, tier2},
    {"rgba16unorm",   f32, 4,  8, {},     tier1,  tier1,  never},
    {"rgba16snorm",   f32, 4,  8, {},     tier1,  tier1,  never},
    {"r8unorm",       f32, 1,  1, unorm8, tier1,  tier1,  tier2},
    {"r8uint",        u32, 1,  1, u8,     tier1,  tier1,  tier2},
    {"r8sint",        i32, 1,  1, i8,     tier1,  tier1,  tier2},
    {"r8snorm",       f32, 1,  1, {},     tier1,  tier1,  never},
    {"rg8unorm",      f32, 2,  2, unorm8, tier1,  tier1,  never},
    {"rg8uint",       u32, 2,  2, u8,     tier1,  tier1,  never},
    {"rg8sint",       i32, 2,  2, i8,     tier1,  tier1,  never},
    {"rg8snorm",      f32, 2,  2, {},     tier1,  tier1,  never},
    {"rgba8unorm",    f32, 4,  4, unorm8, always, always, tier2},
    {"rgba8uint",     u32, 4,  4, u8,     always, always, tier2},
    {"rgba8sint",     i32, 4,  4, i8,     always, always, tier2},
    {"rgba8snorm",    f32, 4,  4, {},     always, always, never},
    {"rgb10a2unorm",  f32, 4,  4, {},     tier1,  tier1,  never},
    {"rgb10a2uint",   u32, 4,  4, {},     tier1,  tier1,  never},
    {"rg11b10ufloat", f32, 3,  4, {},     tier1,  tier1,  never},
    {"bgra8unorm",    f32, 4,  4, {},     bgra_storage, never, never},
}};
// clang-format on

template <class Test>
const TexelFormat* find(const Test& test) {
    const auto found = std::ranges::find_if(formats, test);
    return found == formats.end() ? nullptr : &*found;
}

}  // namespace

std::span<const TexelFormat> texel_formats() {
    return formats;
}

const TexelFormat* find_texel_format(std::string_view name) {
    return find([&](const TexelFormat& format) { return format.name == name; });
}

const TexelFormat* find_texel_format(Scalar channel, uint32_t channels) {
    return find(
        [&](const TexelFormat& format) { return format.channel == channel && format.channels == channels; });
}

std::string_view feature_of(Tier tier) {
    switch (tier) {
        case tier1: return "texture-formats-tier1";
        case tier2: return "texture-formats-tier2";
        case bgra_storage: return "bgra8unorm-storage";
        default: return {};
    }
}

TexelSupport guaranteed_support(const TexelFormat& format, bool compat) {
    if (format.read_write == always) return TexelSupport::read_write;
    return format.write == always || (format.write == core && !compat) ? TexelSupport::write
                                                                       : TexelSupport::none;
}

}  // namespace widegrid
