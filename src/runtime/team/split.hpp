// How an array is split: each rank holds some rows, which are the indices of its first axis, in an array of
// its own device. Every rank holds a whole copy of an array that has no axes.
#pragma once

#include <cstdint>
#include <functional>

#include "layout/region.hpp"
#include "runtime/team/team.hpp"
#include "widegrid/array.hpp"

namespace widegrid::runtime {

/// From `low` up to, but without, `high`. Signed, since a halo may start before the array does.
struct Rows {
    int64_t low = 0;
    int64_t high = 0;

    [[nodiscard]] int64_t count() const { return high > low ? high - low : 0; }
    bool operator==(const Rows&) const = default;
};

Rows intersect(const Rows& a, const Rows& b);

/// Parts start on multiples of this, so that the groups of every schedule stay in line with the array's edge.
int64_t row_unit(const Shape& shape);

/// The shape has at least one axis.
Rows rows_of(const Shape& shape, uint32_t rank, uint32_t ranks);
Rows own_rows(const Team& team, const Shape& shape);

/// Those rows, whole.
Box box_of(const Shape& shape, const Rows& rows);
/// The array's cells that come before a box of whole rows.
uint64_t cells_before(const Box& rows);
/// The part of a box in those rows. It may be empty.
Box box_within(Box box, const Rows& rows);

/// The axis of the folded grid that is split, and those rows as a region of that grid.
size_t split_axis(const Shape& shape);
Region region_of(const Shape& shape, const Rows& rows);

/// The cells that this process holds: all of them, unless the array is split.
struct Part {
    Array cells;
    Box box;  ///< Where they lie in the array.

    /// A box of the array, as a box of `cells`.
    [[nodiscard]] Box local(Box inner) const;
    /// The reverse.
    [[nodiscard]] Box global(Box inner) const;
};

Part part_of(const Array& array);
/// The same cells, except that only the first rank has that of an array without axes.
Array counted_cells(const Array& array);

/// A split array, of which every rank makes its own part. `make` is given that part's box.
Array make_split(const Device& device, const Shape& shape, const std::function<Array(const Box&)>& make);

/// Copies whole rows between two arrays of one device and type, wherever each is.
void copy_rows(const Array& from, const Rows& rows, Array to, int64_t first);

}  // namespace widegrid::runtime
