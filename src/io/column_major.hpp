// Arrays whose first axis is the contiguous one, as Fortran stores them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "widegrid/shape.hpp"

namespace widegrid::io {

/// The box with its axes in the opposite order: column-major cells are the row-major cells of that.
Box reversed(Box box);

/// Source::for_each_box for column-major storage. The boxes have long columns, which the file needs, and rows
/// that are not short, which the device needs.
void for_each_tile(const Shape& shape, uint64_t max_cells, size_t whole_axes,
                   const std::function<void(const Box&)>& visit);

void to_row_major(const Shape& shape, size_t cell_bytes, std::span<const std::byte> from,
                  std::span<std::byte> to);

}  // namespace widegrid::io
