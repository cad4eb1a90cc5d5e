#include "ops/filters/window.hpp"

#include <algorithm>

#include "ops/operation.hpp"

namespace widegrid::ops::filters {
namespace {

void set_side(Placed& window, size_t axis, uint64_t length, int64_t origin) {
    if (length < 1 || length > max_window)
        throw InputError(fmt::format("a window's side must be from 1 to {}, not {}", max_window, length));
    const auto side = static_cast<int64_t>(length);
    if (origin < -(side / 2) || origin > (side - 1) / 2) {
        throw InputError(fmt::format("the origin {} is outside a window of {}: it must be from {} to {}",
                                     origin, side, -(side / 2), (side - 1) / 2));
    }
    window.size[axis] = side;
    window.first[axis] = -(side / 2) - origin;
}

}  // namespace

int64_t Placed::count() const {
    return volume(size) - std::ranges::count(values, 0.0);
}

bool Placed::reads_fill() const {
    for (size_t axis = 0; axis < 3; ++axis) {
        if (size[axis] > 1 && modes[axis] == Mode::constant) return true;
    }
    return false;
}

Placed Placed::reflected() const {
    return {size, Extent{1, 1, 1} - size - first, {values.rbegin(), values.rend()}, modes};
}

Axes::Axes(const Array& input, const FilterOptions& options) : rank_(input.shape().size()) {
    scalar_of(input, "a filter");
    if (rank_ < 1 || rank_ > 3) {
        throw InputError(fmt::format("a filter takes an array of 1 to 3 axes, not of the shape {}",
                                     format_shape(input.shape())));
    }
    for (size_t axis = 3 - rank_; !options.axes && axis < 3; ++axis) folded_.push_back(axis);
    for (const int64_t given : options.axes.value_or(std::vector<int64_t>{})) {
        const size_t axis = checked_axis(given, input.shape()) + 3 - rank_;
        if (std::ranges::contains(folded_, axis))
            throw InputError(fmt::format("the axis {} is given twice", given));
        folded_.push_back(axis);
    }
    modes_ = each(options.mode, "mode");
    origins_ = each(options.origin, "origin");
}

Placed Axes::line(size_t index, uint64_t length) const {
    Placed window;
    set_side(window, folded_[index], length, length > 1 ? origins_[index] : 0);
    window.modes[folded_[index]] = modes_[index];
    return window;
}

Placed Axes::place(const Window& window, std::string_view what) const {
    check_values(window, what);
    if (!window.values.empty() && window.shape.size() != size()) {
        throw InputError(
            fmt::format("the shape of the {}, {}, must have a length for each filtered axis ({})", what,
                        format_shape(window.shape), size()));
    }
    const Shape shape = each(window.shape, "size");
    std::vector<size_t> sorted = folded_;
    std::ranges::sort(sorted);
    Placed placed{.values = window.values};
    for (size_t index = 0; index < size(); ++index) {
        const size_t axis = sorted[index];
        const auto given = static_cast<size_t>(std::ranges::find(folded_, axis) - folded_.begin());
        // SciPy ignores the order of the axes altogether when all are named.
        set_side(placed, axis, shape[index], origins_[size() == rank_ ? index : given]);
        placed.modes[axis] = modes_[given];
    }
    if (volume(placed.size) > max_window) {
        throw InputError(
            fmt::format("the {} of {} is past the limit of {} cells", what, format_shape(shape), max_window));
    }
    return placed;
}

void Axes::refuse_origin(std::string_view filter) const {
    if (std::ranges::any_of(origins_, [](int64_t origin) { return origin != 0; }))
        throw InputError(fmt::format("{} has no origin", filter));
}

void check_values(const Window& window, std::string_view what) {
    if (window.values.empty() || window.values.size() == cell_count(window.shape)) return;
    throw InputError(fmt::format("{} values do not fill {} of the shape {}", window.values.size(), what,
                                 format_shape(window.shape)));
}

}  // namespace widegrid::ops::filters
