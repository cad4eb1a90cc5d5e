#include "runtime/pages.hpp"

#include <algorithm>

#include "layout/rounding.hpp"

namespace widegrid::runtime {

Pages::Pages(Context& context, const Paging& paging, const Type& type, Contents contents)
    : context_(&context),
      paging_(paging),
      type_(type),
      planes_(planes_of(type)),
      packing_(pack_pages(paging, type.size(), context.limits())) {
    const auto pages = static_cast<uint64_t>(paging.pages());
    context.memory.expect_room(pages * packing_.page_bytes);
    for (uint64_t first = 0; first < pages; first += packing_.per_buffer) {
        buffers_.push_back(context.memory.allocate(
            std::min(packing_.per_buffer, pages - first) * packing_.page_bytes, contents));
    }
}

gpu::Window Pages::window(int64_t page) const {
    const auto index = static_cast<uint64_t>(page);
    return {buffers_[index / packing_.per_buffer].get(), index % packing_.per_buffer * packing_.page_bytes,
            static_cast<uint64_t>(paging_.capacity()) * type_.size()};
}

View Pages::view(int64_t page) const {
    return {.window = window(page),
            .planes = planes_,
            .region = paging_.stored(page),
            .room = paging_.room(),
            .capacity = paging_.capacity()};
}

void Pages::copy_to(const View& target, const Region& region, const Extent& shift) const {
    paging_.for_each_page(region, [&](int64_t page, const Region& part) {
        View source = view(page);
        source.region = source.region.shifted(shift);
        copy_cells(*context_, source, target, part.shifted(shift));
    });
}

Pages Pages::repaged(const Paging& paging) const {
    Pages result(*context_, paging, type_, Contents::any);
    for (int64_t page = 0; page < paging.pages(); ++page) copy_to(result.view(page), paging.owned(page), {});
    return result;
}

void Pages::fill_margins(const Extent& halo, const std::array<bool, 3>& periodic) {
    const Extent& grid = paging_.grid;
    const Extent depth = intersect({.high = halo}, {.high = paging_.margin}).high;
    if (depth == Extent{}) return;
    for (int64_t page = 0; page < paging_.pages(); ++page) {
        const View target = view(page);
        const Region wanted = paging_.owned(page).grown(depth);
        // The grid repeats along periodic axes. Each repeat that the halo touches gives a part of it.
        Region repeats{.high = {1, 1, 1}};
        for (size_t axis = 0; axis < 3; ++axis) {
            if (!periodic[axis]) continue;
            repeats.low[axis] = floor_div(wanted.low[axis], grid[axis]);
            repeats.high[axis] = floor_div(wanted.high[axis] - 1, grid[axis]) + 1;
        }
        for_each_block(repeats, {1, 1, 1}, [&](const Region& repeat) {
            const Extent shift{repeat.low[0] * grid[0], repeat.low[1] * grid[1], repeat.low[2] * grid[2]};
            const Region source = intersect(wanted.shifted(Extent{} - shift), {.high = grid});
            paging_.for_each_page(source, [&](int64_t neighbour, const Region& part) {
                if (neighbour != page || shift != Extent{}) copy_to(target, part, shift);
            });
        });
    }
}

}  // namespace widegrid::runtime
