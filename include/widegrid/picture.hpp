// How an array is to be shown.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "widegrid/array.hpp"

namespace widegrid {

enum class Show : uint8_t {
    automatic,
    values,     ///< Single numbers, through the colour map.
    magnitude,  ///< The length of each vector, through the colour map.
    colour,     ///< Grey, RGB or RGBA, from the cell's components or a last axis.
    bits,       ///< u32 words that each hold 32 cells of a row, the first in the lowest bit.
};

struct Style {
    Show show = Show::automatic;
    std::string colormap;                            ///< Empty: one that suits the values.
    std::optional<std::pair<double, double>> range;  ///< Unset: that of the finite cells.
    bool logarithmic = false;
    bool colorbar = true;
    std::optional<double> contours;   ///< The spacing of contour lines, which start at zero.
    uint32_t slice_axis = 0;          ///< Of a volume.
    std::optional<uint64_t> slice;    ///< Unset: the middle one.
    std::optional<uint64_t> columns;  ///< With `bits`: the cells of a row, if its last word is not full.
};

struct Picture {
    Array array;
    Style style;
};

}  // namespace widegrid
