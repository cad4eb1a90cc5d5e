// WebGPU's storage texel formats, and what each needs of a device.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "widegrid/type.hpp"

namespace widegrid {

/// What a device must have for some use of a format.
enum class Tier : uint8_t {
    always,
    core,          ///< Not in compatibility mode.
    tier1,         ///< The feature texture-formats-tier1.
    tier2,         ///< The feature texture-formats-tier2.
    bgra_storage,  ///< The feature bgra8unorm-storage.
    never,
};

struct TexelFormat {
    std::string_view name;  ///< As in WGSL.
    Scalar seen;            ///< Shaders read and write vec4 of this.
    uint32_t channels;
    uint32_t bytes;                 ///< Of a texel.
    std::optional<Scalar> channel;  ///< The element type that a channel stores, if there is one.
    Tier write;
    Tier read;
    Tier read_write;
};

std::span<const TexelFormat> texel_formats();
const TexelFormat* find_texel_format(std::string_view name);
const TexelFormat* find_texel_format(Scalar channel, uint32_t channels);

/// The name of the WebGPU feature, or nothing.
std::string_view feature_of(Tier tier);

/// What a device lets shaders do with a format.
enum class TexelSupport : uint8_t { none, write, read_write };

/// With no optional feature.
TexelSupport guaranteed_support(const TexelFormat& format, bool compat);

}  // namespace widegrid
