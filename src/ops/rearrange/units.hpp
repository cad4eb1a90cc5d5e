// Cells of every type move as bytes, in units of 1, 2, 4, 8 or 16.
#pragma once

#include <algorithm>
#include <cstdint>

#include "ops/shader.hpp"
#include "rearrange_units.wgsl.hpp"

namespace widegrid::ops {

/// `bytes` is the bitwise or of all offsets, lengths and strides that the unit must divide.
constexpr int64_t widest_unit(int64_t bytes) {
    return (bytes | 16) & -(bytes | 16);
}

constexpr int64_t units_per_word(int64_t unit) {
    return std::max<int64_t>(4 / unit, 1);
}

/// Adds rearrange_units.wgsl, its constants and LANES.
inline Shader& in_units(Shader& shader, int64_t unit, const Limits& limits) {
    return shader.include(wgsl::rearrange_units)
        .constant("UNIT", unit)
        .constant("PER_WORD", units_per_word(unit))
        .constant("LANES", lanes_within(limits));
}

}  // namespace widegrid::ops
