// Evenly spaced cells of an array, in an order of their own: what NumPy calls a view.
#pragma once

#include <cstdint>
#include <vector>

#include "widegrid/rearrange.hpp"

namespace widegrid::ops {

/// One axis of a selection: `count` cells, `step` apart along the array's `axis`. A step of 0 repeats a cell.
struct Walk {
    int64_t count = 1;
    size_t axis = 0;
    int64_t step = 0;
};

/// No two walks move along the same axis.
struct Selection {
    std::vector<int64_t> start;
    std::vector<Walk> walks;

    [[nodiscard]] Shape shape() const;
    /// The least box of the array that holds it, if it is not empty.
    [[nodiscard]] Box bounds() const;
    /// Keeps `count` positions of one walk, from `first` on.
    void narrow(size_t walk, int64_t first, int64_t count);
};

/// These throw InputError where NumPy refuses the same.
Selection sliced(const Shape& shape, const Slices& slices = {});
Selection permuted(const Shape& shape, const std::vector<int64_t>& axes);
/// Leading axes of one cell that `wanted` lacks are dropped.
Selection repeated(const Shape& shape, const Shape& wanted);

}  // namespace widegrid::ops
