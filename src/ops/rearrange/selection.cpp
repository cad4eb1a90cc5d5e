#include "ops/rearrange/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "ops/operation.hpp"
#include "widegrid/error.hpp"

namespace widegrid::ops {
namespace {

void add_slice(Selection& selection, const Slice& slice, int64_t length) {
    if (slice.step == 0) throw InputError("a slice's step cannot be 0");
    // Any longer step picks one cell too.
    const int64_t step = std::clamp(slice.step, -length - 1, length + 1);
    const int64_t least = step > 0 ? 0 : -1;
    const int64_t most = length + least;
    const auto clipped = [&](int64_t end) { return std::clamp(end < 0 ? end + length : end, least, most); };
    const int64_t start = slice.start ? clipped(*slice.start) : step > 0 ? least : most;
    const int64_t stop = slice.stop ? clipped(*slice.stop) : step > 0 ? most : least;
    const int64_t span = step > 0 ? stop - start : start - stop;
    selection.walks.push_back(
        {span > 0 ? ((span - 1) / std::abs(step)) + 1 : 0, selection.start.size(), step});
    selection.start.push_back(start);
}

void add_index(Selection& selection, int64_t index, int64_t length) {
    if (index < -length || index >= length) {
        throw InputError(fmt::format("the index {} is out of range for axis {}, which has {} cells", index,
                                     selection.start.size(), length));
    }
    selection.start.push_back(index < 0 ? index + length : index);
}

template <class Kind>
size_t count_of(const Slices& slices) {
    return std::ranges::count_if(slices, [](const auto& each) { return std::holds_alternative<Kind>(each); });
}

}  // namespace

Shape Selection::shape() const {
    Shape counts;
    for (const Walk& walk : walks) counts.push_back(static_cast<uint64_t>(walk.count));
    return counts;
}

Box Selection::bounds() const {
    Box box{{start.begin(), start.end()}, Shape(start.size(), 1)};
    for (const Walk& walk : walks) {
        const auto span = static_cast<uint64_t>((walk.count - 1) * std::abs(walk.step));
        if (span == 0) continue;
        box.shape[walk.axis] += span;
        if (walk.step < 0) box.start[walk.axis] -= span;
    }
    return box;
}

void Selection::narrow(size_t walk, int64_t first, int64_t count) {
    if (walks[walk].step != 0) start[walks[walk].axis] += first * walks[walk].step;
    walks[walk].count = count;
}

Selection sliced(const Shape& shape, const Slices& slices) {
    cell_count(shape);  // Throws if a side is too long for 64-bit sums.
    const size_t named = count_of<int64_t>(slices) + count_of<Slice>(slices);
    if (count_of<Ellipsis>(slices) > 1) throw InputError("slices may have only one '...'");
    if (named > shape.size()) {
        throw InputError(fmt::format("the slices name {} axes, but an array of {} has {}", named,
                                     format_shape(shape), shape.size()));
    }
    Selection selection;
    const auto length = [&] { return static_cast<int64_t>(shape[selection.start.size()]); };
    for (const auto& each : slices) {
        if (const auto* index = std::get_if<int64_t>(&each)) {
            add_index(selection, *index, length());
        } else if (const auto* slice = std::get_if<Slice>(&each)) {
            add_slice(selection, *slice, length());
        } else if (std::holds_alternative<NewAxis>(each)) {
            selection.walks.emplace_back();
        } else {
            for (size_t i = named; i < shape.size(); ++i) add_slice(selection, {}, length());
        }
    }
    while (selection.start.size() < shape.size()) add_slice(selection, {}, length());
    return selection;
}

Selection permuted(const Shape& shape, const std::vector<int64_t>& axes) {
    Selection selection = sliced(shape);
    if (axes.empty()) {
        std::ranges::reverse(selection.walks);
        return selection;
    }
    std::vector<Walk> walks;
    walks.reserve(axes.size());
    for (const int64_t axis : axes) walks.push_back(selection.walks[checked_axis(axis, shape)]);
    if (!std::ranges::is_permutation(walks, selection.walks, {}, &Walk::axis, &Walk::axis)) {
        throw InputError(fmt::format("the axes ({}) do not name each axis of an array of {} once",
                                     fmt::join(axes, ", "), format_shape(shape)));
    }
    return {selection.start, walks};
}

Selection repeated(const Shape& shape, const Shape& wanted) {
    Selection selection{std::vector<int64_t>(shape.size()), {}};
    for (const uint64_t count : wanted) selection.walks.push_back({static_cast<int64_t>(count)});
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] == 1) continue;
        const size_t from_end = shape.size() - axis;
        if (from_end > wanted.size() || wanted[wanted.size() - from_end] != shape[axis]) {
            throw InputError(fmt::format("an array of {} cannot be broadcast to {}", format_shape(shape),
                                         format_shape(wanted)));
        }
        selection.walks[wanted.size() - from_end] = {static_cast<int64_t>(shape[axis]), axis, 1};
    }
    return selection;
}

}  // namespace widegrid::ops
