#include "ops/rearrange/split_selection.hpp"

#include <algorithm>

#include "layout/rounding.hpp"
#include "runtime/team/fetch.hpp"

namespace widegrid::ops {

Selection within_rows(Selection selection, const Box& rows) {
    if (!rows.shape.empty())
        selection.narrow(0, static_cast<int64_t>(rows.start.front()),
                         static_cast<int64_t>(rows.shape.front()));
    return selection;
}

Selected fetch_selected(const Array& split, Selection selection) {
    const Shape zeros(split.shape().size());
    const Box box = cell_count(selection.shape()) > 0 ? selection.bounds() : Box{zeros, zeros};
    for (size_t axis = 0; axis < zeros.size(); ++axis)
        selection.start[axis] -= static_cast<int64_t>(box.start[axis]);
    return {runtime::fetch_part(split, box).cells, selection};
}

Array keep_own(const Array& array, Selection& selection, Selection* twin) {
    const runtime::Team* team = runtime::team_of(array.device());
    if (team == nullptr || array.shape().empty()) return runtime::part_of(array).cells;
    const runtime::Rows own = runtime::own_rows(*team, array.shape());
    auto walk = std::ranges::find_if(selection.walks,
                                     [](const Walk& each) { return each.axis == 0 && each.step != 0; });
    if (walk == selection.walks.end()) {
        // One row is selected, and a walk of one cell can leave it out.
        walk = selection.walks.insert(walk, {1, 0, 1});
        if (twin != nullptr) twin->walks.emplace_back();
    }
    const int64_t start = selection.start.front();
    const int64_t stride = std::abs(walk->step);
    // The distances from the start, in the walk's direction, of the rank's first row and of the row past its
    // last.
    const int64_t near = walk->step > 0 ? own.low - start : start - own.high + 1;
    const auto position = [&](int64_t distance) {
        return std::min(ceil_div(std::max<int64_t>(distance, 0), stride), walk->count);
    };
    const int64_t first = position(near);
    const int64_t count = position(near + own.count()) - first;
    for (Selection* each : {&selection, twin}) {
        if (each != nullptr) each->narrow(static_cast<size_t>(walk - selection.walks.begin()), first, count);
    }
    selection.start.front() -= own.low;
    return runtime::part_of(array).cells;
}

}  // namespace widegrid::ops
