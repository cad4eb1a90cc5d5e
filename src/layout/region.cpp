#include "layout/region.hpp"

#include <algorithm>
#include <cstddef>

#include "layout/rounding.hpp"

namespace widegrid {

Extent widest(const Extent& a, const Extent& b) {
    return {std::max(a[0], b[0]), std::max(a[1], b[1]), std::max(a[2], b[2])};
}

Region intersect(const Region& a, const Region& b) {
    return {widest(a.low, b.low), a.high + b.high - widest(a.high, b.high)};
}

Extent fold(const Shape& shape) {
    if (cell_count(shape) == 0) return {};
    Extent grid{1, 1, 1};
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        const size_t from_last = std::min(shape.size() - 1 - axis, x_axis);
        grid[x_axis - from_last] *= static_cast<int64_t>(shape[axis]);
    }
    return grid;
}

Shape last_axes(const Extent& extent, size_t rank) {
    return {extent.end() - std::min<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(rank), 3), extent.end()};
}

void for_each_region(const Shape& shape, const Box& box, const std::function<void(const Region&)>& visit) {
    if (cell_count(box.shape) == 0) return;
    const size_t rank = shape.size();
    Region region{.high = {1, 1, 1}};
    size_t leading = rank;
    for (size_t axis = x_axis; axis > 0 && leading > 0; --axis) {
        --leading;
        region.low[axis] = static_cast<int64_t>(box.start[leading]);
        region.high[axis] = static_cast<int64_t>(box.start[leading] + box.shape[leading]);
    }
    // One region spans the leading axes from the last one that the box covers only in part.
    uint64_t run = 1;
    size_t outer = leading;
    while (outer > 0) {
        --outer;
        run *= box.shape[outer];
        if (box.shape[outer] != shape[outer]) break;
    }
    Shape at = box.start;
    while (true) {
        uint64_t first = 0;
        for (size_t axis = 0; axis < leading; ++axis) first = (first * shape[axis]) + at[axis];
        region.low[0] = static_cast<int64_t>(first);
        region.high[0] = static_cast<int64_t>(first + run);
        visit(region);
        size_t axis = outer;
        while (axis > 0 && ++at[axis - 1] == box.start[axis - 1] + box.shape[axis - 1]) {
            --axis;
            at[axis] = box.start[axis];
        }
        if (axis == 0) return;
    }
}

void for_each_image(const Region& region, const Extent& grid, const std::array<bool, 3>& periodic,
                    const std::function<void(const Region&, const Extent&)>& visit) {
    Region repeats{.high = {1, 1, 1}};
    for (size_t axis = 0; axis < 3; ++axis) {
        if (!periodic[axis]) continue;
        repeats.low[axis] = floor_div(region.low[axis], grid[axis]);
        repeats.high[axis] = floor_div(region.high[axis] - 1, grid[axis]) + 1;
    }
    for_each_block(repeats, {1, 1, 1}, [&](const Region& repeat) {
        const Extent shift{repeat.low[0] * grid[0], repeat.low[1] * grid[1], repeat.low[2] * grid[2]};
        visit(intersect(region.shifted(Extent{} - shift), {.high = grid}), shift);
    });
}

Extent contiguous_block(const Extent& size, int64_t cells) {
    Extent block{};
    for (size_t axis = 3; axis-- > 0;) {
        block[axis] = std::clamp<int64_t>(cells, 1, std::max<int64_t>(size[axis], 1));
        cells /= std::max<int64_t>(size[axis], 1);
    }
    return block;
}

}  // namespace widegrid
