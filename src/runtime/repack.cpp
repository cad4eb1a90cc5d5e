#include "runtime/repack.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <vector>

#include "layout/rounding.hpp"

namespace widegrid::runtime {
namespace {

constexpr int64_t task_bytes = int64_t{1} << 20;
// Short enough that the host's cells stay in the cache while each plane takes its part.
constexpr int64_t split_bytes = int64_t{1} << 15;

template <size_t Size>
void copy_strided(const std::byte* from, int64_t from_stride, std::byte* to, int64_t to_stride,
                  int64_t count) {
    for (int64_t i = 0; i < count; ++i) std::memcpy(to + (i * to_stride), from + (i * from_stride), Size);
}

// Calls `visit(at, offset, count)` on the workers for runs of at most `longest` cells that together cover a
// region. A run starts at the position `at`, which is the byte `offset` of the store. It goes on past the end
// of a row only if `dense`.
template <class Visit>
void for_each_run(Workers& workers, const Region& region, const HostCells& host, int64_t cell_bytes,
                  bool dense, int64_t longest, const Visit& visit) {
    const Extent size = region.size();
    const Extent host_size = host.region.size();
    int64_t run = size[2];
    if (dense && run == host_size[2]) run *= size[1] == host_size[1] ? size[1] * size[0] : size[1];
    const int64_t task_cells = ceil_div(task_bytes, cell_bytes);
    const int64_t cells = volume(size);
    workers.run(ceil_div(cells, task_cells), [&](int64_t task) {
        const int64_t end = std::min(cells, (task + 1) * task_cells);
        for (int64_t cell = task * task_cells; cell < end;) {
            const Extent at =
                region.low + Extent{cell / size[2] / size[1], cell / size[2] % size[1], cell % size[2]};
            const Extent local = at - host.region.low;
            const int64_t count = std::min({end - cell, run - (cell % run), longest});
            visit(at,
                  static_cast<uint64_t>(
                      host.start +
                      (((((local[0] * host_size[1]) + local[1]) * host_size[2]) + local[2]) * cell_bytes)),
                  count);
            cell += count;
        }
    });
}

// Moves each leaf between packed cells and its plane. `Staged` is const if it is the source.
template <class Staged>
void move_leaves(const Transfer::Parcel& parcel, const Extent& at, std::byte* cells, Staged* staged,
                 int64_t count) {
    const Form& form = *parcel.form;
    for (uint32_t index = 0; index < form.offsets.size(); ++index) {
        const Leaf& leaf = form.type.leaves()[index];
        const Plane& plane = form.plane_of(index);
        const uint32_t size = size_of(leaf.scalar);
        const auto copy = size == 1   ? copy_strided<1>
                          : size == 2 ? copy_strided<2>
                          : size == 4 ? copy_strided<4>
                                      : copy_strided<8>;
        Staged* first = staged + parcel.staged.offset(plane, at) + (form.offsets[index] - plane.offset);
        if constexpr (std::is_const_v<Staged>) {
            copy(first, plane.size, cells + leaf.offset, form.type.size(), count);
        } else {
            copy(cells + leaf.offset, form.type.size(), first, plane.size, count);
        }
    }
}

template <class Staged>
void move_parcel(Workers& workers, const Transfer::Parcel& parcel, Staged* staged) {
    constexpr bool up = !std::is_const_v<Staged>;
    const Form& form = *parcel.form;
    const View& view = parcel.staged;
    Store& store = *parcel.host.store;
    const int64_t cell_bytes = form.type.size();
    const bool as_on_host = form.planes.size() == 1 && form.cell_bytes() == cell_bytes;
    const auto move = [&](const Extent& at, uint64_t offset, int64_t count) {
        const auto bytes = static_cast<size_t>(count * cell_bytes);
        if (as_on_host) {
            const std::span<Staged> run(staged + view.offset(form.planes.front(), at), bytes);
            if constexpr (up) {
                store.read(offset, run);
            } else {
                store.write(offset, run);
            }
        } else if (store.data() != nullptr) {
            move_leaves(parcel, at, store.data() + offset, staged, count);
        } else {
            std::vector<std::byte> cells(bytes);
            if (up) store.read(offset, cells);
            move_leaves(parcel, at, cells.data(), staged, count);
            if (!up) store.write(offset, cells);
        }
    };
    for_each_run(workers, view.region, parcel.host, cell_bytes, view.room[2] == view.region.size()[2],
                 ceil_div(as_on_host ? task_bytes : split_bytes, cell_bytes), move);
}

}  // namespace

void stage(Workers& workers, const Transfer::Parcel& parcel, std::byte* staged) {
    move_parcel(workers, parcel, staged);
}

void unstage(Workers& workers, const Transfer::Parcel& parcel, const std::byte* staged) {
    move_parcel(workers, parcel, staged);
}

void copy_box(Workers& workers, Transfer::Direction direction, Store& store, const Shape& shape,
              int64_t cell_bytes, const Box& box, std::byte* cells) {
    const HostCells host{&store, {.high = fold(shape)}};
    for_each_region(shape, box, [&](const Region& region) {
        const Extent size = region.size();
        for_each_run(
            workers, region, host, cell_bytes, true, task_bytes,
            [&](const Extent& at, uint64_t offset, int64_t count) {
                const Extent local = at - region.low;
                const std::span run(
                    cells + (((((local[0] * size[1]) + local[1]) * size[2]) + local[2]) * cell_bytes),
                    static_cast<size_t>(count * cell_bytes));
                direction == Transfer::Direction::up ? store.write(offset, run) : store.read(offset, run);
            });
        cells += volume(size) * cell_bytes;
    });
}

void copy_store(Workers& workers, Store& from, Store& to, uint64_t bytes) {
    workers.run(ceil_div(static_cast<int64_t>(bytes), task_bytes), [&](int64_t task) {
        const auto offset = static_cast<uint64_t>(task * task_bytes);
        std::vector<std::byte> part(static_cast<size_t>(std::min<uint64_t>(task_bytes, bytes - offset)));
        from.read(offset, part);
        to.write(offset, part);
    });
}

}  // namespace widegrid::runtime
