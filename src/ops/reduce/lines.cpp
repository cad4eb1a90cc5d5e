#include "ops/reduce/lines.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "runtime/array_state.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid::ops {
namespace {

bool has_bindable_pages(const Array& array) {
    const runtime::ArrayState& state = array.state();
    return !state.store && !state.pages.borrowed() && state.pages.form().medium == Medium::buffer;
}

}  // namespace

Strided Strided::dense(Block block, const Extent& size) {
    return {std::move(block), size, {size[1] * size[2], size[2], 1}};
}

Strided read_strided(const Array& array, const Region& region) {
    std::optional<Strided> found;
    const runtime::Pages& pages = array.state().pages;
    pages.paging().for_each_page(has_bindable_pages(array) ? region : Region{},
                                 [&](int64_t page, const Region& part) {
                                     if (part != region) return;
                                     const runtime::View view = pages.view(page);
                                     const Plane& plane = view.planes.front();
                                     found = {{view.window, pages.shared_form(), view.capacity},
                                              region.size(),
                                              {view.room[1] * view.room[2], view.room[2], 1},
                                              view.offset(plane, region.low) / plane.size};
                                 });
    return found ? *found : Strided::dense(read(array, region), region.size());
}

Extent tile_of(const Operation& operation, const Array& array, int64_t most_cells) {
    if (has_bindable_pages(array) && array.size() > 0)
        return contiguous_block(array.state().pages.paging().core, most_cells);
    const int64_t size = array.type().size();
    return contiguous_block(fold(array.shape()), std::min({most_cells, operation.block_cells(size, 4 * size),
                                                           most_copied_bytes / size}));
}

bool tiles_are_runs(const Array& array) {
    const Paging& paging = array.state().pages.paging();
    return !has_bindable_pages(array) || paging.core[0] * paging.core[1] == 1 ||
           (paging.pitch == paging.grid[2] && !paging.is_cut(2) &&
            (paging.core[0] == 1 || !paging.is_cut(1)));
}

void for_each_bundle(const Extent& grid, const Extent& tile, size_t axis, int64_t most_lines,
                     const std::function<void(std::span<const Region>)>& visit) {
    Region ends{.high = grid};
    ends.high[axis] = 1;
    for_each_block(ends, tile, [&](const Region& part) {
        for_each_block(part, contiguous_block(part.size(), most_lines), [&](Region box) {
            std::vector<Region> boxes;
            do {
                box.high[axis] = std::min(box.low[axis] + tile[axis], grid[axis]);
                boxes.push_back(box);
                box.low[axis] = box.high[axis];
            } while (box.low[axis] < grid[axis]);
            visit(boxes);
        });
    });
}

GridAxis grid_axis(const Array& array, size_t axis) {
    const Shape& shape = array.shape();
    const auto at = shape.begin() + static_cast<ptrdiff_t>(axis);
    if (shape.size() <= 3 || axis + 2 >= shape.size()) return {array, axis + 3 - shape.size()};
    return {reshape(array, {cell_count({shape.begin(), at}), *at, cell_count({at + 1, shape.end()})}), 1};
}

}  // namespace widegrid::ops
