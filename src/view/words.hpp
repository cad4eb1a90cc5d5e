// What the host tells the shaders that draw, as 32-bit words.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "ops/block.hpp"

namespace widegrid::view {

/// The members of a shader's job, each cut to 32 bits.
using Words = std::vector<int64_t>;

Words joined(std::initializer_list<Words> parts);
/// A vec2 of the column and the row.
Words xy(const Extent& at);
/// The bits of the nearest finite f32.
int64_t float_word(double value);

ops::Block upload(runtime::Context& context, std::span<const uint32_t> words);

}  // namespace widegrid::view
