// The strided copy between cells that shaders can bind: one lattice for each pair of pages that it joins.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>

#include "ops/block.hpp"
#include "ops/rearrange/selection.hpp"
#include "runtime/copy.hpp"

namespace widegrid::ops {

/// Selections of one shape, in the source and in the target.
using Pair = std::array<Selection, 2>;

/// Parts the first `count` positions of a walk from the others.
struct Cut {
    size_t walk = 0;
    int64_t count = 0;
};

/// Cuts a pair until `cut` is content, and visits the pieces in order.
void for_each_piece(const Pair& pair, const std::function<std::optional<Cut>(const Pair&)>& cut,
                    const std::function<void(const Pair&)>& visit);

/// Where a box of an array lies on the device.
struct Place {
    Box box;
    Paging paging;  ///< Of the box's grid.
    std::function<runtime::View(int64_t page)> view;
    bool repeats = false;  ///< The only cell is followed by 15 copies.

    /// The array has plain pages.
    static Place of(const Array& array);
    static Place of(const Block& block, const Box& box);
    /// An array without axes that holds this packed cell.
    static Place repeating(runtime::Context& context, const Type& type, std::span<const std::byte> cell);
};

/// Advances the operation by the cells that it writes.
void copy_between(Operation& operation, const Place& source, const Place& target, const Pair& pair);

}  // namespace widegrid::ops
