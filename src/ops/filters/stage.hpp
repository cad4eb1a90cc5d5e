// One @kernel function of a filter, and its text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ops/filters/window.hpp"

namespace widegrid::ops::filters {

enum class Fold : uint8_t { sum, minimum, maximum };

struct Stage {
    /// An in<T> parameter, and the result that it reads.
    struct Read {
        std::string name;
        size_t result = 0;  ///< 0 is the filter's input, and 1 what its first stage gives.
        Value fill = 0;
    };

    std::string_view wgsl;  ///< An embedded file.
    Placed window;
    Scalar from = Scalar::f32;
    Scalar acc = Scalar::f32;  ///< What it computes in.
    Scalar to = Scalar::f32;
    Fold fold = Fold::sum;
    int64_t divisor = 1;
    bool rounds = false;  ///< Whether a result just short of a whole number counts as that number.
    bool binary = false;  ///< Whether it sees each cell as 0 or 1.
    std::vector<Read> reads;
    /// Parameter names lack the stage's number, as do the names in `declarations`, which end in $.
    Arguments arguments;
    std::string declarations;
    std::string weights_type;
};

/// The window's size without the ones at its end, which go in front instead.
Extent loop_size(const Placed& window);

/// The stage as part of a kernel file for arrays of `rank`.
std::string text_of(const Stage& stage, size_t number, size_t rank);

/// The type in which a kernel can compare cells.
Scalar comparable(Scalar scalar);
/// An integer or bool.
bool is_whole(Scalar scalar);

/// The nearest value of the type. Integers truncate, and NaN counts as 0 for them.
Value saturated(double value, Scalar scalar);

}  // namespace widegrid::ops::filters
