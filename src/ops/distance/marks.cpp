#include "ops/distance/marks.hpp"

#include <algorithm>

#include "distance_marks.wgsl.hpp"
#include "layout/rounding.hpp"
#include "ops/shader.hpp"

namespace widegrid::ops::distance {
namespace {

enum class Step : uint8_t { pack, up, down };

void run_step(Operation& operation, Step step, const Array& children, const Array& marks, size_t axis,
              bool inverted = false) {
    const Extent below = fold(children.shape());
    const Extent grid = fold(marks.shape());
    const int64_t lanes = lanes_within(operation.context().limits(), 128);
    Shader shader("distance", wgsl::distance_marks);
    shader.constant("LANES", lanes).constant("STEP", static_cast<int64_t>(step));
    if (step == Step::pack) shader.scalar("Cell", children.type().scalar());

    const int64_t child_bytes = children.type().size();
    const int64_t family = std::max(std::min(mark_cells, below[axis]), mark_bytes / child_bytes);
    const int64_t most = operation.block_cells(child_bytes, 4 * child_bytes) / family;
    for_each_block({.high = grid}, contiguous_block(grid, most), [&](const Region& region) {
        Region cells = region;
        cells.low[axis] *= mark_cells;
        cells.high[axis] = std::min(cells.high[axis] * mark_cells, below[axis]);
        const Extent size = cells.size();
        int64_t inner = 1;
        for (size_t later = axis + 1; later < 3; ++later) inner *= size[later];

        const bool down = step == Step::down;
        // The way down changes this block. That is safe, since it stores only to the region's own cells.
        const Block lower = read(children, cells);
        const Block upper = down ? read(marks, region) : open(marks, region);
        const int64_t count = volume(region.size());
        shader.run(operation.context(), ceil_div(count, lanes),
                   {count, inner, size[axis], cells.low[axis], inverted ? 1 : 0, grid[axis] == 1 ? 1 : 0},
                   {lower.window, upper.window}, traffic(2 * volume(size) * child_bytes));
        down ? write(children, cells, lower) : write(marks, region, upper);
    });
}

Array level_above(Operation& operation, const Array& children, size_t axis) {
    const Region all = marks_of({.high = fold(children.shape())}, axis);
    return operation.allocate(last_axes(all.high, 3), Type::vector(Scalar::u32, 4), Storage::buffer);
}

// Turns each mark's own last and first site into the nearest ones outside it.
void carry(Operation& operation, const Array& marks, size_t axis) {
    if (marks.shape()[axis] == 1) return;
    const Array parents = level_above(operation, marks, axis);
    run_step(operation, Step::up, marks, parents, axis);
    carry(operation, parents, axis);
    run_step(operation, Step::down, marks, parents, axis);
}

}  // namespace

Array mark_sites(Operation& operation, const Array& mask, size_t axis, bool inverted) {
    Array marks = level_above(operation, mask, axis);
    run_step(operation, Step::pack, mask, marks, axis, inverted);
    carry(operation, marks, axis);
    return marks;
}

Region marks_of(Region cells, size_t axis) {
    cells.low[axis] /= mark_cells;
    cells.high[axis] = ceil_div(cells.high[axis], mark_cells);
    return cells;
}

}  // namespace widegrid::ops::distance
