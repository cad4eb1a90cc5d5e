#include "runtime/lookups.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "codegen/frame.hpp"
#include "layout/rounding.hpp"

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

Lookups::Lookups(Context& context, const codegen::Job& job, const Call& call)
    : context_(context), job_(job), call_(call), states_(job.tables.size()) {}

Pages& Lookups::own(uint32_t table) const {
    return call_.arrays[job_.tables[table].array].state().pages;
}

const Pages& Lookups::bound(uint32_t table) const {
    const std::optional<Pages>& other = states_[table].other;
    return other ? *other : own(table);
}

bool Lookups::has_other_uses(const codegen::Table& table) const {
    return table.array < job_.grids.size() ||
           std::ranges::count(job_.tables, table.array, &codegen::Table::array) > 1;
}

void Lookups::prepare_table(uint32_t index) {
    const codegen::Table& table = job_.tables[index];
    State& state = states_[index];
    if (state.other || (own(index).form() == table.form && own(index).paging().pages() <= table.slots))
        return;
    if (has_other_uses(table)) {
        state.other = own(index).copied(table.form);
    } else {
        own(index) = own(index).copied(table.form);
    }
}

void Lookups::prepare_accum(uint32_t index) {
    const codegen::Table& table = job_.tables[index];
    State& state = states_[index];
    const Paging& paging = own(index).paging();
    state = {};
    if (has_other_uses(table)) state.other.emplace(context_, paging, table.form, Pages::Contents::any);
    const int64_t copies =
        Replicas::worthwhile(context_, job_, index, paging, static_cast<int64_t>(cell_count(call_.shape)));
    if (copies > 1) state.replicas.emplace(context_, job_, index, paging, copies);
}

void Lookups::prepare() {
    uint64_t slots = 0;
    for (uint32_t index = 0; index < states_.size(); ++index) {
        const codegen::Table& table = job_.tables[index];
        table.accum ? prepare_accum(index) : prepare_table(index);
        if (table.accum && table.paged) slots += table.slots;
    }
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

int64_t Lookups::begin(const PassState& pass) {
    int64_t repeats = 1;
    for (const uint32_t index : pass.outline.tables) {
        const codegen::Table& table = job_.tables[index];
        State& state = states_[index];
        if (state.other && (std::exchange(state.stale, false) || table.accum))
            state.other->assign(own(index));
        if (state.replicas) state.replicas->reset();
        repeats = std::max(repeats, ceil_div(bound(index).paging().pages(), table.slots));
    }
    return repeats;
}

void Lookups::bind(const PassState& pass, int64_t repeat, std::vector<gpu::Window>& windows,
                   std::vector<uint32_t>& words) const {
    const uint64_t per_buffer = context_.limits().max_buffer_size / unused_slot_bytes;
    uint64_t unused = 0;
    for (const uint32_t index : pass.outline.tables) {
        const codegen::Table& table = job_.tables[index];
        const std::optional<Replicas>& replicas = states_[index].replicas;
        const Pages& pages = bound(index);
        codegen::TableFrame frame = frame_of(call_.arrays[table.array].shape(), pages.paging());
        if (table.accum) frame.first_page = static_cast<uint32_t>(repeat * table.slots);
        if (replicas) frame.replicas = static_cast<uint32_t>(replicas->count());
        std::memcpy(&words[table.first_word], &frame, sizeof frame);
        for (int64_t page = frame.first_page; page < int64_t{frame.first_page} + table.slots; ++page) {
            if (page < pages.paging().pages() || !table.accum || !table.paged) {
                windows.push_back(replicas ? replicas->window()
                                           : pages.window(page < pages.paging().pages() ? page : 0));
            } else {
                windows.push_back(
                    {unused_[unused / per_buffer].get(), unused % per_buffer * unused_slot_bytes, 4});
                ++unused;
            }
        }
    }
}

void Lookups::end(const PassState& pass) {
    for (const uint32_t index : pass.outline.tables) {
        if (!job_.tables[index].accum) continue;
        State& state = states_[index];
        if (state.replicas) state.replicas->fold_into(bound(index));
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
