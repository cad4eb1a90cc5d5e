// The first axis of a distance transform. It needs only half a byte a cell: see distance_marks.wgsl.
#pragma once

#include "ops/block.hpp"

namespace widegrid::ops::distance {

inline constexpr int64_t mark_cells = 32;
inline constexpr int64_t mark_bytes = 16;

/// A grid with one mark for each `mark_cells` cells along `axis`. Sites are zeros, or if `inverted` the
/// others.
Array mark_sites(Operation& operation, const Array& mask, size_t axis, bool inverted);

/// The marks that describe these cells.
Region marks_of(Region cells, size_t axis);

}  // namespace widegrid::ops::distance
