// Reductions, over a whole array or along some of its axes. Cells are single numbers.
//
// Results are new arrays of NumPy's type; that of a whole array has no axes. The same call on the same device
// and paging gives the same bits every time.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "widegrid/array.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid {

enum class Reduction : uint8_t {
    /// Integers and bools give i64, or u64 if unsigned, and are exact modulo 2^64. Floats keep their type,
    /// and unorm8 gives f32. An f32 sum is off by less than 1e-6 of the sum of magnitudes.
    sum,
    mean,  ///< The same for floats. For integers and bools, the exact mean rounded to f64.
    min,   ///< NaN if any cell is, as is max.
    max,
    argmin,  ///< As i64: the first of the least cells, or the first NaN. Flat, unless an axis is given.
    argmax,
    count,  ///< Of the cells that are not zero, as i64.
};

std::string_view to_string(Reduction reduction);

struct ReduceOptions {
    std::optional<int64_t> axis;  ///< Negative ones count from the end. Unset: the whole array.
    Progress progress;
};

/// The sum and mean of f64 need Features::float64. Of no cells, the mean is NaN, and min, max and their
/// positions throw InputError.
Array reduce(const Array& array, Reduction reduction, const ReduceOptions& options = {});

/// An associative and commutative operation on two cells, in the kernel language.
struct Operator {
    /// An expression in `a` and `b`, such as "a ^ b", or declarations that include `fn combine(a: T, b: T) ->
    /// T`. T is the type that kernels see the cells as, and that of the result.
    std::string source;
    std::string name = "operator";  ///< The file name in messages.
};

/// Throws KernelError for a mistake in the operator, and InputError if there are no cells to combine.
Array reduce(const Array& array, const Operator& combine, const ReduceOptions& options = {});

/// Along any number of different axes, as NumPy does with a tuple. Positions count the cells of those axes in
/// row-major order. The array is copied first for positions, means of integers, and sums and means of f16.
Array reduce_axes(const Array& array, Reduction reduction, std::span<const int64_t> axes,
                  const Progress& progress = {});
Array reduce_axes(const Array& array, const Operator& combine, std::span<const int64_t> axes,
                  const Progress& progress = {});

}  // namespace widegrid
