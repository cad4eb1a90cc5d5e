#include "ops/rearrange/strided.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <optional>

#include "ops/rearrange/boxes.hpp"
#include "ops/rearrange/paged_copy.hpp"

namespace widegrid::ops {
namespace {

constexpr int64_t most_tile_bytes = int64_t{128} << 20;
// Skipping less than this costs more, in transfers, than it saves.
constexpr int64_t least_gap_bytes = int64_t{256} << 10;

// The cells from one position of `axis` to the next.
int64_t cells_after(const Shape& shape, size_t axis) {
    int64_t cells = 1;
    while (++axis < shape.size()) cells *= static_cast<int64_t>(shape[axis]);
    return cells;
}

// Cuts a copy so that the bounds of each staged side fit a block.
class Tiler {
public:
    /// A side that is not staged has no array.
    Tiler(const Operation& operation, const Type& type, std::array<const Array*, 2> staged)
        : staged_(staged),
          cell_bytes_(type.size()),
          most_cells_(
              std::min(operation.block_cells(cell_bytes_, 3 * cell_bytes_), most_tile_bytes / cell_bytes_)) {}

    std::optional<Cut> operator()(const Pair& pair) const {
        bool fits = true;
        for (size_t side = 0; side < 2; ++side) {
            if (staged_[side] == nullptr) continue;
            const Shape bounds = pair[side].bounds().shape;
            fits = fits && std::cmp_less_equal(cell_count(bounds), most_cells_);
            for (size_t i = 0; i < pair[side].walks.size(); ++i) {
                const Walk& walk = pair[side].walks[i];
                if (walk.count == 1 || walk.step == 0) continue;
                const int64_t gap = (std::abs(walk.step) - 1) * cells_after(bounds, walk.axis);
                if (gap > least_gap_bytes / cell_bytes_) return Cut{i, walk.count / 2};
            }
        }
        if (fits) return {};
        size_t longest = 0;
        for (size_t i = 1; i < pair[0].walks.size(); ++i) {
            if (span_of(pair, i) > span_of(pair, longest)) longest = i;
        }
        return Cut{longest, pair[0].walks[longest].count / 2};
    }

private:
    // How far a walk reaches in the staged array where it reaches least. Halving the farthest keeps rows
    // long.
    [[nodiscard]] int64_t span_of(const Pair& pair, size_t i) const {
        int64_t least = 0;
        for (size_t side = 0; side < 2; ++side) {
            const Walk& walk = pair[side].walks[i];
            if (staged_[side] == nullptr || walk.step == 0) continue;
            const int64_t span =
                (walk.count - 1) * std::abs(walk.step) * cells_after(staged_[side]->shape(), walk.axis);
            least = least == 0 ? span : std::min(least, span);
        }
        return least;
    }

    std::array<const Array*, 2> staged_;
    int64_t cell_bytes_;
    int64_t most_cells_;
};

const Array* if_staged(const Array& array) {
    return has_plain_pages(array) ? nullptr : &array;
}

void copy_tile(Operation& operation, const Place& source, const Array& target, const Pair& pair) {
    if (has_plain_pages(target)) {
        copy_between(operation, source, Place::of(target), pair);
        return;
    }
    const Box box = pair[1].bounds();
    const uint64_t cells = cell_count(box.shape);
    const Block block = cells == cell_count(pair[1].shape())
                            ? Block::make(operation.context(), target.type(), static_cast<int64_t>(cells))
                            : read_box(target, box);
    copy_between(operation, source, Place::of(block, box), pair);
    write_box(target, box, block);
}

}  // namespace

void copy_selection(Operation& operation, const Array& source, const Selection& from, const Array& target,
                    const Selection& to) {
    if (cell_count(to.shape()) == 0) return;
    const Tiler tiler(operation, target.type(), {if_staged(source), if_staged(target)});
    for_each_piece({from, to}, tiler, [&](const Pair& tile) {
        const Box box = tile[0].bounds();
        copy_tile(operation,
                  has_plain_pages(source) ? Place::of(source) : Place::of(read_box(source, box), box), target,
                  tile);
    });
}

void fill_selection(Operation& operation, std::span<const std::byte> cell, const Array& target,
                    const Selection& to) {
    if (cell_count(to.shape()) == 0) return;
    const Tiler tiler(operation, target.type(), {nullptr, if_staged(target)});
    const Place source = Place::repeating(operation.context(), target.type(), cell);
    for_each_piece({repeated({}, to.shape()), to}, tiler,
                   [&](const Pair& tile) { copy_tile(operation, source, target, tile); });
}

}  // namespace widegrid::ops
