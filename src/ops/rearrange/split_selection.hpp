// Selections of split arrays, as selections of arrays on the rank's own device.
#pragma once

#include "ops/rearrange/selection.hpp"

namespace widegrid::ops {

struct Selected {
    Array cells;
    Selection selection;
};

/// The part of a selection that gives these rows of its own shape.
Selection within_rows(Selection selection, const Box& rows);

/// Brings what this rank has selected of a split array.
Selected fetch_selected(const Array& split, Selection selection);

/// Gives the cells of `array` that this process holds, and makes `selection` one of those. `twin`, which has
/// the same shape, keeps the same positions.
Array keep_own(const Array& array, Selection& selection, Selection* twin = nullptr);

}  // namespace widegrid::ops
