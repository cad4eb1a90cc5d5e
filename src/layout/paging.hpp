// How a grid is cut into pages.
//
// Each page owns one box of a regular cut. Along an axis that is cut, it may store a margin on both sides,
// which a run fills with a halo. A paging counts cells, not bytes, so arrays of different types can share
// one.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "layout/region.hpp"
#include "widegrid/limits.hpp"

namespace widegrid {

/// Shaders count a page's coordinates in i32, with room to spare for halos.
inline constexpr int64_t max_page_side = int64_t{1} << 29;

struct Paging {
    Extent grid{};
    Extent core{1, 1, 1};  ///< What a page owns; the last of each axis may own less.
    Extent margin{};
    int64_t pitch = 1;  ///< Cells from one stored row to the next.

    [[nodiscard]] Extent counts() const;
    [[nodiscard]] int64_t pages() const { return volume(counts()); }
    [[nodiscard]] bool is_cut(size_t axis) const { return core[axis] < grid[axis]; }
    [[nodiscard]] Region owned(int64_t page) const;
    [[nodiscard]] Region stored(int64_t page) const { return owned(page).grown(margin); }
    /// The room in every page: slices, rows and pitch.
    [[nodiscard]] Extent room() const {
        return {core[0] + (2 * margin[0]), core[1] + (2 * margin[1]), pitch};
    }
    /// The cells in each plane of a page. A multiple of 16, so that every plane starts on 16 bytes.
    [[nodiscard]] int64_t capacity() const;

    /// Calls `visit(page, part)` for each page that owns a part of `region`.
    template <class Visit>
    void for_each_page(const Region& region, const Visit& visit) const {
        if (region.empty()) return;
        const Extent count = counts();
        Region range;
        for (size_t axis = 0; axis < 3; ++axis) {
            range.low[axis] = region.low[axis] / core[axis];
            range.high[axis] = ((region.high[axis] - 1) / core[axis]) + 1;
        }
        for_each_block(range, {1, 1, 1}, [&](const Region& at) {
            const int64_t page = (((at.low[0] * count[1]) + at.low[1]) * count[2]) + at.low[2];
            visit(page, intersect(region, owned(page)));
        });
    }

    bool operator==(const Paging&) const = default;
};

/// What a paging must allow.
struct PagingNeeds {
    int64_t cell_bytes = 0;  ///< The most that one buffer binding holds for each cell.
    Extent halo{};
    int64_t alignment = 1;  ///< Rows and cuts along the last axis start at multiples of this power of two.

    int64_t texture_bytes = 0;  ///< The most that one texture holds for each cell.
    double image_texels = 0;    ///< The most texels for each cell in a texture that keeps the rows.
    double folded_texels = 0;   ///< The same in one that does not.

    void add(const PagingNeeds& other);
};

bool satisfies(const Paging& paging, const PagingNeeds& needs, const Limits& limits);

/// The paging that stores the least, preferring few pages and contiguous ones, if a page can hold a cell and
/// its halo.
std::optional<Paging> try_paging(const Extent& grid, const PagingNeeds& needs, const Limits& limits);
/// The same, or an InputError that names the least limit that would do.
Paging choose_paging(const Extent& grid, const PagingNeeds& needs, const Limits& limits);

/// How pages lie in buffers: `per_buffer` windows of `page_bytes` each.
struct Packing {
    uint64_t page_bytes = 0;
    uint64_t per_buffer = 1;
};

Packing pack_pages(const Paging& paging, uint64_t cell_bytes, const Limits& limits);

/// The largest storage binding that widegrid uses.
uint64_t max_page_bytes(const Limits& limits);

/// The most layers of a folded texture, and the rows and texels of a full layer. The last two are powers of
/// two.
Extent fold_size(const Limits& limits);

/// The name and value of the limit that keeps a grid from being one page. Widegrid's own are "page size" and
/// "page side".
std::pair<std::string_view, uint64_t> binding_limit(const Extent& grid, const PagingNeeds& needs,
                                                    const Limits& limits);

}  // namespace widegrid
