// Counter-based random numbers (Philox 4x32-10).
//
// A cell's bits depend only on the seed, the distribution, the type and the cell's row-major index: not on
// the shape, the paging, the storage or the device. docs/rearranging.md states the method.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "widegrid/array.hpp"
#include "widegrid/kernel.hpp"
#include "widegrid/value.hpp"

namespace widegrid {

/// Floats from `low` up to, but without, `high`. Both are first rounded to the array's type.
struct Uniform {
    double low = 0;
    double high = 1;
};

/// Floats. The type must hold ten deviations on both sides of the mean.
struct Normal {
    double mean = 0;
    double deviation = 1;
};

/// Integers or bools from `low` up to, but without, `high`, all equally likely. An end that is left out is
/// that of the type's range.
struct Integers {
    std::optional<Value> low;
    std::optional<Value> high;
};

using Distribution = std::variant<Uniform, Normal, Integers>;

/// Throws InputError if the distribution is empty or does not suit the type.
Array random(const Device& device, const Shape& shape, Scalar type,
             const Distribution& distribution = Uniform{}, uint64_t seed = 0, const Progress& progress = {});

}  // namespace widegrid
