// Arrays as their cells in row-major order.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ops/block.hpp"

namespace widegrid::ops {

/// Between arrays of one size and type. Advances the operation by the cells.
void copy_in_order(Operation& operation, const Array& source, const Array& target);

/// Packed cells, without a trip to the device if the array is off it. The run fits a block.
std::vector<std::byte> read_on_host(const Array& array, const Run& run);
void write_from_host(const Array& array, const Run& run, std::span<const std::byte> cells);

}  // namespace widegrid::ops
