#include "runtime/transfer.hpp"

#include <algorithm>

#include "layout/rounding.hpp"
#include "runtime/repack.hpp"

namespace widegrid::runtime {
namespace {

View placed(View view, const gpu::Window& window) {
    view.window = window;
    return view;
}

}  // namespace

Transfer::~Transfer() {
    if (downloading_) context_.staging.cancel_downloads();
}

void Transfer::add(Direction direction, const Pages& pages, const Region& region, const HostCells& host) {
    pages.paging().for_each_page(region, [&](int64_t page, const Region& part) {
        add(direction, pages.shared_form(), pages.view(page), part, host);
    });
}

void Transfer::add(Direction direction, const std::shared_ptr<const Form>& form, const View& page,
                   const Region& region, const HostCells& host) {
    if (region.empty()) return;
    const int64_t most = std::max<int64_t>(
        round_down(static_cast<int64_t>(context_.staging.max_bytes()) / form->cell_bytes(), 16), 16);
    // Whole rows are staged with the page's padding, so that one plain copy moves them.
    const bool padded = region.size()[2] == page.region.size()[2] && page.room[2] <= most;
    const Extent padded_size{region.size()[0], region.size()[1], padded ? page.room[2] : region.size()[2]};
    for_each_block(region, contiguous_block(padded_size, most), [&](const Region& block) {
        View staged = View::compact(form->planes, block, padded ? page.room[2] : block.size()[2]);
        staged.staging = true;
        parcels_.push_back({direction, form, page, staged, host});
    });
}

void Transfer::add_box(Direction direction, const Pages& pages, const Shape& shape, const Box& box,
                       Store& cells) {
    int64_t start = 0;
    for_each_region(shape, box, [&](const Region& region) {
        add(direction, pages, region, {&cells, region, start});
        send();
        start += volume(region.size()) * pages.form().type.size();
    });
}

void Transfer::send(size_t left) {
    for (; parcels_.size() > left; parcels_.pop_front()) {
        const Parcel& parcel = parcels_.front();
        const Region& region = parcel.staged.region;
        Workers& workers = context_.workers;
        if (parcel.direction == Direction::up) {
            context_.staging.upload(
                parcel.staged.bytes(),
                [&](std::span<std::byte> staged) { stage(workers, parcel, staged.data()); },
                [&](const gpu::Window& window) {
                    copy_cells(context_, placed(parcel.staged, window), parcel.page, region);
                });
            continue;
        }
        downloading_ = true;
        context_.staging.download(
            parcel.staged.bytes(),
            [&](const gpu::Window& window) {
                copy_cells(context_, parcel.page, placed(parcel.staged, window), region);
            },
            [&workers, parcel](std::span<const std::byte> staged) {
                unstage(workers, parcel, staged.data());
            });
    }
}

void Transfer::finish() {
    send();
    if (downloading_) context_.staging.finish_downloads();
    downloading_ = false;
}

void transfer_box(Context& context, Transfer::Direction direction, const Pages& pages, const Shape& shape,
                  const Box& box, std::byte* cells) {
    SpanStore store(cells);
    Transfer transfer(context);
    transfer.add_box(direction, pages, shape, box, store);
    transfer.finish();
}

void transfer_all(Context& context, Transfer::Direction direction, const Pages& pages, Store& store) {
    const Region whole{.high = pages.paging().grid};
    Transfer transfer(context);
    transfer.add(direction, pages, whole, {&store, whole});
    transfer.finish();
}

}  // namespace widegrid::runtime
