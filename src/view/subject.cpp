#include "view/subject.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "layout/cast.hpp"
#include "runtime/team/team.hpp"
#include "view/colormap.hpp"
#include "widegrid/error.hpp"

namespace widegrid::view {
namespace {

constexpr uint64_t most_channels = 4;
constexpr uint64_t most_components = 64;

Show usual_show(Scalar scalar, uint32_t components, size_t axes) {
    if (components == 1) return Show::values;
    if (components > most_channels) return Show::magnitude;
    if (scalar == Scalar::u8 || scalar == Scalar::u16 || scalar == Scalar::unorm8) return Show::colour;
    return components >= 3 && axes == 2 && !is_integer(scalar) ? Show::colour : Show::magnitude;
}

void check_style(const Style& style, Show show) {
    if (style.range) {
        const auto [low, high] = *style.range;
        if (!std::isfinite(low) || !std::isfinite(high) || low >= high)
            throw InputError(fmt::format("the range must be finite and rise, unlike {} to {}", low, high));
        if (style.logarithmic && low <= 0)
            throw InputError(fmt::format("a logarithmic range must start above zero, not at {}", low));
    }
    if (style.contours && (!std::isfinite(*style.contours) || *style.contours <= 0))
        throw InputError(fmt::format("the contours' spacing must be above zero, not {}", *style.contours));
    if ((show == Show::colour || show == Show::bits) && (style.logarithmic || style.contours))
        throw InputError(
            "colours and bits have no logarithmic scale or contours; show values or a magnitude");
    if (style.columns && show != Show::bits) throw InputError("a number of columns is only for showing bits");
}

}  // namespace

Subject::Subject(const Picture& picture) : array(picture.array), style(picture.style), show(style.show) {
    runtime::refuse_team(array.device(), "drawing a picture");
    if (array.size() == 0)
        throw InputError(fmt::format("an array of {} has no cells to show", format_shape(array.shape())));
    find_components();
    check_style(style, show);
    check_colormap(style.colormap);
    find_plane();
    if (is_graph() && style.contours) throw InputError("an array with one axis has no contours");
}

void Subject::find_components() {
    const Shape& shape = array.shape();
    const Type& type = array.type();
    if (!std::ranges::all_of(type.leaves(), [&](const Leaf& leaf) { return leaf.scalar == scalar(); }))
        throw InputError(
            fmt::format("cells of {} cannot be shown: their numbers differ in type", to_string(type)));
    if (type.kind() == Type::Kind::scalar && shape.size() >= 2) {
        const bool short_axis = shape.back() <= most_channels;
        component_axis = show == Show::magnitude                           ? shape.size() > 2 || short_axis
                         : show == Show::colour || show == Show::automatic ? shape.size() > 2 && short_axis
                                                                           : false;
    }
    axes = shape.size() - (component_axis ? 1 : 0);
    if (axes > 3) {
        throw InputError(
            fmt::format("an array of {} has too many axes to show: the most is 3, and one of components",
                        format_shape(shape)));
    }
    const uint64_t count = component_axis ? shape.back() : type.leaves().size();
    const uint64_t most = show == Show::colour                                 ? most_channels
                          : show == Show::magnitude || show == Show::automatic ? most_components
                                                                               : 1;
    if (count > most) {
        throw InputError(fmt::format(
            "an array of {} {} has {} numbers to a cell, and this way of showing it takes at most {}",
            format_shape(shape), to_string(type), count, most));
    }
    components = static_cast<uint32_t>(count);
    if (show == Show::automatic) show = usual_show(scalar(), components, axes);
    if (show == Show::bits && (scalar() != Scalar::u32 || axes == 0 || (axes == 3 && style.slice_axis == 2)))
        throw InputError("bits are shown from u32 words along a last axis, which cannot be sliced");
}

void Subject::find_plane() {
    Shape sides(array.shape().begin(), array.shape().begin() + static_cast<ptrdiff_t>(axes));
    if (axes == 3) {
        if (style.slice_axis > 2) throw InputError(fmt::format("a volume has no axis {}", style.slice_axis));
        const uint64_t slices = sides[style.slice_axis];
        slice = style.slice.value_or(slices / 2);
        if (slice >= slices)
            throw InputError(
                fmt::format("there is no slice {}: axis {} has {}", slice, style.slice_axis, slices));
        sides.erase(sides.begin() + style.slice_axis);
    } else if (style.slice || style.slice_axis != 0) {
        throw InputError(fmt::format("an array of {} is not shown as a volume, so it has no slices",
                                     format_shape(array.shape())));
    }
    rows = fold(sides)[y_axis];
    columns = fold(sides)[x_axis] * packing();
    if (style.columns) {
        if (*style.columns > static_cast<uint64_t>(columns) || *style.columns == 0)
            throw InputError(
                fmt::format("a row of {} bits does not hold {} columns", columns, *style.columns));
        columns = static_cast<int64_t>(*style.columns);
    }
    const Extent corner = place_of(0, 0);
    for (size_t axis = 0; axis < 3; ++axis) {
        if (place_of(0, 1)[axis] != corner[axis]) across = axis;
        if (place_of(1, 0)[axis] == corner[axis]) continue;
        down = axis;
        row_stride = place_of(1, 0)[axis] - corner[axis];
    }
    if (axes < 2) down = 0;
}

Shape Subject::index_of(int64_t row, int64_t column) const {
    Shape index = last_axes({0, row, column}, std::min<size_t>(axes, 2));
    if (axes == 3) index.insert(index.begin() + style.slice_axis, slice);
    return index;
}

Extent Subject::place_of(int64_t row, int64_t column) const {
    Shape index = index_of(row, column);
    if (component_axis) index.push_back(0);
    if (index.size() == 4) index = {(index[0] * array.shape()[1]) + index[1], index[2], index[3]};
    Extent place{};
    std::ranges::copy_backward(index, place.end());
    return place;
}

}  // namespace widegrid::view
