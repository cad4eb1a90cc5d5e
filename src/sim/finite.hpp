#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "widegrid/reduce.hpp"

namespace widegrid::sim {

/// Whether an array of f32 has neither an infinity nor a NaN.
inline bool is_finite(const Array& cells) {
    // A sum of finite cells might overflow.
    return std::ranges::all_of(std::array{Reduction::min, Reduction::max}, [&](Reduction end) {
        return std::isfinite(reduce(cells, end).read<float>().front());
    });
}

}  // namespace widegrid::sim
