// Boxes of a grid: an array seen with exactly three axes.
//
// A lower rank gains leading axes of one cell. Past rank 3, the leading axes fold into the first.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "widegrid/shape.hpp"

namespace widegrid {

/// A position or a size. Signed, since a halo starts before the grid does.
using Extent = std::array<int64_t, 3>;

inline constexpr size_t x_axis = 2;

constexpr int64_t volume(const Extent& size) {
    return size[0] * size[1] * size[2];
}

constexpr Extent operator+(const Extent& a, const Extent& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

constexpr Extent operator-(const Extent& a, const Extent& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

/// The larger of each axis.
Extent widest(const Extent& a, const Extent& b);

/// The cells from `low` up to, but without, `high`.
struct Region {
    Extent low{};
    Extent high{};

    [[nodiscard]] Extent size() const { return high - low; }
    [[nodiscard]] bool empty() const { return high[0] <= low[0] || high[1] <= low[1] || high[2] <= low[2]; }
    [[nodiscard]] Region shifted(const Extent& by) const { return {low + by, high + by}; }
    [[nodiscard]] Region grown(const Extent& by) const { return {low - by, high + by}; }
    bool operator==(const Region&) const = default;
};

Region intersect(const Region& a, const Region& b);

Extent fold(const Shape& shape);
/// The axes of a grid that an array of this rank has.
Shape last_axes(const Extent& extent, size_t rank);

/// Visits the regions of the grid that make up a box of the array, in row-major order.
void for_each_region(const Shape& shape, const Box& box, const std::function<void(const Region&)>& visit);

/// Cuts a region into blocks of at most `block`, and visits them in row-major order.
template <class Visit>
void for_each_block(const Region& region, const Extent& block, const Visit& visit) {
    Extent at{};
    for (at[0] = region.low[0]; at[0] < region.high[0]; at[0] += block[0]) {
        for (at[1] = region.low[1]; at[1] < region.high[1]; at[1] += block[1]) {
            for (at[2] = region.low[2]; at[2] < region.high[2]; at[2] += block[2]) {
                visit(intersect(region, {at, at + block}));
            }
        }
    }
}

/// Calls `visit(source, shift)` for the parts of the grid whose images make up `region`: `source`, shifted,
/// lies in the region. The grid repeats along the axes that are `periodic`.
void for_each_image(const Region& region, const Extent& grid, const std::array<bool, 3>& periodic,
                    const std::function<void(const Region&, const Extent&)>& visit);

/// The largest block of at most `cells` cells, and at least one, that is contiguous in a box of `size`.
Extent contiguous_block(const Extent& size, int64_t cells);

}  // namespace widegrid
