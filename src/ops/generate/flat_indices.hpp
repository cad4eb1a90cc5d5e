#pragma once

#include "widegrid/array.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::ops {

/// Each cell's position in row-major order, as i64.
Array flat_indices(const Device& device, const Shape& shape, const Progress& progress = {});

}  // namespace widegrid::ops
