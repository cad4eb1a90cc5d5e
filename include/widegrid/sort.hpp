// Sorting, in NumPy's order.
//
// Every sort is stable and repeatable, leaves its arguments as they are, and returns new arrays. Keys are of
// any scalar type. NaN comes last, -0 equals +0, and every key keeps its bits.
#pragma once

#include <cstdint>
#include <optional>

#include "widegrid/array.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid {

struct SortOptions {
    /// Each line along this axis is sorted by itself. Without one, all cells are, and the result has one
    /// axis.
    std::optional<int64_t> axis = -1;
    Progress progress;
};

struct SortedPairs {
    Array keys;
    Array values;
};

/// As numpy.sort(keys, axis, kind="stable").
Array sort(const Array& keys, const SortOptions& options = {});

/// As numpy.argsort(keys, axis, kind="stable"): for each place, the i64 position along the axis that its key
/// comes from. An array with no axes counts as one with a single cell on one axis.
Array argsort(const Array& keys, const SortOptions& options = {});

/// Sorts the keys, and moves each value with its key. The values have the keys' shape, and any type.
SortedPairs sort_pairs(const Array& keys, const Array& values, const SortOptions& options = {});

}  // namespace widegrid
