// Pictures.
#include "widegrid/view.hpp"

#include <algorithm>

#include "binding.hpp"

namespace widegrid::python {
namespace {

constexpr uint32_t thumbnail_width = 640;
constexpr uint32_t thumbnail_height = 480;
// Colour images between these sizes, such as those from render(), are shown pixel for pixel.
constexpr uint64_t smallest_image = 128;
constexpr uint64_t largest_image = 1280;

bool is_modest_image(const Array& array) {
    const Shape& shape = array.shape();
    if (array.type() != Scalar::u8 || shape.size() != 3 || shape[2] < 3 || shape[2] > 4) return false;
    const uint64_t longest = std::max(shape[0], shape[1]);
    return longest >= smallest_image && longest <= largest_image;
}

ViewOptions thumbnail_view(const Picture& picture) {
    const Shape& shape = picture.array.shape();
    if (is_modest_image(picture.array))
        return {static_cast<uint32_t>(shape[1]), static_cast<uint32_t>(shape[0])};
    ViewOptions view = fitted(picture, {.width = thumbnail_width});
    if (view.height > thumbnail_height) view = fitted(picture, {.height = thumbnail_height});
    view.width = std::min(view.width.value_or(thumbnail_width), thumbnail_width);
    return view;
}

void bind_options(nb::module_& module) {
    bind_enum<Show>(module, "Show");
    nb::class_<Style>(module, "Style")
        .def_rw("show", &Style::show)
        .def_rw("colormap", &Style::colormap)
        .def_rw("range", &Style::range)
        .def_rw("logarithmic", &Style::logarithmic)
        .def_rw("colorbar", &Style::colorbar)
        .def_rw("contours", &Style::contours)
        .def_rw("slice_axis", &Style::slice_axis)
        .def_rw("slice", &Style::slice)
        .def_rw("columns", &Style::columns);
    nb::class_<Picture>(module, "Picture").def(nb::init<Array>()).def_rw("style", &Picture::style);
}

}  // namespace

void bind_view(nb::module_& module) {
    bind_options(module);
    module.def(
        "render",
        [](const Picture& picture, std::optional<uint32_t> width, std::optional<uint32_t> height,
           std::optional<std::pair<double, double>> center, double zoom) {
            ViewOptions view{width, height, {.zoom = zoom}};
            if (center) view.viewport.center = PlanePoint{center->first, center->second};
            return long_call("drawing", [&](const Progress&) { return render(picture, view); });
        },
        "picture"_a, "width"_a = nb::none(), "height"_a = nb::none(), "center"_a = nb::none(),
        "zoom"_a = 1.0);
    module.def("thumbnail", [](const Picture& picture) {
        return long_call("drawing",
                         [&](const Progress&) { return render(picture, thumbnail_view(picture)); });
    });
    module.def("colormaps", &colormaps);
}

}  // namespace widegrid::python
