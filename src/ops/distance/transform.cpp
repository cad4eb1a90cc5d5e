#include "ops/distance/transform.hpp"

#include <algorithm>

#include "layout/rounding.hpp"
#include "ops/distance/marks.hpp"
#include "runtime/array_state.hpp"

namespace widegrid::ops::distance {
namespace {

// Of the time that a transform takes.
constexpr double marks_share = 0.125;
constexpr int64_t aligned_cells = 64;
// Indices are paged unlike the distances, so some parts of them are copied. Large copies would not be reused.
constexpr int64_t most_indexed_cells = int64_t{1} << 25;

int64_t part_cells(const Operation& operation, const Problem& problem) {
    // Heights, ways, marks, distances and indices, with room for the copies in transit.
    const int64_t cells = operation.block_cells(
        problem.cell_bytes(), (2 * problem.cell_bytes()) + mark_bytes + (4 * problem.indices));
    return problem.indices > 0 ? std::min(cells, most_indexed_cells) : cells;
}

class Transform {
public:
    Transform(Operation& operation, const Problem& problem, Array marks, Array distances,
              std::optional<Array> indices)
        : operation_(&operation),
          problem_(problem),
          marks_(std::move(marks)),
          distances_(std::move(distances)),
          indices_(std::move(indices)),
          cells_(part_cells(operation, problem)),
          layer_cells_(std::min(cells_, operation.block_cells(mark_bytes, 4 * mark_bytes))) {}

    void run() {
        const Extent& grid = problem_.grid;
        const auto marks_in = [&](const Region& region) {
            return load(marks_, marks_of(region, problem_.mask_axis));
        };
        LinePass last(*operation_, problem_, problem_.last_axis, layer_cells_);
        if (grid[problem_.middle_axis] == 1) {
            for_each_lines(last, [&](const Region& to) { finish(last, to, marks_in); });
            return;
        }

        LinePass middle(*operation_, problem_, problem_.middle_axis, layer_cells_);
        if (grid[problem_.middle_axis] * grid[problem_.last_axis] <= layer_cells_) {
            // Ways stay in a block, turned so that the middle pass stores and the last loads side by side.
            Extent whole = grid;
            whole[problem_.mask_axis] = 1;
            Strided ways;
            for_each_part(whole, [&](const Region& part) {
                reserve(operation_->context(), ways.block, problem_.way_type(), volume(part.size()));
                ways.strides =
                    strides_of(part.size(), {problem_.mask_axis, problem_.last_axis, problem_.middle_axis});
                middle.run(part, marks_in(part), part, ways);
                advance(part);
                finish(last, part, [&](const Region&) { return ways; });
            });
            return;
        }

        const Array ways = operation_->allocate(last_axes(grid, 3), problem_.way_type(), Storage::buffer);
        for_each_lines(middle, [&](const Region& to) {
            const Strided target{open(ways, to), strides_of(to.size())};
            for_each_source(middle, to,
                            [&](const Region& from) { middle.run(from, marks_in(from), to, target); });
            write(ways, to, target.block);
            advance(to);
        });
        for_each_lines(last, [&](const Region& to) {
            finish(last, to, [&](const Region& from) { return load(ways, from); });
        });
    }

private:
    static Strided load(const Array& array, const Region& region) {
        return {read(array, region), strides_of(region.size())};
    }

    // The largest block within `size` that has the extents of `least` where they are above one.
    [[nodiscard]] Extent grown(const Extent& least, const Extent& size) const {
        Extent block = least;
        for (size_t axis = 3; axis-- > 0;) {
            if (least[axis] > 1) continue;
            const int64_t depth = block[problem_.mask_axis];
            const int64_t layer = volume(block) / depth * std::min<int64_t>(depth, 2);
            block[axis] = std::min(size[axis], cells_ / volume(block));
            // Marks are wider than the rest, which matters where a block has few cells for each.
            if (axis != problem_.mask_axis) {
                block[axis] = std::min(block[axis], layer_cells_ / layer);
            } else if (block[axis] < 4 && 2 * layer > layer_cells_) {
                block[axis] = 1;
            }
            if (block[axis] == size[axis]) continue;
            // Parts that start where a binding can are not copied.
            if (block[axis] > aligned_cells) block[axis] = round_down(block[axis], aligned_cells);
            break;
        }
        return block;
    }

    // Parts end where the pages of the distances do, if that is possible, which spares copies.
    template <class Visit>
    void for_each_part(const Extent& least, const Visit& visit) const {
        const runtime::ArrayState& state = distances_.state();
        Extent page = state.store ? problem_.grid : state.pages.paging().core;
        for (size_t axis = 0; axis < 3; ++axis) {
            if (least[axis] > 1) page[axis] = problem_.grid[axis];
        }
        for_each_block({.high = problem_.grid}, page, [&](const Region& region) {
            for_each_block(region, grown(least, region.size()), visit);
        });
    }

    template <class Visit>
    void for_each_lines(const LinePass& pass, const Visit& visit) const {
        Extent least{1, 1, 1};
        least[pass.axis()] = pass.segment();
        for_each_part(least, visit);
    }

    template <class Visit>
    void for_each_source(const LinePass& pass, Region lines, const Visit& visit) const {
        Extent segment = lines.size();
        segment[pass.axis()] = pass.segment();
        lines.low[pass.axis()] = 0;
        lines.high[pass.axis()] = problem_.grid[pass.axis()];
        for_each_block(lines, segment, visit);
    }

    template <class Source>
    void finish(LinePass& pass, const Region& to, const Source& source) {
        // Changing a block that was read is safe here, since only the region's own cells are stored to.
        const Strided target{problem_.negative ? read(distances_, to) : open(distances_, to),
                             strides_of(to.size())};
        std::vector<Region> components;
        std::vector<Block> indices;
        for (int64_t component = problem_.indices; indices_ && component-- > 0;) {
            components.push_back(to.shifted({component * problem_.grid[0], 0, 0}));
            indices.push_back(open(*indices_, components.back()));
        }
        for_each_source(pass, to,
                        [&](const Region& from) { pass.run(from, source(from), to, target, indices); });
        write(distances_, to, target.block);
        for (size_t i = 0; indices_ && i < indices.size(); ++i) write(*indices_, components[i], indices[i]);
        advance(to);
    }

    void advance(const Region& done) const {
        const double passes = problem_.grid[problem_.middle_axis] == 1 ? 1 : 2;
        operation_->advance(static_cast<double>(volume(done.size())) * (1 - marks_share) / passes);
    }

    Operation* operation_;
    Problem problem_;
    Array marks_;
    Array distances_;
    std::optional<Array> indices_;
    int64_t cells_;
    int64_t layer_cells_;  ///< The most cells of a block at one position of the mask axis.
};

}  // namespace

void transform(Operation& operation, const Problem& problem, const Array& mask, bool inverted,
               const Array& distances, const std::optional<Array>& indices) {
    Array marks = mark_sites(operation, mask, problem.mask_axis, inverted);
    operation.advance(static_cast<double>(mask.size()) * marks_share);
    Transform(operation, problem, std::move(marks), distances, indices).run();
}

}  // namespace widegrid::ops::distance
