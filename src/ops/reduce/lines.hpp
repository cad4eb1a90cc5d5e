// An array as boxes of parallel lines, for algorithms that work along one axis.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "ops/block.hpp"

namespace widegrid::ops {

/// A box of cells in a binding. Unlike a block's, its rows and slices may be padded.
struct Strided {
    Block block;
    Extent size{};
    Extent strides{};
    int64_t start = 0;

    static Strided dense(Block block, const Extent& size);
};

/// The page itself, if the region lies in one and that is in a buffer; else a copy. Cells are single numbers.
Strided read_strided(const Array& array, const Region& region);

/// The size of the boxes to read an array in: its pages where they can be bound, cut to `most_cells`.
Extent tile_of(const Operation& operation, const Array& array, int64_t most_cells = max_page_side);
/// Whether each such box is a run, and is read without padding.
bool tiles_are_runs(const Array& array);

/// Visits a grid's lines along an axis, at most `most_lines` at a time. Each bundle of lines comes as parts
/// of the tiles that it passes through, in order.
void for_each_bundle(const Extent& grid, const Extent& tile, size_t axis, int64_t most_lines,
                     const std::function<void(std::span<const Region>)>& visit);

/// An array's axis as an axis of a grid.
struct GridAxis {
    Array array;  ///< A copy of rank 3, if the grid folds the axis into others.
    size_t axis = 0;
};

GridAxis grid_axis(const Array& array, size_t axis);

}  // namespace widegrid::ops
