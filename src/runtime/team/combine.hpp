// Combines what the ranks have each gathered in a whole copy of an array.
#pragma once

#include <cstdint>

#include "widegrid/array.hpp"

namespace widegrid::runtime {

enum class Merge : uint8_t {
    add,       ///< The copies started as zeros.
    extremes,  ///< The copies started as the array is, and their cells have since only risen or only fallen.
};

/// Merges every rank's `copy` into the split array, in the order of the ranks. It holds f32, i32, u32 or i64.
void combine(const Array& copy, const Array& split, Merge merge);

}  // namespace widegrid::runtime
