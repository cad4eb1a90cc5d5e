// Reductions along several axes, made of those along one.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "ops/operation.hpp"
#include "widegrid/error.hpp"
#include "widegrid/rearrange.hpp"
#include "widegrid/reduce.hpp"

namespace widegrid {
namespace {

using Axes = std::vector<int64_t>;

Axes sorted_axes(std::span<const int64_t> given, const Shape& shape) {
    Axes axes;
    for (const int64_t axis : given) axes.push_back(static_cast<int64_t>(ops::checked_axis(axis, shape)));
    std::ranges::sort(axes);
    if (const auto twice = std::ranges::adjacent_find(axes); twice != axes.end())
        throw InputError(fmt::format("axis {} is given twice", *twice));
    return axes;
}

Progress part_of(const Progress& progress, double from, double to) {
    if (!progress) return {};
    return [=](double done) { progress(from + (done * (to - from))); };
}

// One axis at a time: `first` on the cells, and `rest` on what that gives. The longest goes first, so that
// little is left.
template <class How>
Array in_turn(Array array, How first, const How& rest, Axes axes, Progress progress) {
    if (axes.size() == array.shape().size()) return reduce(array, first, {.progress = progress});
    while (!axes.empty()) {
        const int64_t longest = std::ranges::max(
            axes, {}, [&](int64_t axis) { return array.shape()[static_cast<size_t>(axis)]; });
        std::erase(axes, longest);
        for (int64_t& axis : axes) axis -= axis > longest ? 1 : 0;
        const double share = axes.empty() ? 1 : 0.9;
        array = reduce(array, first, {.axis = longest, .progress = part_of(progress, 0, share)});
        progress = part_of(progress, share, 1);
        first = rest;
    }
    return array;
}

// All at once, after they are made into one last axis.
template <class How>
Array merged(const Array& array, const How& how, const Axes& axes, const Progress& progress) {
    Axes order;
    Shape shape;
    Shape merging;
    for (size_t axis = 0; axis < array.shape().size(); ++axis) {
        const bool kept = !std::ranges::binary_search(axes, static_cast<int64_t>(axis));
        (kept ? shape : merging).push_back(array.shape()[axis]);
        if (kept) order.push_back(static_cast<int64_t>(axis));
    }
    order.insert(order.end(), axes.begin(), axes.end());
    shape.push_back(cell_count(merging));
    const Array lines =
        reshape(std::ranges::is_sorted(order) ? array : transpose(array, order, part_of(progress, 0, 0.4)),
                shape, part_of(progress, 0.4, 0.8));
    return reduce(lines, how, {.axis = -1, .progress = part_of(progress, 0.8, 1)});
}

// Whether results along one axis hold all that the next one needs.
bool works_in_turn(Reduction reduction, Scalar cell) {
    switch (reduction) {
        case Reduction::sum: return cell != Scalar::f16;
        case Reduction::mean: return cell == Scalar::f32 || cell == Scalar::f64 || cell == Scalar::unorm8;
        case Reduction::argmin:
        case Reduction::argmax: return false;
        default: return true;
    }
}

}  // namespace

Array reduce_axes(const Array& array, Reduction reduction, std::span<const int64_t> axes,
                  const Progress& progress) {
    const Axes sorted = sorted_axes(axes, array.shape());
    const bool one_turn = sorted.size() == 1 || sorted.size() == array.shape().size();
    if (!one_turn && (sorted.empty() || !works_in_turn(reduction, array.type().scalar())))
        return merged(array, reduction, sorted, progress);
    return in_turn(array, reduction, reduction == Reduction::count ? Reduction::sum : reduction, sorted,
                   progress);
}

Array reduce_axes(const Array& array, const Operator& combine, std::span<const int64_t> axes,
                  const Progress& progress) {
    const Axes sorted = sorted_axes(axes, array.shape());
    return sorted.empty() ? merged(array, combine, sorted, progress)
                          : in_turn(array, combine, combine, sorted, progress);
}

}  // namespace widegrid
