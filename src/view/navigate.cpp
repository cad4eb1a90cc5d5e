// From positions in a picture to cells and viewports.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "layout/cast.hpp"
#include "view/frame.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

using view::Axis;
using view::Frame;
using view::Subject;

constexpr double least_zoom = 0.25;
constexpr double fewest_cells_in_view = 2;

void require_finite(double x, double y) {
    if (!std::isfinite(x) || !std::isfinite(y)) throw InputError("a position in a picture must be finite");
}

// The centre that puts `cell` at `pixel`, as far as the plane allows.
double center_with(const Axis& axis, double cell, double pixel) {
    const double center = cell + (((static_cast<double>(axis.pixels) / 2) - pixel) * axis.step);
    return std::clamp(center, 0.0, static_cast<double>(axis.cells));
}

std::optional<int64_t> cell_under(const Axis& axis, double pixel) {
    const double cell = axis.at(std::floor(pixel) + 0.5);
    if (pixel < 0 || pixel >= static_cast<double>(axis.pixels) || cell < 0 ||
        cell >= static_cast<double>(axis.cells))
        return {};
    return static_cast<int64_t>(cell);
}

std::string text_of(const Subject& subject, int64_t row, int64_t column) {
    Box box{subject.index_of(row, column / subject.packing()), Shape(subject.axes, 1)};
    if (subject.component_axis) {
        box.start.push_back(0);
        box.shape.push_back(subject.components);
    }
    if (subject.show == Show::bits)
        return fmt::to_string((subject.array.read<uint32_t>(box).front() >> (column % view::word_bits)) & 1U);
    const size_t size = size_of(subject.scalar());
    std::vector<std::byte> cell(size * subject.components);
    subject.array.read_bytes(box, cell);
    std::vector<std::string> numbers;
    for (size_t at = 0; at < cell.size(); at += size)
        numbers.push_back(format_scalar(subject.scalar(), &cell[at]));
    return numbers.size() == 1 ? numbers.front() : fmt::format("({})", fmt::join(numbers, ", "));
}

}  // namespace

ViewOptions fitted(const Picture& picture, ViewOptions options) {
    const Frame frame(Subject(picture), options);
    options.width = static_cast<uint32_t>(frame.width);
    options.height = static_cast<uint32_t>(frame.height);
    return options;
}

std::optional<Probe> probe(const Picture& picture, const ViewOptions& options, double x, double y) {
    require_finite(x, y);
    const Subject subject(picture);
    const Frame frame(subject, options);
    const std::optional<int64_t> row = cell_under(frame.y, y);
    const std::optional<int64_t> column = cell_under(frame.x, x);
    if (!row || !column) return {};
    return Probe{subject.index_of(*row, *column), text_of(subject, *row, *column)};
}

Viewport panned(const Picture& picture, const ViewOptions& options, double right, double down) {
    require_finite(right, down);
    const Frame frame(Subject(picture), options);
    return {PlanePoint{center_with(frame.y, frame.y.start, down), center_with(frame.x, frame.x.start, right)},
            options.viewport.zoom};
}

Viewport zoomed(const Picture& picture, const ViewOptions& options, double factor, double x, double y) {
    require_finite(x, y);
    if (!std::isfinite(factor) || factor <= 0)
        throw InputError(fmt::format("a factor to zoom by must be above zero, not {}", factor));
    const Subject subject(picture);
    const Frame before(subject, options);
    const double most = static_cast<double>(std::max(subject.rows, subject.columns)) / fewest_cells_in_view;
    ViewOptions closer = options;
    closer.viewport.zoom = std::clamp(options.viewport.zoom * factor, least_zoom, std::max(most, 1.0));
    const Frame after(subject, closer);
    return {PlanePoint{center_with(after.y, before.y.at(y), y), center_with(after.x, before.x.at(x), x)},
            closer.viewport.zoom};
}

}  // namespace widegrid
