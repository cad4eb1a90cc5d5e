#include "view/colormap.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "layout/text.hpp"
#include "widegrid/error.hpp"
#include "widegrid/view.hpp"

namespace widegrid::view {
namespace {

// Evenly spaced points: lightness, chroma, and hue in degrees.
using Stop = std::array<double, 3>;

struct Colormap {
    std::string_view name;
    std::array<Stop, 9> stops;
};

constexpr std::array<Colormap, 6> maps{{
    {"aurora",
     {{{.22, .085, 295},
       {.31, .125, 282},
       {.40, .125, 262},
       {.49, .100, 236},
       {.58, .094, 205},
       {.67, .120, 176},
       {.76, .160, 150},
       {.85, .175, 126},
       {.94, .150, 105}}}},
    {"ember",
     {{{.10, .020, 285},
       {.21, .085, 290},
       {.32, .135, 308},
       {.43, .165, 338},
       {.54, .185, 8},
       {.65, .185, 36},
       {.76, .160, 62},
       {.87, .150, 90},
       {.98, .065, 105}}}},
    {"ice",
     {{{.14, .030, 275},
       {.245, .075, 272},
       {.35, .115, 268},
       {.455, .135, 260},
       {.56, .130, 248},
       {.665, .118, 234},
       {.77, .100, 218},
       {.875, .065, 204},
       {.98, .012, 195}}}},
    {"grey",
     {{{0, 0, 0},
       {.125, 0, 0},
       {.25, 0, 0},
       {.375, 0, 0},
       {.5, 0, 0},
       {.625, 0, 0},
       {.75, 0, 0},
       {.875, 0, 0},
       {1, 0, 0}}}},
    {"diverging",
     {{{.34, .120, 268},
       {.50, .140, 256},
       {.66, .115, 242},
       {.82, .065, 230},
       {.96, .004, 90},
       {.82, .080, 58},
       {.66, .150, 40},
       {.50, .170, 26},
       {.34, .120, 12}}}},
    {"cyclic",
     {{{.90, .015, 320},
       {.75, .075, 235},
       {.57, .125, 255},
       {.40, .140, 285},
       {.26, .070, 325},
       {.40, .130, 0},
       {.57, .140, 32},
       {.75, .090, 58},
       {.90, .015, 320}}}},
}};

// Matplotlib's names, in lower case, and the map of ours that is most like them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> likenesses{{
    {" viridis cividis jet turbo rainbow terrain ", "aurora"},
    {" inferno magma plasma hot afmhot ", "ember"},
    {" blues bone cool winter ", "ice"},
    {" gray greys grays binary ", "grey"},
    {" coolwarm rdbu bwr seismic rdylbu spectral ", "diverging"},
    {" twilight twilight_shifted hsv ", "cyclic"},
}};

std::string hint_for(std::string_view name) {
    std::string plain = lower_case(std::string(name));
    if (plain.ends_with("_r")) plain.resize(plain.size() - 2);
    for (const auto& [theirs, ours] : likenesses) {
        if (plain == ours || theirs.contains(' ' + plain + ' '))
            return fmt::format("; the nearest is '{}'", ours);
    }
    return "";
}

const Colormap& map_named(std::string_view name) {
    const auto found = std::ranges::find(maps, name == "gray" ? "grey" : name, &Colormap::name);
    if (found != maps.end()) return *found;
    throw InputError(fmt::format("there is no colour map {}: there are {}{}", in_quotes(name),
                                 fmt::join(colormaps(), ", "), hint_for(name)));
}

// Lightness, and the two axes of hue.
using Lab = std::array<double, 3>;

Lab lab_of(const Stop& stop) {
    const double hue = stop[2] * std::numbers::pi / 180;
    return {stop[0], stop[1] * std::cos(hue), stop[1] * std::sin(hue)};
}

// A Catmull-Rom spline, which goes on straight at its ends.
Lab lab_at(const Colormap& map, double level) {
    const size_t last = map.stops.size() - 1;
    const double position = level * static_cast<double>(last);
    const size_t index = std::min(static_cast<size_t>(position), last - 1);
    const double t = position - static_cast<double>(index);
    const Lab before = lab_of(map.stops[std::max<size_t>(index, 1) - 1]);
    const Lab from = lab_of(map.stops[index]);
    const Lab to = lab_of(map.stops[index + 1]);
    const Lab after = lab_of(map.stops[std::min(index + 2, last)]);
    Lab lab{};
    for (size_t k = 0; k < lab.size(); ++k) {
        const double rise = to[k] - from[k];
        const double leaving = index == 0 ? rise : (to[k] - before[k]) / 2;
        const double arriving = index + 1 == last ? rise : (after[k] - from[k]) / 2;
        lab[k] =
            from[k] + (t * rise) + (t * (1 - t) * (((1 - t) * (leaving - rise)) - (t * (arriving - rise))));
    }
    return lab;
}

// The matrices are those that define OKLab.
Colour srgb_of(const Lab& lab) {
    const auto [lightness, a, b] = lab;
    const double l = std::pow(lightness + (0.3963377774 * a) + (0.2158037573 * b), 3);
    const double m = std::pow(lightness - (0.1055613458 * a) - (0.0638541728 * b), 3);
    const double s = std::pow(lightness - (0.0894841775 * a) - (1.2914855480 * b), 3);
    Colour colour{(4.0767416621 * l) - (3.3077115913 * m) + (0.2309699292 * s),
                  (-1.2684380046 * l) + (2.6097574011 * m) - (0.3413193965 * s),
                  (-0.0041960863 * l) - (0.7034186147 * m) + (1.7076147010 * s)};
    for (double& channel : colour) {
        const double light = std::clamp(channel, 0.0, 1.0);
        channel = light <= 0.0031308 ? 12.92 * light : (1.055 * std::pow(light, 1 / 2.4)) - 0.055;
    }
    return colour;
}

}  // namespace

void check_colormap(std::string_view name) {
    if (!name.empty()) map_named(name);
}

Palette palette_for(std::string_view name, double low, double high) {
    const double reach = std::max(-low, high);
    if (name.empty()) name = std::min(-low, high) >= reach / 4 ? "diverging" : "aurora";
    const bool centred = name == "diverging" && low < 0 && high > 0;
    const double first = centred ? 0.5 + (low / reach / 2) : 0;
    const double last = centred ? 0.5 + (high / reach / 2) : 1;
    const Colormap& map = map_named(name);
    Palette palette{};
    for (size_t i = 0; i < palette.size(); ++i)
        palette[i] =
            srgb_of(lab_at(map, std::lerp(first, last, static_cast<double>(i) / (palette.size() - 1))));
    return palette;
}

Colour colour_at(const Palette& palette, double level) {
    const double position = std::clamp(level, 0.0, 1.0) * static_cast<double>(palette.size() - 1);
    const size_t below = std::min(static_cast<size_t>(position), palette.size() - 2);
    Colour colour{};
    for (size_t k = 0; k < colour.size(); ++k)
        colour[k] =
            std::lerp(palette[below][k], palette[below + 1][k], position - static_cast<double>(below));
    return colour;
}

}  // namespace widegrid::view

std::vector<std::string_view> widegrid::colormaps() {
    std::vector<std::string_view> names;
    names.reserve(view::maps.size());
    for (const view::Colormap& map : view::maps) names.push_back(map.name);
    return names;
}
