#include "layout/paging.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "layout/rounding.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

constexpr int64_t capacity_step = 16;
// Shaders count a page's bytes in u32 and its coordinates in i32, with room to spare for halos.
constexpr uint64_t addressable_bytes = uint64_t{1} << 31;
constexpr int64_t addressable_side = int64_t{1} << 29;
// Drivers refuse allocations long before maxBufferSize does, so small pages share buffers only up to here.
constexpr uint64_t shared_buffer_bytes = uint64_t{1} << 30;

std::pair<std::string_view, uint64_t> binding_limit(const Limits& limits) {
    if (limits.max_buffer_size < limits.max_storage_buffer_binding_size) {
        return {"maxBufferSize", limits.max_buffer_size};
    }
    return {"maxStorageBufferBindingSize", limits.max_storage_buffer_binding_size};
}

int64_t max_page_cells(const PagingNeeds& needs, const Limits& limits) {
    return round_down(static_cast<int64_t>(max_page_bytes(limits)) / needs.cell_bytes, capacity_step);
}

// Rows start on a cache line where that wastes at most an eighth.
int64_t row_alignment(int64_t length, int64_t least) {
    int64_t alignment = 32;
    while (alignment > least && round_up(length, alignment) - length > length / 8) alignment /= 2;
    return std::max(alignment, least);
}

// How one axis is cut.
struct Cut {
    int64_t core = 0;
    int64_t margin = 0;
    int64_t room = 0;
    int64_t count = 1;
};

// The least room for a page of a cut axis. Pages far smaller than their halo would each need hundreds of
// copies.
int64_t least_room(int64_t halo, int64_t alignment) {
    return (2 * round_up(halo, alignment)) + round_up(std::max<int64_t>(halo / 4, 1), alignment);
}

// The evenest cut whose pages take at most `room` cells of the axis.
std::optional<Cut> cut_axis(int64_t length, int64_t room, int64_t halo, int64_t alignment) {
    room = std::min(room, addressable_side);
    if (round_up(length, alignment) <= room) return Cut{length, 0, round_up(length, alignment), 1};
    const int64_t margin = round_up(halo, alignment);
    const int64_t most = round_down(room - (2 * margin), alignment);
    if (room < least_room(halo, alignment)) return std::nullopt;
    const int64_t core = round_up(ceil_div(length, ceil_div(length, most)), alignment);
    return Cut{core, margin, core + (2 * margin), ceil_div(length, core)};
}

// The ways to cut an axis: from as few pages as `room` allows, in steps, down to the smallest pages.
std::vector<Cut> cuts_of(int64_t length, int64_t room, int64_t halo, int64_t alignment, bool is_x) {
    std::vector<Cut> cuts;
    while (room > 0) {
        const int64_t preferred = !is_x            ? 1
                                  : length <= room ? row_alignment(length, alignment)
                                  : room >= 256    ? std::max<int64_t>(alignment, 32)
                                                   : alignment;
        auto cut = cut_axis(length, room, halo, preferred);
        if (is_x && (!cut || cut->count > 1)) {
            // A tighter alignment is better than a cut.
            const auto tight = cut_axis(length, room, halo, alignment);
            if (!cut || (tight && tight->count == 1)) cut = tight;
        }
        if (!cut) break;
        cuts.push_back(*cut);
        const int64_t least = least_room(halo, alignment);
        room = cut->room <= least ? 0 : std::max(least, cut->room * 3 / 4);
    }
    return cuts;
}

[[noreturn]] void refuse(const Extent& grid, const PagingNeeds& needs, const Limits& limits) {
    double cells = 1;
    for (size_t axis = 0; axis < 3; ++axis) {
        const int64_t step = axis == x_axis ? needs.alignment : 1;
        cells *=
            static_cast<double>(std::min(round_up(grid[axis], step), least_room(needs.halo[axis], step)));
    }
    const auto capacity = round_up(static_cast<int64_t>(std::min(cells, 0x1p44)), capacity_step);
    const auto bytes = round_up(static_cast<uint64_t>(capacity * needs.cell_bytes),
                                limits.min_storage_buffer_offset_alignment);
    const auto [name, value] = binding_limit(limits);
    throw InputError(fmt::format("{}={} is too small for a cell of {} bytes{}: the minimum is {}", name,
                                 value, needs.cell_bytes, needs.halo == Extent{} ? "" : " and its reach",
                                 bytes));
}

}  // namespace

Extent Paging::counts() const {
    return {ceil_div(grid[0], core[0]), ceil_div(grid[1], core[1]), ceil_div(grid[2], core[2])};
}

Region Paging::owned(int64_t page) const {
    const Extent count = counts();
    const Extent low{page / (count[1] * count[2]) * core[0], page / count[2] % count[1] * core[1],
                     page % count[2] * core[2]};
    return intersect({low, low + core}, {.high = grid});
}

int64_t Paging::capacity() const {
    return round_up(volume(room()), capacity_step);
}

void PagingNeeds::add(const PagingNeeds& other) {
    cell_bytes = std::max(cell_bytes, other.cell_bytes);
    halo = widest(halo, other.halo);
    alignment = std::max(alignment, other.alignment);
}

uint64_t max_page_bytes(const Limits& limits) {
    return round_down(std::min(binding_limit(limits).second, addressable_bytes),
                      limits.min_storage_buffer_offset_alignment);
}

bool satisfies(const Paging& paging, const PagingNeeds& needs, const Limits& limits) {
    for (size_t axis = 0; axis < 3; ++axis) {
        if (paging.is_cut(axis) && paging.margin[axis] < needs.halo[axis]) return false;
    }
    const int64_t starts =
        paging.pitch | (paging.is_cut(x_axis) ? paging.core[x_axis] | paging.margin[x_axis] : 0);
    return starts % needs.alignment == 0 && paging.capacity() <= max_page_cells(needs, limits);
}

std::optional<Paging> try_paging(const Extent& grid, const PagingNeeds& needs, const Limits& limits) {
    if (volume(grid) == 0) return Paging{};
    const int64_t cells = max_page_cells(needs, limits);
    std::optional<Paging> best;
    double least = 0;
    for (const Cut& x : cuts_of(grid[2], cells, needs.halo[2], needs.alignment, true)) {
        for (const Cut& y : cuts_of(grid[1], cells / x.room, needs.halo[1], 1, false)) {
            const auto z = cut_axis(grid[0], cells / x.room / y.room, needs.halo[0], 1);
            if (!z) continue;
            const Paging paging{grid, {z->core, y.core, x.core}, {z->margin, y.margin, x.margin}, x.room};
            if (paging.pages() == 1) return paging;
            // Each page costs dispatches, and a cut of an inner axis makes halos and transfers strided.
            const double strided = (x.count > 1 && grid[0] * grid[1] > 1 ? 1.25 : 1.0) *
                                   (y.count > 1 && grid[0] > 1 ? 1.1 : 1.0);
            const double cost = static_cast<double>(paging.pages()) * strided *
                                (static_cast<double>(paging.capacity()) + (0.1 * static_cast<double>(cells)));
            if (!best || cost < least) {
                best = paging;
                least = cost;
            }
        }
    }
    return best;
}

Paging choose_paging(const Extent& grid, const PagingNeeds& needs, const Limits& limits) {
    const std::optional<Paging> paging = try_paging(grid, needs, limits);
    if (!paging) refuse(grid, needs, limits);
    return *paging;
}

Packing pack_pages(const Paging& paging, uint64_t cell_bytes, const Limits& limits) {
    const uint64_t page_bytes = round_up(static_cast<uint64_t>(paging.capacity()) * cell_bytes,
                                         limits.min_storage_buffer_offset_alignment);
    return {page_bytes,
            std::max<uint64_t>(1, std::min(limits.max_buffer_size, shared_buffer_bytes) / page_bytes)};
}

Plan describe(const Shape& shape, const Type& type, const Paging& paging, const Limits& limits) {
    Plan plan{
        .shape = shape, .type = type, .page_shape = shape, .pages = static_cast<uint64_t>(paging.pages())};
    if (plan.pages == 0) return plan;
    const Packing packing = pack_pages(paging, type.size(), limits);
    if (plan.pages > (uint64_t{1} << 62) / packing.page_bytes) {
        throw InputError(fmt::format("an array of {} {} is past the limit of 2^62 bytes", format_shape(shape),
                                     to_string(type)));
    }
    plan.page_shape.assign(paging.core.end() - std::min<ptrdiff_t>(std::ssize(shape), 3), paging.core.end());
    plan.allocations = ceil_div(plan.pages, packing.per_buffer);
    plan.page_bytes = packing.page_bytes;
    plan.device_bytes = plan.pages * packing.page_bytes;
    if (plan.pages > 1) std::tie(plan.limit, plan.limit_value) = binding_limit(limits);
    return plan;
}

Plan plan(const Shape& shape, const Type& type, const Limits& limits, Storage /*storage*/) {
    return describe(shape, type, choose_paging(fold(shape), {.cell_bytes = type.size()}, limits), limits);
}

}  // namespace widegrid
