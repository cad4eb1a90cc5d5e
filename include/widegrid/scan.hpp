// Running sums, and selection by a mask. Both give new arrays.
#pragma once

#include <cstdint>
#include <optional>

#include "widegrid/array.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid {

struct ScanOptions {
    /// Negative ones count from the end. Unset: all cells in row-major order, in a result of one axis.
    std::optional<int64_t> axis;
    bool exclusive = false;  ///< Whether each sum leaves its own cell out, so that the first is zero.
    Progress progress;
};

/// numpy.cumsum, with the types of Reduction::sum. Integers are exact modulo 2^64. The error of a float sum
/// does not grow with its length, but it may round differently from one call to the next.
Array scan(const Array& array, const ScanOptions& options = {});

/// The cells of any type where `mask`, which has the same shape, is not zero: NumPy's array[mask]. They keep
/// their row-major order. Waits for the device, to learn how many there are.
Array select(const Array& array, const Array& mask, const Progress& progress = {});

}  // namespace widegrid
