#include "ops/rearrange/paged_copy.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "layout/rounding.hpp"
#include "ops/rearrange/lattice.hpp"
#include "runtime/array_state.hpp"

namespace widegrid::ops {
namespace {

using runtime::View;

// A selection in the grid of a place. Its walks are along the grid's axes, so several may share the first.
struct Folded {
    Extent start{};
    std::vector<Walk> walks;

    Folded(const Place& place, const Selection& selection) : walks(selection.walks) {
        const size_t rank = place.box.shape.size();
        std::vector<Walk> axes(rank);
        Extent steps{1, 1, 1};
        for (size_t axis = rank; axis-- > 0;) {
            const size_t own = x_axis - std::min(rank - 1 - axis, x_axis);
            axes[axis] = {.axis = own, .step = steps[own]};
            start[own] += (selection.start[axis] - static_cast<int64_t>(place.box.start[axis])) * steps[own];
            steps[own] *= static_cast<int64_t>(place.box.shape[axis]);
        }
        for (Walk& walk : walks) {
            walk = walk.count == 1 || walk.step == 0
                       ? Walk{walk.count}
                       : Walk{walk.count, axes[walk.axis].axis, walk.step * axes[walk.axis].step};
        }
    }
};

std::optional<Cut> cut_at_page(const Place& place, const Selection& selection) {
    const Folded folded(place, selection);
    for (size_t axis = 0; axis < 3; ++axis) {
        int64_t low = folded.start[axis];
        int64_t high = low;
        Cut cut;
        int64_t step = 0;
        for (size_t i = 0; i < folded.walks.size(); ++i) {
            const Walk& walk = folded.walks[i];
            if (walk.axis != axis) continue;
            (walk.step < 0 ? low : high) += (walk.count - 1) * walk.step;
            if (std::abs(walk.step) <= std::abs(step)) continue;
            step = walk.step;
            cut = {i, walk.count};
        }
        const int64_t end = round_up(low + 1, place.paging.core[axis]);
        if (high < end) continue;
        // The positions of the longest stride that reach past the lowest page.
        const int64_t past = std::min(((high - end) / std::abs(step)) + 1, cut.count - 1);
        return Cut{cut.walk, step < 0 ? past : cut.count - past};
    }
    return {};
}

View page_at(const Place& place, const Extent& at) {
    View view;
    place.paging.for_each_page({at, at + Extent{1, 1, 1}},
                               [&](int64_t page, const Region&) { view = place.view(page); });
    return view;
}

int64_t cells_of(const Walk& walk, const View& view) {
    return walk.step * Extent{view.room[1] * view.room[2], view.room[2], 1}[walk.axis];
}

// Takes several copies of a repeated cell at once, so that the unit can be wider than the cell.
void use_repeats(Lattice& lattice, int64_t size) {
    const auto row = std::ranges::find_if(
        lattice.strides, [&](const Stride& stride) { return stride.from == 0 && stride.to == size; });
    if (row == lattice.strides.end()) return;
    const int64_t copies = std::gcd(row->count, 16 / std::gcd<int64_t>(size, 16));
    *row = {row->count / copies, 0, size * copies};
    lattice.strides.push_back({copies, size, size});
}

void copy_in_pages(runtime::Context& context, const Place& source, const Place& target, const Pair& pair) {
    const Folded from(source, pair[0]);
    const Folded to(target, pair[1]);
    const View from_page = page_at(source, from.start);
    const View to_page = page_at(target, to.start);
    for (auto plane = to_page.planes.begin(); plane != to_page.planes.end();) {
        const int64_t size = plane->size;
        const auto end =
            std::find_if(plane, to_page.planes.end(), [&](const Plane& each) { return each.size != size; });
        Lattice lattice{from_page.offset(*plane, from.start),
                        to_page.offset(*plane, to.start),
                        {{size, 1, 1}, {end - plane, from_page.capacity * size, to_page.capacity * size}}};
        for (size_t i = 0; i < to.walks.size(); ++i) {
            lattice.strides.push_back({to.walks[i].count, cells_of(from.walks[i], from_page) * size,
                                       cells_of(to.walks[i], to_page) * size});
        }
        if (source.repeats) use_repeats(lattice, size);
        copy_lattice(context, from_page.window, to_page.window, lattice);
        plane = end;
    }
}

}  // namespace

void for_each_piece(const Pair& pair, const std::function<std::optional<Cut>(const Pair&)>& cut,
                    const std::function<void(const Pair&)>& visit) {
    for (std::vector<Pair> waiting{pair}; !waiting.empty();) {
        const std::optional<Cut> found = cut(waiting.back());
        if (!found) {
            visit(waiting.back());
            waiting.pop_back();
            continue;
        }
        Pair first = waiting.back();
        for (Selection& rest : waiting.back())
            rest.narrow(found->walk, found->count, rest.walks[found->walk].count - found->count);
        for (Selection& selection : first) selection.narrow(found->walk, 0, found->count);
        waiting.push_back(std::move(first));
    }
}

Place Place::of(const Array& array) {
    return {array.box(), array.state().pages.paging(),
            [array](int64_t page) { return array.state().pages.view(page); }};
}

Place Place::of(const Block& block, const Box& box) {
    const Extent grid = fold(box.shape);
    return {box, {.grid = grid, .core = grid}, [block, grid](int64_t) {
                return View{block.window, block.form->planes, {.high = grid}, grid, block.capacity};
            }};
}

Place Place::repeating(runtime::Context& context, const Type& type, std::span<const std::byte> cell) {
    std::vector<std::byte> cells;
    for (int i = 0; i < 16; ++i) cells.insert(cells.end(), cell.begin(), cell.end());
    const Block block = Block::make(context, type, 16);
    upload(context, block, cells);
    Place place = of(block, {});
    place.repeats = true;
    return place;
}

void copy_between(Operation& operation, const Place& source, const Place& target, const Pair& pair) {
    const auto cut = [&](const Pair& piece) {
        const std::optional<Cut> found = cut_at_page(target, piece[1]);
        return found ? found : cut_at_page(source, piece[0]);
    };
    for_each_piece(pair, cut, [&](const Pair& piece) {
        copy_in_pages(operation.context(), source, target, piece);
        operation.advance(static_cast<double>(cell_count(piece[1].shape())));
    });
}

}  // namespace widegrid::ops
