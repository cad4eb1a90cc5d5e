// Drawing arrays of any size. See webgpu.hpp for drawing into a texture of your own.
//
// A picture shows a plane of cells with row 0 at the top. A pixel is the mean of the cells whose centres it
// covers or, where cells are larger than pixels, the cell under its own centre. Drawing changes no array.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widegrid/array.hpp"
#include "widegrid/picture.hpp"

namespace widegrid {

/// The most pixels along a side of a picture.
inline constexpr uint32_t max_picture_side = 16384;

/// A place in the plane that is shown, in cells. The first cell covers 0 to 1 on both axes.
struct PlanePoint {
    double row = 0;
    double column = 0;

    bool operator==(const PlanePoint&) const = default;
};

struct Viewport {
    std::optional<PlanePoint> center;  ///< Unset: the middle of the plane.
    double zoom = 1;                   ///< At 1, the whole plane just fits.

    bool operator==(const Viewport&) const = default;
};

struct ViewOptions {
    /// In pixels, colour bar included. What is unset follows from the plane's aspect; small planes are
    /// enlarged.
    std::optional<uint32_t> width;
    std::optional<uint32_t> height;
    Viewport viewport;
};

/// A new array of (height, width) vec4<unorm8>: opaque sRGB, which `save` writes as a PNG.
/// Throws InputError if the array cannot be shown in that style.
Array render(const Picture& picture, const ViewOptions& options = {});

/// The options with the width and height that `render` would use.
ViewOptions fitted(const Picture& picture, ViewOptions options = {});

/// The style's range or else that of the plane's finite cells, which takes a pass over them and a wait.
/// Put it in Style::range to hold it through an animation.
std::pair<double, double> range_of(const Picture& picture);

/// The names that Style::colormap takes.
std::vector<std::string_view> colormaps();

// Positions in a picture are in pixels from its top left corner.

struct Probe {
    Shape index;        ///< In the array, without a last axis of components. With `bits`, it counts cells.
    std::string value;  ///< "0.25", "nan", "(255, 128, 0)".
};

/// The cell at a position, if there is one. Reads that cell back, and so waits for queued work.
std::optional<Probe> probe(const Picture& picture, const ViewOptions& options, double x, double y);

/// The viewport after the plane is dragged right and down. Its centre stays within the plane.
Viewport panned(const Picture& picture, const ViewOptions& options, double right, double down);

/// The viewport enlarged by `factor`, within useful bounds. What is at (x, y) stays there.
Viewport zoomed(const Picture& picture, const ViewOptions& options, double factor, double x, double y);

}  // namespace widegrid
