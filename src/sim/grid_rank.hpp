#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string_view>

#include "widegrid/error.hpp"
#include "widegrid/shape.hpp"

namespace widegrid::sim {

/// 2 or 3. Throws InputError for a shape of any other rank, or with no cells.
inline int32_t grid_rank(const Shape& shape, std::string_view simulation) {
    if ((shape.size() == 2 || shape.size() == 3) && cell_count(shape) > 0)
        return static_cast<int32_t>(shape.size());
    throw InputError(
        fmt::format("{} needs a grid with cells on 2 or 3 axes, not {}", simulation, format_shape(shape)));
}

}  // namespace widegrid::sim
