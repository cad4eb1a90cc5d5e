// Scattered pieces of an array that is off the device. The host reaches them where they lie, since passing
// the whole array through the device for each run of indices would take quadratic time.
#pragma once

#include <cstddef>
#include <span>

#include "widegrid/array.hpp"

namespace widegrid::ops {

/// The most pieces for one call.
inline constexpr int64_t most_pieces = int64_t{1} << 22;

/// `cells` are packed pieces of one length, and `starts` their row-major positions in the array. Two pieces
/// are the same cells or have none in common.
void read_pieces(const Array& array, std::span<const int64_t> starts, std::span<std::byte> cells);
/// Of pieces with the same start, the last wins.
void write_pieces(const Array& array, std::span<const int64_t> starts, std::span<const std::byte> cells);

}  // namespace widegrid::ops
