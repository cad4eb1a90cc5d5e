// Where the plane and the colour bar lie in a picture.
#pragma once

#include <cstdint>
#include <vector>

#include "view/subject.hpp"
#include "widegrid/view.hpp"

namespace widegrid::view {

/// The cells along an axis, in the groups that are averaged: a pixel's, or single ones where they are larger.
struct Bins {
    std::vector<int64_t> edges;     ///< The first cell of each, and the end of the last.
    std::vector<double> positions;  ///< Of the pixels' centres, counted in bins.

    [[nodiscard]] int64_t count() const { return std::ssize(edges) - 1; }
};

/// How pixels lie over cells, along one axis.
struct Axis {
    int64_t cells = 1;
    int64_t pixels = 1;
    double start = 0;  ///< Where the first pixel starts, in cells.
    double step = 1;   ///< Cells to a pixel.

    [[nodiscard]] double at(double pixel) const { return start + (pixel * step); }
    [[nodiscard]] bool averages() const { return step > 1 + 1e-9; }
    /// The first pixel that shows this cell or lies past it.
    [[nodiscard]] int64_t pixel_from(int64_t cell) const;
    /// Those of some pixels that show cells, with up to `halo` more on each side.
    [[nodiscard]] Bins bins(int64_t first, int64_t end, int64_t halo) const;
};

struct Frame {
    /// Throws InputError for a size or viewport that is out of range.
    Frame(const Subject& subject, const ViewOptions& options);

    /// The pixels that show some of these cells, and none before them.
    [[nodiscard]] Region pixels_of(const Region& cells) const;

    int64_t width = 0;
    int64_t height = 0;
    Axis x;
    Axis y;
    Region legend;      ///< Right of the plane; empty if there is none.
    double unit = 1;    ///< The legend's measures are multiples of this many pixels.
    int64_t inset = 0;  ///< The pixels above and below the colour bar, and a graph's range.
};

}  // namespace widegrid::view
