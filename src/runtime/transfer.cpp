#include "runtime/transfer.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "layout/rounding.hpp"

namespace widegrid::runtime {
namespace {

constexpr int64_t task_bytes = int64_t{1} << 20;
// Short enough that the host's cells stay in the cache while each plane takes its part.
constexpr int64_t split_cells = 256;

// One trip through a staging buffer.
struct Parcel {
    const Form* form = nullptr;
    View page;
    View staged;
    Region host_region;
    int64_t host_start = 0;  // The byte where host_region begins.
};

template <size_t Size>
void copy_strided(const std::byte* from, int64_t from_stride, std::byte* to, int64_t to_stride,
                  int64_t count) {
    for (int64_t i = 0; i < count; ++i) std::memcpy(to + (i * to_stride), from + (i * from_stride), Size);
}

// Copies `count` items of `size` bytes. The const side is the source.
template <class Host, class Staged>
void move_items(Host* host, int64_t host_stride, Staged* staged, int64_t staged_stride, int64_t size,
                int64_t count) {
    const auto copy = [&](const std::byte* from, int64_t from_stride, std::byte* to, int64_t to_stride) {
        if (from_stride == size && to_stride == size) {
            std::memcpy(to, from, static_cast<size_t>(size * count));
            return;
        }
        const auto strided = size == 1   ? copy_strided<1>
                             : size == 2 ? copy_strided<2>
                             : size == 4 ? copy_strided<4>
                                         : copy_strided<8>;
        strided(from, from_stride, to, to_stride, count);
    };
    if constexpr (std::is_const_v<Host>) {
        copy(host, host_stride, staged, staged_stride);
    } else {
        copy(staged, staged_stride, host, host_stride);
    }
}

template <class Host, class Staged>
void move_parcel(Workers& workers, const Parcel& parcel, Host* host, Staged* staged) {
    const View& view = parcel.staged;
    const Form& form = *parcel.form;
    const int64_t cell_bytes = form.type.size();
    const bool as_on_host = form.planes.size() == 1 && form.cell_bytes() == cell_bytes;
    const Extent size = view.region.size();
    const Extent host_size = parcel.host_region.size();
    // The cells that are contiguous on both sides.
    int64_t run = size[2];
    if (run == host_size[2] && run == view.room[2])
        run *= size[1] == host_size[1] ? size[1] * size[0] : size[1];
    const int64_t task_cells = ceil_div(task_bytes, cell_bytes);
    const int64_t cells = volume(size);

    workers.run(ceil_div(cells, task_cells), [&](int64_t task) {
        const int64_t end = std::min(cells, (task + 1) * task_cells);
        for (int64_t cell = task * task_cells; cell < end;) {
            const Extent at =
                view.region.low + Extent{cell / size[2] / size[1], cell / size[2] % size[1], cell % size[2]};
            const Extent local = at - parcel.host_region.low;
            const int64_t host_cell = (((local[0] * host_size[1]) + local[1]) * host_size[2]) + local[2];
            const int64_t count = std::min({end - cell, run - (cell % run), as_on_host ? run : split_cells});
            Host* cells_at = host + parcel.host_start + (host_cell * cell_bytes);
            if (as_on_host)
                move_items(cells_at, cell_bytes, staged + view.offset(form.planes.front(), at), cell_bytes,
                           cell_bytes, count);
            for (uint32_t index = 0; !as_on_host && index < form.offsets.size(); ++index) {
                const Leaf& leaf = form.type.leaves()[index];
                const Plane& plane = form.plane_of(index);
                move_items(cells_at + leaf.offset, cell_bytes,
                           staged + view.offset(plane, at) + (form.offsets[index] - plane.offset), plane.size,
                           size_of(leaf.scalar), count);
            }
            cell += count;
        }
    });
}

template <class Visit>
void for_each_parcel(Context& context, const Pages& pages, const Shape& shape, const Box& box,
                     const Visit& visit) {
    const Form& form = pages.form();
    const int64_t most =
        round_down(static_cast<int64_t>(context.staging.max_bytes()) / form.cell_bytes(), 16);
    int64_t host_start = 0;
    for_each_region(shape, box, [&](const Region& region) {
        pages.paging().for_each_page(region, [&](int64_t page, const Region& part) {
            const View view = pages.view(page);
            // Whole rows are staged with the page's padding, so that one plain copy moves them.
            const bool padded = part.size()[2] == view.region.size()[2] && view.room[2] <= most;
            const Extent padded_size{part.size()[0], part.size()[1], padded ? view.room[2] : part.size()[2]};
            for_each_block(part, contiguous_block(padded_size, most), [&](const Region& block) {
                View staged = View::compact(form.planes, block, padded ? view.room[2] : block.size()[2]);
                staged.staging = true;
                visit(Parcel{&form, view, staged, region, host_start});
            });
        });
        host_start += volume(region.size()) * form.type.size();
    });
}

View placed(View view, const gpu::Window& window) {
    view.window = window;
    return view;
}

}  // namespace

void upload(Context& context, Pages& pages, const Shape& shape, const Box& box,
            std::span<const std::byte> bytes) {
    for_each_parcel(context, pages, shape, box, [&](const Parcel& parcel) {
        context.staging.upload(
            parcel.staged.bytes(),
            [&](std::span<std::byte> staged) {
                move_parcel(context.workers, parcel, bytes.data(), staged.data());
            },
            [&](const gpu::Window& window) {
                copy_cells(context, placed(parcel.staged, window), parcel.page, parcel.staged.region);
            });
    });
}

void download(Context& context, const Pages& pages, const Shape& shape, const Box& box,
              std::span<std::byte> bytes) {
    try {
        for_each_parcel(context, pages, shape, box, [&](const Parcel& parcel) {
            context.staging.download(
                parcel.staged.bytes(),
                [&](const gpu::Window& window) {
                    copy_cells(context, parcel.page, placed(parcel.staged, window), parcel.staged.region);
                },
                [&context, parcel, bytes](std::span<const std::byte> staged) {
                    move_parcel(context.workers, parcel, bytes.data(), staged.data());
                });
        });
        context.staging.finish_downloads();
    } catch (...) {
        context.staging.cancel_downloads();
        throw;
    }
}

}  // namespace widegrid::runtime
