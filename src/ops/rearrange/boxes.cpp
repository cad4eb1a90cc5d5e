#include "ops/rearrange/boxes.hpp"

#include <optional>
#include <utility>

#include "runtime/array_state.hpp"

namespace widegrid::ops {
namespace {

bool has_block_planes(const Array& array) {
    return !array.state().store && array.state().pages.form().planes == Form::in_buffer(array.type()).planes;
}

std::optional<Region> as_region(const Array& array, const Box& box) {
    // Past the first axis with several cells, those that are folded with it must be whole.
    bool several = false;
    for (size_t axis = 0; axis + 2 < box.shape.size(); ++axis) {
        if (several && box.shape[axis] != array.shape()[axis]) return {};
        several = several || box.shape[axis] > 1;
    }
    Region whole;
    bool first = true;
    for_each_region(array.shape(), box, [&](const Region& region) {
        if (std::exchange(first, false)) whole.low = region.low;
        whole.high = region.high;
    });
    return whole;
}

// Visits each part of the box that lies in one page and is one region.
template <class Visit>
void for_each_part(const Array& array, const Box& box, const Block& block, const Visit& visit) {
    const runtime::Pages& pages = array.state().pages;
    int64_t slices = 0;
    for_each_region(array.shape(), box, [&](const Region& region) {
        const runtime::View view{.window = block.window,
                                 .planes = block.form->planes,
                                 .region = {region.low - Extent{slices, 0, 0}, region.high},
                                 .room = region.size(),
                                 .capacity = block.capacity,
                                 .partial = true};
        pages.paging().for_each_page(
            region, [&](int64_t page, const Region& part) { visit(pages.view(page), view, part); });
        slices += region.size()[0];
    });
}

}  // namespace

bool has_plain_pages(const Array& array) {
    return has_block_planes(array) && array.state().pages.form().medium == Medium::buffer;
}

Block read_box(const Array& array, const Box& box) {
    if (const auto region = as_region(array, box)) return read(array, *region);
    runtime::Context& context = array.device().context();
    const uint64_t cells = cell_count(box.shape);
    Block block = Block::make(context, array.type(), static_cast<int64_t>(cells));
    if (has_block_planes(array)) {
        for_each_part(array, box, block, [&](const auto& page, const auto& view, const Region& part) {
            copy_cells(context, page, view, part);
        });
    } else {
        std::vector<std::byte> bytes(static_cast<size_t>(cells * array.type().size()));
        array.read_bytes(box, bytes);
        upload(context, block, bytes);
    }
    return block;
}

void write_box(Array array, const Box& box, const Block& block) {
    runtime::Context& context = array.device().context();
    if (const auto region = as_region(array, box)) {
        write(array, *region, block);
    } else if (has_block_planes(array)) {
        for_each_part(array, box, block, [&](const auto& page, const auto& view, const Region& part) {
            copy_cells(context, view, page, part);
        });
    } else {
        std::vector<std::byte> bytes(static_cast<size_t>(cell_count(box.shape) * array.type().size()));
        download(context, block, bytes);
        array.write_bytes(box, bytes);
    }
}

}  // namespace widegrid::ops
