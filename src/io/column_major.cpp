#include "io/column_major.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "layout/rounding.hpp"

namespace widegrid::io {
namespace {

Shape tile_shape(const Shape& shape, uint64_t max_cells, size_t whole_axes) {
    constexpr uint64_t row_cells = 256;
    Shape tile(shape.size(), 1);
    uint64_t room = std::min(row_cells, max_cells);
    for (size_t axis = shape.size(); axis-- > 0; room /= tile[axis]) {
        const bool whole = axis + whole_axes >= shape.size();
        tile[axis] = whole ? shape[axis] : std::clamp<uint64_t>(room, 1, shape[axis]);
    }
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        tile[axis] = std::clamp(max_cells / (cell_count(tile) / tile[axis]), tile[axis], shape[axis]);
    }
    return tile;
}

struct Axis {
    size_t count;
    size_t from_stride;
    size_t to_stride;
};

// A Size of 0 stands for `cell_bytes`.
template <size_t Size>
void copy_cells(std::span<const Axis> axes, size_t cell_bytes, const std::byte* from, std::byte* to) {
    const Axis axis = axes.front();
    for (size_t i = 0; i < axis.count; ++i, from += axis.from_stride, to += axis.to_stride) {
        if (axes.size() > 1) {
            copy_cells<Size>(axes.subspan(1), cell_bytes, from, to);
        } else {
            std::memcpy(to, from, Size == 0 ? cell_bytes : Size);
        }
    }
}

auto copier(size_t cell_bytes) {
    switch (cell_bytes) {
        case 1: return &copy_cells<1>;
        case 2: return &copy_cells<2>;
        case 4: return &copy_cells<4>;
        case 8: return &copy_cells<8>;
        default: return &copy_cells<0>;
    }
}

// Halves the longest axis until a block fits the cache.
void copy_blocks(std::vector<Axis> axes, size_t cell_bytes, const std::byte* from, std::byte* to) {
    constexpr size_t block_cells = 4096;
    while (true) {
        size_t cells = 1;
        for (const Axis& axis : axes) cells *= axis.count;
        if (cells <= block_cells) break;
        Axis& longest = *std::ranges::max_element(axes, {}, &Axis::count);
        const size_t count = longest.count;
        longest.count = count / 2;
        copy_blocks(axes, cell_bytes, from, to);
        from += longest.count * longest.from_stride;
        to += longest.count * longest.to_stride;
        longest.count = count - longest.count;
    }
    std::ranges::sort(axes, {}, &Axis::count);
    copier(cell_bytes)(axes, cell_bytes, from, to);
}

}  // namespace

Box reversed(Box box) {
    std::ranges::reverse(box.start);
    std::ranges::reverse(box.shape);
    return box;
}

void for_each_tile(const Shape& shape, uint64_t max_cells, size_t whole_axes,
                   const std::function<void(const Box&)>& visit) {
    if (cell_count(shape) == 0) return;
    const Shape tile = tile_shape(shape, max_cells, whole_axes);
    Shape tiles;
    for (size_t axis = shape.size(); axis-- > 0;) tiles.push_back(ceil_div(shape[axis], tile[axis]));
    for_each_slab(tiles, 1, [&](const Box& which) {
        Box box = reversed(which);
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            box.start[axis] *= tile[axis];
            box.shape[axis] = std::min(tile[axis], shape[axis] - box.start[axis]);
        }
        visit(box);
    });
}

void to_row_major(const Shape& shape, size_t cell_bytes, std::span<const std::byte> from,
                  std::span<std::byte> to) {
    if (from.empty()) return;
    std::vector<Axis> axes{{1, 0, 0}};
    size_t before = cell_bytes;
    for (const uint64_t length : shape) {
        const auto count = static_cast<size_t>(length);
        axes.push_back({count, before, from.size() / before / count * cell_bytes});
        before *= count;
    }
    copy_blocks(std::move(axes), cell_bytes, from.data(), to.data());
}

}  // namespace widegrid::io
