#include "runtime/pages.hpp"

#include <algorithm>

#include "layout/rounding.hpp"

namespace widegrid::runtime {

Pages::Pages(Context& context, const Paging& paging, const Form& form, Contents contents)
    : context_(&context),
      paging_(paging),
      form_(std::make_shared<const Form>(form)),
      packing_(pack_pages(paging, form.cell_bytes(), context.limits())) {
    const auto pages = static_cast<uint64_t>(paging.pages());
    gpu::Dimensions dimensions;
    if (form.format != nullptr) {
        dimensions = gpu::Dimensions::texture(*form.format, texture_size(form, paging, context.limits()));
        packing_ = {.page_bytes = dimensions.bytes};
    }
    context.memory.expect_room(pages * packing_.page_bytes);
    for (uint64_t first = 0; first < pages; first += packing_.per_buffer) {
        dimensions.bytes = std::min(packing_.per_buffer, pages - first) * packing_.page_bytes;
        resources_.emplace_back(context.memory.allocate(dimensions, contents));
    }
}

Pages::Pages(Context& context, const Paging& paging, const Form& form, gpu::Memory::Lease borrowed,
             uint64_t offset)
    : context_(&context),
      paging_(paging),
      form_(std::make_shared<const Form>(form)),
      packing_{.per_buffer = static_cast<uint64_t>(std::max<int64_t>(paging.pages(), 1))},
      offset_(offset),
      resources_{std::move(borrowed)} {}

uint64_t Pages::start_of(int64_t page) const {
    if (!borrowed()) return static_cast<uint64_t>(page) % packing_.per_buffer * packing_.page_bytes;
    const Extent low = paging_.owned(page).low;
    return offset_ +
           (static_cast<uint64_t>((((low[0] * paging_.grid[1]) + low[1]) * paging_.grid[2]) + low[2]) *
            form_->cell_bytes());
}

bool Pages::bindable() const {
    for (int64_t page = 0; borrowed() && page < paging_.pages(); ++page) {
        if (start_of(page) != window(page).offset) return false;
    }
    return true;
}

gpu::Window Pages::window(int64_t page) const {
    // Nothing past the array's last word in a caller's buffer may be touched.
    const int64_t cells = borrowed() ? volume(paging_.owned(page).size()) : paging_.capacity();
    const uint64_t start = start_of(page);
    const uint64_t offset = round_down(start, context_->limits().min_storage_buffer_offset_alignment);
    return {resources_[static_cast<uint64_t>(page) / packing_.per_buffer].get(), offset,
            round_up(start - offset + (static_cast<uint64_t>(cells) * form_->cell_bytes()), 4)};
}

View Pages::view(int64_t page) const {
    return {.window = window(page),
            .planes = form_->planes,
            .region = paging_.stored(page),
            .room = paging_.room(),
            .capacity = paging_.capacity(),
            .medium = form_->medium,
            .start = static_cast<int64_t>(start_of(page) - window(page).offset),
            .partial = borrowed()};
}

void Pages::copy_to(const View& target, const Region& region, const Extent& shift) const {
    paging_.for_each_page(region, [&](int64_t page, const Region& part) {
        View source = view(page);
        source.region = source.region.shifted(shift);
        copy_cells(*context_, source, target, part.shifted(shift));
    });
}

void Pages::assign(const Pages& source) {
    if (paging_.pages() > 0) assign(source, {.high = paging_.grid}, {});
}

void Pages::assign(const Pages& source, const Region& region, const Extent& shift) {
    paging_.for_each_page(region.shifted(shift), [&](int64_t page, const Region& part) {
        source.copy_to(view(page), part.shifted(Extent{} - shift), shift);
    });
}

Pages Pages::copied(const Paging& paging, const Form& form) const {
    Pages result(*context_, paging, form, Contents::any);
    result.assign(*this);
    return result;
}

Pages Pages::copied(const Form& form) const {
    return copied(choose_paging(paging_.grid, form.needs(), context_->limits()), form);
}

void Pages::fill_margins(const Extent& halo, const std::array<bool, 3>& periodic) {
    // Whole words and texels copy faster.
    const Extent rounded{halo[0], halo[1], round_up(halo[2], form_->least_width())};
    const Extent depth = intersect({.high = rounded}, {.high = paging_.margin}).high;
    if (depth == Extent{}) return;
    for (int64_t page = 0; page < paging_.pages(); ++page) {
        const View target = view(page);
        for_each_image(paging_.owned(page).grown(depth), paging_.grid, periodic,
                       [&](const Region& source, const Extent& shift) {
                           paging_.for_each_page(source, [&](int64_t neighbour, const Region& part) {
                               if (neighbour != page || shift != Extent{}) copy_to(target, part, shift);
                           });
                       });
    }
}

}  // namespace widegrid::runtime
