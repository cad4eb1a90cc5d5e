// Where the cells of a box lie when it is stored in row-major order.
#pragma once

#include <cstdint>

#include "widegrid/shape.hpp"

namespace widegrid {

Box whole_box(const Shape& shape);
/// It may be empty.
Box intersect(const Box& a, const Box& b);
/// Throws InputError unless the box lies within an array of this shape.
void check_inside(const Box& box, const Shape& shape);

/// The array's index of the cell that is stored at `position`.
Shape index_in(const Box& box, uint64_t position);
/// The inverse of index_in.
uint64_t position_in(const Box& box, const Shape& index);

/// The most cells of `inner` that follow one another in `outer` too.
uint64_t run_length(const Box& inner, const Box& outer);

}  // namespace widegrid
