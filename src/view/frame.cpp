#include "view/frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "widegrid/error.hpp"

namespace widegrid::view {
namespace {

// The longer side of a plane, in pixels, when no size is given.
constexpr double enlarged_side = 1024;
constexpr double largest_side = 2048;
constexpr double graph_width = 1200;
constexpr double graph_aspect = 0.35;
// A thinner plane is stretched, or it would vanish.
constexpr double thinnest = 16;
constexpr int64_t usual_legend_height = 240;
constexpr int64_t least_legend_height = 120;

double unit_for(int64_t height) {
    return std::clamp(static_cast<double>(height) / 800, 1.0, 4.0);
}

int64_t legend_width(int64_t height) {
    return std::lround(112 * unit_for(height));
}

bool wants_legend(const Subject& subject) {
    return subject.style.colorbar && subject.has_scale();
}

int64_t legend_in(const Subject& subject, int64_t width, int64_t height) {
    const bool room =
        height >= least_legend_height && width >= legend_width(height) + static_cast<int64_t>(thinnest);
    return wants_legend(subject) && room ? legend_width(height) : 0;
}

int64_t side(double pixels) {
    return std::lround(std::clamp<double>(pixels, thinnest, max_picture_side));
}

std::pair<int64_t, int64_t> size_for(const Subject& subject, const ViewOptions& options) {
    if (options.width && options.height) return {*options.width, *options.height};
    const auto rows = static_cast<double>(subject.rows);
    const auto columns = static_cast<double>(subject.columns);
    const double aspect = subject.is_graph() ? graph_aspect : rows / columns;
    const auto high_enough = [&](double height) {
        return std::max(side(height), wants_legend(subject) ? usual_legend_height : 0);
    };
    if (options.width) {
        const int64_t width = *options.width;
        const int64_t legend = legend_in(subject, width, high_enough(static_cast<double>(width) * aspect));
        return {width, high_enough(static_cast<double>(width - legend) * aspect)};
    }
    const double longest = std::max(rows, columns);
    const double scale = longest <= enlarged_side ? std::floor(enlarged_side / longest)
                                                  : std::min(largest_side / longest, 1.0);
    const double plane = options.height       ? *options.height / aspect
                         : subject.is_graph() ? graph_width
                                              : columns * scale;
    const int64_t height = options.height ? *options.height : high_enough(plane * aspect);
    return {std::min<int64_t>(side(plane) + legend_in(subject, max_picture_side, height), max_picture_side),
            height};
}

void check(const ViewOptions& options) {
    for (const std::optional<uint32_t>& pixels : {options.width, options.height}) {
        if (pixels && (*pixels == 0 || *pixels > max_picture_side))
            throw InputError(
                fmt::format("a picture's sides are from 1 to {} pixels, not {}", max_picture_side, *pixels));
    }
    const auto& [center, zoom] = options.viewport;
    if (!std::isfinite(zoom) || zoom < 1e-6 || zoom > 1e18)
        throw InputError(fmt::format("the zoom must be from 1e-6 to 1e18, not {}", zoom));
    if (center && (!std::isfinite(center->row) || !std::isfinite(center->column)))
        throw InputError("the viewport's center must be finite");
}

Axis axis_for(int64_t cells, int64_t pixels, double step, double center) {
    return {cells, pixels, center - (step * static_cast<double>(pixels) / 2), step};
}

// The first cell whose centre is in this pixel or past it.
int64_t edge_of(const Axis& axis, int64_t pixel) {
    const double cell = std::ceil(axis.at(static_cast<double>(pixel)) - 0.5);
    return static_cast<int64_t>(std::clamp(cell, 0.0, static_cast<double>(axis.cells)));
}

double centre_of(const Axis& axis, int64_t pixel) {
    return axis.at(static_cast<double>(pixel) + 0.5);
}

}  // namespace

int64_t Axis::pixel_from(int64_t cell) const {
    const auto reaches = [&](int64_t pixel) {
        if (!averages()) return centre_of(*this, pixel) >= static_cast<double>(cell);
        return cell == 0 ? edge_of(*this, pixel + 1) > 0 : edge_of(*this, pixel) >= cell;
    };
    int64_t low = 0;
    for (int64_t high = pixels; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (reaches(middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

Bins Axis::bins(int64_t first, int64_t end, int64_t halo) const {
    Bins bins;
    if (averages()) {
        const int64_t before = edge_of(*this, first) > 0 ? halo : 0;
        const int64_t after = edge_of(*this, end) < cells ? halo : 0;
        for (int64_t pixel = first - before; pixel <= end + after; ++pixel)
            bins.edges.push_back(edge_of(*this, pixel));
        for (int64_t pixel = first; pixel < end; ++pixel)
            bins.positions.push_back(static_cast<double>(pixel - first + before) + 0.5);
        return bins;
    }
    const int64_t low = std::max<int64_t>(static_cast<int64_t>(centre_of(*this, first)) - halo, 0);
    const int64_t high = std::min(static_cast<int64_t>(centre_of(*this, end - 1)) + 1 + halo, cells);
    for (int64_t cell = low; cell <= high; ++cell) bins.edges.push_back(cell);
    for (int64_t pixel = first; pixel < end; ++pixel)
        bins.positions.push_back(centre_of(*this, pixel) - static_cast<double>(low));
    return bins;
}

Frame::Frame(const Subject& subject, const ViewOptions& options) {
    check(options);
    std::tie(width, height) = size_for(subject, options);
    const int64_t across = width - legend_in(subject, width, height);
    legend = rectangle(0, across, height, width);
    unit = unit_for(height);
    inset = std::min<int64_t>(std::lround(40 * unit), height / 6);

    const auto rows = static_cast<double>(subject.rows);
    const auto columns = static_cast<double>(subject.columns);
    const auto wide = static_cast<double>(across);
    const auto high = static_cast<double>(height);
    const double zoom = options.viewport.zoom;
    const PlanePoint center = options.viewport.center.value_or(PlanePoint{rows / 2, columns / 2});
    if (subject.is_graph()) {
        x = axis_for(subject.columns, across, columns / wide / zoom, center.column);
        y = axis_for(1, height, 1 / high, 0.5);
        return;
    }
    // A size that was rounded to whole pixels is filled, with no sliver of background.
    const double step = std::max(columns / wide, rows / high);
    const auto step_along = [&](double cells, double pixels) {
        const double fitting = pixels - (cells / step) < 1 ? cells / pixels : step;
        return std::min(fitting / zoom, cells / std::min(thinnest, pixels));
    };
    x = axis_for(subject.columns, across, step_along(columns, wide), center.column);
    y = axis_for(subject.rows, height, step_along(rows, high), center.row);
}

Region Frame::pixels_of(const Region& cells) const {
    return rectangle(y.pixel_from(cells.low[y_axis]), x.pixel_from(cells.low[x_axis]),
                     y.pixel_from(cells.high[y_axis]), x.pixel_from(cells.high[x_axis]));
}

}  // namespace widegrid::view
