#include "runtime/lookups.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "codegen/frame.hpp"
#include "layout/rounding.hpp"
#include "runtime/stream_plan.hpp"

namespace widegrid::runtime {
namespace {

constexpr uint64_t unused_slot_bytes = 256;

std::array<uint32_t, 3> narrow(const Extent& extent) {
    return {static_cast<uint32_t>(extent[0]), static_cast<uint32_t>(extent[1]),
            static_cast<uint32_t>(extent[2])};
}

codegen::TableFrame frame_of(const Shape& shape, const Paging& paging) {
    codegen::TableFrame frame{.shape = {1, 1, 1, 1},
                              .core = narrow(paging.core),
                              .pitch = static_cast<uint32_t>(paging.pitch),
                              .margin = narrow(paging.margin),
                              .slice = static_cast<uint32_t>(paging.pitch * paging.room()[1]),
                              .counts = narrow(paging.counts()),
                              .capacity = static_cast<uint32_t>(paging.capacity())};
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        frame.shape[axis] = static_cast<uint32_t>(shape[axis]);
        frame.shape_high[axis] = static_cast<uint32_t>(shape[axis] >> 32);
    }
    return frame;
}

}  // namespace

Lookups::Lookups(Context& context, const codegen::Job& job, const Excerpt& excerpt,
                 std::vector<uint32_t>& words)
    : context_(context), job_(job), excerpt_(excerpt), words_(words), states_(job.tables.size()) {}

Pages& Lookups::own(uint32_t table) const {
    return excerpt_.tables[table].state().pages;
}

const Pages& Lookups::bound(uint32_t table) const {
    const std::optional<Pages>& other = states_[table].other;
    return other ? *other : own(table);
}

const Paging& Lookups::paging(uint32_t table) const {
    const std::optional<PageCache>& cache = states_[table].cache;
    return cache ? cache->paging() : bound(table).paging();
}

bool Lookups::has_other_uses(uint32_t table) const {
    return std::ranges::count(excerpt_.grids, excerpt_.tables[table]) +
               std::ranges::count(excerpt_.tables, excerpt_.tables[table]) >
           1;
}

void Lookups::prepare_table(uint32_t index) {
    const codegen::Table& table = job_.tables[index];
    State& state = states_[index];
    if (state.other || (own(index).form() == table.form && own(index).paging().pages() <= table.slots))
        return;
    // An array that is a table and an accum must stay in buffers.
    if (has_other_uses(index) || find_table(job_.tables, table.array, true)) {
        state.other = own(index).copied(table.form);
    } else {
        own(index) = own(index).copied(table.form);
    }
}

void Lookups::prepare_accum(uint32_t index) {
    const codegen::Table& table = job_.tables[index];
    State& state = states_[index];
    const Paging& cut = own(index).paging();
    state = {};
    if (has_other_uses(index)) state.other.emplace(context_, cut, table.form, Pages::Contents::any);
    const int64_t copies = Replicas::worthwhile(context_, job_, index, cut, volume(excerpt_.own.size()));
    if (copies > 1) state.replicas.emplace(context_, job_, index, cut, copies);
}

// Half of the room goes to pages, and most of the rest to the log.
void Lookups::prepare_streamed() {
    const auto streamed =
        static_cast<uint64_t>(std::ranges::count(job_.tables, true, &codegen::Table::streamed));
    const uint64_t room = std::min(context_.memory.room(), most_stream_bytes / 2);
    int64_t flags = 1;
    for (uint32_t index = 0; index < states_.size(); ++index) {
        const codegen::Table& table = job_.tables[index];
        State& state = states_[index];
        if (!table.streamed) continue;
        if (!state.cache)
            state.cache.emplace(excerpt_.tables[index].state(), table.form, room / 2 / streamed, table.accum);
        if (!table.accum) state.first_flag = std::exchange(flags, flags + state.cache->paging().pages());
    }
    if (flags > 1 && !log_) log_.emplace(context_, room / 3, flags, job_.log_entry_words());
}

void Lookups::prepare() {
    uint64_t slots = 0;
    for (uint32_t index = 0; index < states_.size(); ++index) {
        const codegen::Table& table = job_.tables[index];
        if (table.streamed) continue;
        table.accum ? prepare_accum(index) : prepare_table(index);
        if (table.accum && table.paged) slots += table.slots;
    }
    prepare_streamed();
    // One window each, since writable bindings must not overlap.
    const uint64_t per_buffer = context_.limits().max_buffer_size / unused_slot_bytes;
    for (uint64_t have = unused_.size() * per_buffer; have < slots; have += per_buffer) {
        unused_.push_back(allocate_scratch(
            context_, static_cast<int64_t>(std::min(per_buffer, slots) * unused_slot_bytes)));
    }
}

void Lookups::changed(uint32_t array) {
    if (const auto table = find_table(job_.tables, array, false)) states_[*table].stale = true;
}

void Lookups::begin(const PassState& pass) {
    for (const uint32_t index : pass.outline.tables) {
        State& state = states_[index];
        if (state.other && (std::exchange(state.stale, false) || job_.tables[index].accum))
            state.other->assign(own(index));
        if (state.replicas) state.replicas->reset();
    }
}

void Lookups::dispatch(const Sweep& work, int64_t page, std::vector<gpu::Window> windows,
                       std::optional<int64_t> repeat) {
    const uint64_t per_buffer = context_.limits().max_buffer_size / unused_slot_bytes;
    uint64_t unused = 0;
    for (const uint32_t index : work.state.outline.tables) {
        const codegen::Table& table = job_.tables[index];
        State& state = states_[index];
        const int64_t pages = paging(index).pages();
        int64_t first = !table.accum ? 0 : repeat ? *repeat * table.slots : pages;
        if (state.cache && !table.accum) first = state.cache->page().value_or(pages);
        if (state.cache && first < pages) state.cache->load(first);

        codegen::TableFrame frame = frame_of(excerpt_.tables[index].shape(), paging(index));
        frame.first_page = static_cast<uint32_t>(first);
        frame.first_flag = static_cast<uint32_t>(state.first_flag);
        if (state.replicas) frame.replicas = static_cast<uint32_t>(state.replicas->count());
        std::memcpy(&words_[table.first_word], &frame, sizeof frame);
        for (int64_t slot = first; slot < first + table.slots; ++slot) {
            if (state.cache) {
                windows.push_back(state.cache->window());
            } else if (slot < pages || !table.accum || !table.paged) {
                windows.push_back(state.replicas ? state.replicas->window()
                                                 : bound(index).window(slot < pages ? slot : 0));
            } else {
                windows.push_back(
                    {unused_[unused / per_buffer].get(), unused % per_buffer * unused_slot_bytes, 4});
                ++unused;
            }
        }
    }
    if (work.state.outline.logs) windows.push_back(log_.value().window());
    sweep_page(context_, work, page, windows);
}

// Grids are stored last, so that every repeat sees the same cells.
void Lookups::accumulate(Sweep work, int64_t page, const std::vector<gpu::Window>& windows) {
    int64_t repeats = 1;
    for (const uint32_t index : work.state.outline.tables) {
        if (job_.tables[index].accum)
            repeats = std::max(repeats, ceil_div(paging(index).pages(), job_.tables[index].slots));
    }
    for (int64_t repeat = 0; repeat < repeats; ++repeat) {
        work.stores = repeat + 1 == repeats;
        dispatch(work, page, windows, repeat);
    }
}

bool Lookups::fill_log(Sweep work, int64_t page, const std::vector<gpu::Window>& windows) {
    ReadLog& log = log_.value();
    work.stores = false;
    while (true) {
        log.clear_flags();
        dispatch(work, page, windows, std::nullopt);
        const std::vector<uint32_t> flags = log.read_flags();
        if (flags.front() != 0) return false;
        if (std::ranges::max(flags) == 0) return true;
        for (const uint32_t index : work.state.outline.tables) {
            State& state = states_[index];
            for (int64_t missed = 0; state.first_flag > 0 && missed < paging(index).pages(); ++missed) {
                if (flags[state.first_flag + missed] == 0) continue;
                state.cache.value().load(missed);
                dispatch(work, page, windows, std::nullopt);
            }
        }
    }
}

void Lookups::sweep(Sweep work, int64_t page, const std::vector<gpu::Window>& windows) {
    if (!work.state.outline.logs) {
        accumulate(work, page, windows);
        return;
    }
    ReadLog& log = log_.value();
    const int64_t width = work.state.outline.tile[x_axis];
    const Extent room = work.paging.room();
    const auto group_at = [&](const Extent& cell) {
        const Extent at = cell - work.paging.stored(page).low;
        return ((((at[0] * room[1]) + at[1]) * room[2]) + at[2]) / width;
    };
    for_each_block(
        Region(work.region), contiguous_block(room, log.invocations() * width), [&](const Region& block) {
            work.region = block;
            work.log = {group_at(block.low), log.flags(), log.entries()};
            const int64_t invocations = group_at(block.high - Extent{1, 1, 1}) + 1 - work.log.first_group;
            if (invocations <= log.invocations()) {
                log.clear(invocations);
                if (fill_log(work, page, windows)) {
                    accumulate(work, page, windows);
                    return;
                }
                log.double_entries();
            }
            sweep(work, page, windows);
        });
}

void Lookups::end(const PassState& pass) {
    for (const uint32_t index : pass.outline.tables) {
        if (!job_.tables[index].accum) continue;
        State& state = states_[index];
        if (state.replicas) state.replicas->fold_into(bound(index));
        if (state.cache) state.cache->unload();
        if (state.other) std::swap(*state.other, own(index));
        changed(job_.tables[index].array);
    }
}

bool Lookups::may_contend(const PassState& pass) const {
    return std::ranges::any_of(pass.outline.tables, [&](uint32_t index) {
        const codegen::Table& table = job_.tables[index];
        return table.accum && table.form.type.scalar() == Scalar::f32 && !states_[index].replicas;
    });
}

}  // namespace widegrid::runtime
