#include "layout/paging.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <vector>

#include "layout/rounding.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

constexpr int64_t capacity_step = 16;
// Shaders count a page's bytes in u32.
constexpr uint64_t addressable_bytes = uint64_t{1} << 31;
// Drivers refuse allocations long before maxBufferSize does, so small pages share buffers only up to here.
constexpr uint64_t shared_buffer_bytes = uint64_t{1} << 30;

std::pair<std::string_view, uint64_t> buffer_limit(const Limits& limits) {
    if (limits.max_buffer_size < limits.max_storage_buffer_binding_size) {
        return {"maxBufferSize", limits.max_buffer_size};
    }
    return {"maxStorageBufferBindingSize", limits.max_storage_buffer_binding_size};
}

int64_t max_page_cells(const PagingNeeds& needs, const Limits& limits) {
    auto cells = static_cast<int64_t>(addressable_bytes) / std::max<int64_t>(needs.texture_bytes, 1);
    if (needs.cell_bytes > 0)
        cells = std::min(cells, static_cast<int64_t>(max_page_bytes(limits)) / needs.cell_bytes);
    if (needs.folded_texels > 0) {
        cells = std::min(cells, static_cast<int64_t>(static_cast<double>(volume(fold_size(limits))) /
                                                     needs.folded_texels));
    }
    return round_down(cells, capacity_step);
}

Extent max_room(const PagingNeeds& needs, const Limits& limits) {
    if (needs.image_texels == 0) return {max_page_side, max_page_side, max_page_side};
    const auto side = static_cast<int64_t>(limits.max_texture_dimension_2d);
    return {static_cast<int64_t>(limits.max_texture_array_layers), side,
            static_cast<int64_t>(static_cast<double>(side) / needs.image_texels)};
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

// Sets one group of limits: 0 for buffers' sizes, 1 for textures' sides, 2 for their layers.
Limits with_limit(Limits limits, int group, uint64_t value) {
    if (group == 0) limits.max_storage_buffer_binding_size = limits.max_buffer_size = value;
    if (group == 1) limits.max_texture_dimension_2d = value;
    if (group == 2) limits.max_texture_array_layers = value;
    return limits;
}

std::pair<std::string_view, uint64_t> limit_of(const Limits& limits, int group) {
    if (group == 1) return {"maxTextureDimension2D", limits.max_texture_dimension_2d};
    if (group == 2) return {"maxTextureArrayLayers", limits.max_texture_array_layers};
    return buffer_limit(limits);
}

[[noreturn]] void refuse(const Extent& grid, const PagingNeeds& needs, const Limits& limits) {
    const std::string what =
        fmt::format("a cell of {} bytes{}", std::max(needs.cell_bytes, needs.texture_bytes),
                    needs.halo == Extent{} ? "" : " and its reach");
    // Lifts one limit after another. The one that makes the difference is named.
    Limits lifted = limits;
    for (int group = 0; group < 3; ++group) {
        const auto [name, value] = limit_of(limits, group);
        uint64_t enough = group == 0 ? addressable_bytes : max_page_side;
        lifted = with_limit(lifted, group, enough);
        if (!try_paging(grid, needs, lifted)) continue;
        for (uint64_t too_small = value; too_small + 1 < enough;) {
            const uint64_t middle = std::midpoint(too_small, enough);
            (try_paging(grid, needs, with_limit(lifted, group, middle)) ? enough : too_small) = middle;
        }
        throw InputError(
            fmt::format("{}={} is too small for {}: the minimum is {}", name, value, what, enough));
    }
    throw InputError(
        fmt::format("{} do not fit the largest page, of {}", what, format_bytes(addressable_bytes)));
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
    texture_bytes = std::max(texture_bytes, other.texture_bytes);
    image_texels = std::max(image_texels, other.image_texels);
    folded_texels = std::max(folded_texels, other.folded_texels);
}

uint64_t max_page_bytes(const Limits& limits) {
    return round_down(std::min(buffer_limit(limits).second, addressable_bytes),
                      limits.min_storage_buffer_offset_alignment);
}

bool satisfies(const Paging& paging, const PagingNeeds& needs, const Limits& limits) {
    for (size_t axis = 0; axis < 3; ++axis) {
        if (paging.is_cut(axis) && paging.margin[axis] < needs.halo[axis]) return false;
    }
    const int64_t starts =
        paging.pitch | (paging.is_cut(x_axis) ? paging.core[x_axis] | paging.margin[x_axis] : 0);
    return starts % needs.alignment == 0 && paging.capacity() <= max_page_cells(needs, limits) &&
           widest(paging.room(), max_room(needs, limits)) == max_room(needs, limits);
}

std::optional<Paging> try_paging(const Extent& grid, const PagingNeeds& needs, const Limits& limits) {
    if (volume(grid) == 0) return Paging{};
    const int64_t cells = max_page_cells(needs, limits);
    const Extent most = max_room(needs, limits);
    std::optional<Paging> best;
    double least = 0;
    for (const Cut& x : cuts_of(grid[2], std::min(cells, most[2]), needs.halo[2], needs.alignment, true)) {
        for (const Cut& y : cuts_of(grid[1], std::min(cells / x.room, most[1]), needs.halo[1], 1, false)) {
            const auto z = cut_axis(grid[0], std::min(cells / x.room / y.room, most[0]), needs.halo[0], 1);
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

Extent fold_size(const Limits& limits) {
    const auto side =
        static_cast<int64_t>(std::bit_floor(std::min<uint64_t>(limits.max_texture_dimension_2d, 16384)));
    const auto layers = static_cast<int64_t>(std::min<uint64_t>(limits.max_texture_array_layers, 2048));
    // A last layer that is nearly empty takes its full size, so layers are as small as the largest page
    // allows.
    const auto rows = ceil_div(static_cast<int64_t>(addressable_bytes / 4), layers * side);
    return {layers, std::min(side, static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(rows)))), side};
}

std::pair<std::string_view, uint64_t> binding_limit(const Extent& grid, const PagingNeeds& needs,
                                                    const Limits& limits) {
    constexpr std::pair<std::string_view, uint64_t> own{"page size", addressable_bytes};
    if (needs.texture_bytes == 0) {
        if (std::ranges::max(grid) > max_page_side && max_page_cells(needs, limits) > max_page_side)
            return {"page side", max_page_side};
        return buffer_limit(limits).second > addressable_bytes ? own : buffer_limit(limits);
    }
    const Extent most = max_room(needs, limits);
    if (grid[1] > most[1] || round_up(grid[2], needs.alignment) > most[2]) return limit_of(limits, 1);
    const bool large = volume(grid) > static_cast<int64_t>(addressable_bytes) / needs.texture_bytes;
    return large && grid[0] <= most[0] ? own : limit_of(limits, 2);
}

}  // namespace widegrid
