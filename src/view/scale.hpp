// The range of numbers that the colours span.
#pragma once

#include "view/pieces.hpp"

namespace widegrid::view {

struct Scale {
    /// Takes the style's range, or finds that of the finite cells. Never an empty one.
    Scale(const Subject& subject, const Pieces& pieces);

    /// Where a number lies, from 0 at `low` to 1 at `high`.
    [[nodiscard]] double level_of(double number) const;

    double low = 0;
    double high = 1;
    bool logarithmic = false;
    bool exact = false;  ///< Shaders take `low` from each number before they round it to f32.
    Words words;         ///< The `Scale` of view_cells.wgsl.
    /// A number is `zero + unit * value`, where the value is the one that shaders average.
    double zero = 0;
    double unit = 1;
};

}  // namespace widegrid::view
