#include "ops/block.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "layout/rounding.hpp"
#include "runtime/array_state.hpp"
#include "runtime/small_write.hpp"
#include "runtime/transfer.hpp"

namespace widegrid::ops {
namespace {

using runtime::View;
using Direction = runtime::Transfer::Direction;

Extent position_of(int64_t cell, const Extent& grid) {
    return {cell / grid[2] / grid[1], cell / grid[2] % grid[1], cell % grid[2]};
}

// A block as a box of `size` whose first cell is at `low`. Positions before `low` along the inner axes work.
View view_of(const Block& block, const Extent& low, const Extent& size) {
    return {.window = block.window,
            .planes = block.form->planes,
            .region = {low, low + size},
            .room = size,
            .capacity = block.capacity,
            .partial = true};
}

void transfer(runtime::Context& context, Direction direction, const Block& block, const View& view,
              const Region& region, const runtime::HostCells& host) {
    runtime::Transfer parcels(context);
    parcels.add(direction, block.form, view, region, host);
    parcels.finish();
}

// The padded cells of a caller's buffer are repacked by the host.
void move_through_host(Direction direction, const runtime::Pages& pages, runtime::Context& context,
                       const Block& block, const View& view, const Region& region) {
    const int64_t size = block.form->type.size();
    const int64_t cells = ceil_div(static_cast<int64_t>(context.staging.max_bytes()), size);
    for_each_block(region, contiguous_block(region.size(), cells), [&](const Region& part) {
        std::vector<std::byte> bytes(static_cast<size_t>(volume(part.size()) * size));
        runtime::SpanStore store(bytes.data());
        if (direction == Direction::down) transfer(context, direction, block, view, part, {&store, part});
        runtime::Transfer parcels(context);
        parcels.add(direction == Direction::up ? Direction::down : Direction::up, pages, part,
                    {&store, part});
        parcels.finish();
        if (direction == Direction::up) transfer(context, direction, block, view, part, {&store, part});
    });
}

// Up is into the block.
void move(Direction direction, const Array& array, const Region& region, const Block& block,
          const View& view) {
    runtime::ArrayState& state = array.state();
    runtime::Context& context = array.device().context();
    if (state.store) {
        if (direction == Direction::down) state.thaw();
        transfer(context, direction, block, view, region, {state.store.get(), {.high = fold(state.shape)}});
    } else if (state.pages.form().planes != block.form->planes) {
        move_through_host(direction, state.pages, context, block, view, region);
    } else {
        state.pages.paging().for_each_page(region, [&](int64_t page, const Region& part) {
            const View own = state.pages.view(page);
            direction == Direction::up ? copy_cells(context, own, view, part)
                                       : copy_cells(context, view, own, part);
        });
    }
}

void move(Direction direction, const Array& array, const Run& run, const Block& block, int64_t offset) {
    if (run.count == 0) return;
    const Extent grid = fold(array.shape());
    const View view = view_of(block, position_of(run.first, grid) - Extent{0, 0, offset}, grid);
    // Part of a row, whole rows, whole slices, and back again.
    for (int64_t cell = run.first, end = run.first + run.count; cell < end;) {
        const Extent at = position_of(cell, grid);
        const Extent room{grid[0] - at[0], grid[1] - at[1], grid[2] - at[2]};
        const Extent size = contiguous_block(
            {at[1] + at[2] == 0 ? room[0] : 1, at[2] == 0 ? room[1] : 1, room[2]}, end - cell);
        move(direction, array, {at, at + size}, block, view);
        cell += volume(size);
    }
}

// The cells from `first` to the end of their page, if a binding can show them as a block.
struct Stretch {
    gpu::Window window;
    int64_t cells = 0;
    int64_t capacity = 0;
};

std::optional<Stretch> stretch_at(const Array& array, int64_t first) {
    const runtime::ArrayState& state = array.state();
    const Form& form = state.pages.form();
    const Paging& paging = state.pages.paging();
    if (state.store || form.medium != Medium::buffer || form.cell_bytes() != array.type().size()) return {};
    if (form.planes != Form::in_buffer(array.type()).planes) return {};
    const Extent at = position_of(first, paging.grid);
    std::optional<Stretch> found;
    paging.for_each_page({at, at + Extent{1, 1, 1}}, [&](int64_t page, const Region&) {
        const Extent left = paging.owned(page).high - at;
        const bool rows_touch = !paging.is_cut(2) && paging.pitch == paging.grid[2];
        if ((left[1] > 1 && !rows_touch) || (left[0] > 1 && (!rows_touch || paging.is_cut(1)))) return;
        const View view = state.pages.view(page);
        const auto skipped = static_cast<uint64_t>(view.offset(form.planes.front(), at));
        const uint64_t alignment =
            std::max<uint64_t>(array.device().limits().min_storage_buffer_offset_alignment, 16);
        if ((view.window.offset + skipped) % alignment != 0 || (form.planes.size() > 1 && skipped > 0))
            return;
        found = {{view.window.resource, view.window.offset + skipped, view.window.size - skipped},
                 flat_index(left - Extent{1, 1, 0}, paging.grid),
                 view.capacity};
    });
    return found;
}

std::optional<Block> in_place(const Array& array, const Run& run, bool writes) {
    const std::optional<Stretch> stretch = run.count > 0 ? stretch_at(array, run.first) : std::nullopt;
    if (!stretch || stretch->cells < run.count) return {};
    Block block{stretch->window, array.state().pages.shared_form(), stretch->capacity};
    if (writes && run.count < stretch->cells &&
        std::ranges::any_of(
            block.form->planes, [&](const Plane& plane) { return run.count * plane.size % 16 != 0; }))
        return {};
    const Plane& last = block.form->planes.back();
    block.window.size = round_up((block.capacity * last.offset) + (run.count * last.size), 16);
    return block.window.size <= stretch->window.size ? std::optional(block) : std::nullopt;
}

std::optional<Block> in_place(const Array& array, const Region& region, bool writes) {
    const Extent grid = fold(array.shape());
    const Extent size = region.size();
    if (region.empty() || (size[0] * size[1] > 1 && size[2] < grid[2]) || (size[0] > 1 && size[1] < grid[1]))
        return {};
    return in_place(array, Run{flat_index(region.low, grid), volume(size)}, writes);
}

bool is_there(const std::optional<Block>& place, const Block& block) {
    return place && place->window.resource == block.window.resource &&
           place->window.offset == block.window.offset;
}

void move_host_cells(runtime::Context& context, Direction direction, const Block& block,
                     std::span<std::byte> cells) {
    const Region all{.high = {1, 1, std::ssize(cells) / block.form->type.size()}};
    runtime::SpanStore store(cells.data());
    transfer(context, direction, block, view_of(block, {}, all.high), all, {&store, all});
}

}  // namespace

Block Block::make(runtime::Context& context, const Type& type, int64_t cells, Contents contents) {
    Block block{.form = std::make_shared<const Form>(Form::in_buffer(type)),
                .capacity = round_up(std::max<int64_t>(cells, 1), 16)};
    const auto bytes = static_cast<uint64_t>(block.capacity) * type.size();
    // Sizes come in few steps, so that freed blocks are reused.
    const uint64_t size = std::min(round_up(bytes, std::max<uint64_t>(std::bit_floor(bytes) / 8, 16)),
                                   std::max(bytes, max_page_bytes(context.limits())));
    block.scratch = context.memory.allocate(size, Contents::any);
    block.window = {block.scratch.get(), 0, bytes};
    if (contents == Contents::zeros) runtime::clear(context, block.window);
    return block;
}

Block read(const Array& array, const Run& run) {
    if (const auto block = in_place(array, run, false)) return *block;
    Block block = Block::make(array.device().context(), array.type(), run.count);
    read_into(block, 0, array, run);
    return block;
}

Block read(const Array& array, const Region& region) {
    if (const auto block = in_place(array, region, false)) return *block;
    Block block = Block::make(array.device().context(), array.type(), volume(region.size()));
    move(Direction::up, array, region, block, view_of(block, region.low, region.size()));
    return block;
}

Block open(const Array& array, const Run& run) {
    if (const auto block = in_place(array, run, true)) return *block;
    return Block::make(array.device().context(), array.type(), run.count);
}

Block open(const Array& array, const Region& region) {
    if (const auto block = in_place(array, region, true)) return *block;
    return Block::make(array.device().context(), array.type(), volume(region.size()));
}

std::optional<Block> open_in_place(const Array& array, const Run& run) {
    return in_place(array, run, true);
}

void write(const Array& array, const Run& run, const Block& block, int64_t offset) {
    if (offset == 0 && is_there(in_place(array, run, false), block)) return;
    move(Direction::down, array, run, block, offset);
}

void write(const Array& array, const Region& region, const Block& block) {
    if (is_there(in_place(array, region, false), block)) return;
    move(Direction::down, array, region, block, view_of(block, region.low, region.size()));
}

void read_into(const Block& block, int64_t offset, const Array& array, const Run& run) {
    move(Direction::up, array, run, block, offset);
}

void upload(runtime::Context& context, const Block& block, std::span<const std::byte> cells) {
    const bool packed = block.form->planes.size() == 1 && block.form->cell_bytes() == block.form->type.size();
    if (packed && runtime::try_write(context, block.window, cells)) return;
    // They are only read.
    move_host_cells(context, Direction::up, block, {const_cast<std::byte*>(cells.data()), cells.size()});
}

void download(runtime::Context& context, const Block& block, std::span<std::byte> cells) {
    move_host_cells(context, Direction::down, block, cells);
}

std::vector<Run> runs_of(const Operation& operation, std::span<const Array> arrays, int64_t most_cells) {
    int64_t widest = 0;
    int64_t all = 0;
    for (const Array& array : arrays) {
        widest = std::max<int64_t>(widest, array.type().size());
        all += array.type().size();
    }
    most_cells = std::min(most_cells, operation.block_cells(widest, 0));
    const int64_t most_copied =
        std::min(operation.block_cells(widest, 2 * all), round_up(most_copied_bytes / widest, 256));
    std::vector<Run> runs;
    for (int64_t first = 0, size = static_cast<int64_t>(arrays.front().size()); first < size;) {
        Run run{first, std::min(size - first, most_cells)};
        for (const Array& array : arrays) {
            if (const auto stretch = stretch_at(array, first))
                run.count = std::min(run.count, stretch->cells);
        }
        if (!std::ranges::all_of(arrays, [&](const Array& each) { return !!in_place(each, run, true); }))
            run.count = std::min(run.count, most_copied);
        runs.push_back(run);
        first += run.count;
    }
    return runs;
}

}  // namespace widegrid::ops
