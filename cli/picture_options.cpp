#include "picture_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "view/colormap.hpp"

namespace widegrid::cli {
namespace {

std::pair<double, double> pair_of(const Invocation& call, std::string_view key, std::string_view form) {
    const std::vector<double> numbers = call.numbers(key);
    if (numbers.size() != 2) throw InputError(fmt::format("{} takes two numbers, as {}", key, form));
    return {numbers[0], numbers[1]};
}

uint32_t side_of(uint64_t pixels) {
    if (pixels == 0 || pixels > max_picture_side)
        throw InputError(
            fmt::format("--size: a side is from 1 to {} pixels, not {}", max_picture_side, pixels));
    return static_cast<uint32_t>(pixels);
}

}  // namespace

std::vector<Option> picture_options() {
    return {
        option("--size", "W[xH]", "The picture's width and height in pixels"),
        option("--show", "HOW", "Show values, magnitude, colour or bits"),
        option("--colormap", "NAME", fmt::format("One of {}", fmt::join(colormaps(), ", "))),
        option("--range", "LOW,HIGH",
               "The values at the ends of the colour bar; 'auto' for the finite cells'"),
        flag("--log", "Use a logarithmic scale"),
        flag("--no-colorbar", "Leave out the colour bar"),
        option("--contours", "D", "Draw lines where the value is a multiple of this"),
        option("--slice-axis", "N", "The axis of a volume to slice"),
        option("--slice", "N", "The slice to show; without this, the middle one"),
        option("--zoom", "Z", "Enlarge; at 1 everything fits"),
        option("--center", "ROW,COLUMN", "The place to zoom in on, in cells"),
    };
}

Style style_of(const Invocation& call, Style usual) {
    if (call.has("--show")) {
        // All but `automatic`, which is the first.
        const auto& names = enum_names<Show>;
        usual.show = static_cast<Show>(1 + call.choice("--show", {names.begin() + 1, names.end()}));
        if (usual.show != Show::bits) usual.columns.reset();
    }
    if (call.has("--colormap")) {
        usual.colormap = call.text("--colormap");
        view::check_colormap(usual.colormap);
    }
    if (call.has("--log")) {
        usual.logarithmic = true;
        if (usual.range && usual.range->first <= 0) usual.range.reset();
    }
    if (call.has("--range"))
        usual.range = call.text("--range") == "auto" ? std::nullopt
                                                     : std::optional(pair_of(call, "--range", "LOW,HIGH"));
    if (call.has("--no-colorbar")) usual.colorbar = false;
    if (call.has("--contours")) usual.contours = call.number("--contours");
    if (call.has("--slice-axis"))
        usual.slice_axis = static_cast<uint32_t>(call.choice("--slice-axis", {"0", "1", "2"}));
    if (call.has("--slice")) usual.slice = call.count("--slice");
    return usual;
}

ViewOptions view_options_of(const Invocation& call) {
    ViewOptions options;
    if (call.has("--size")) {
        const Shape sides = call.shape("--size");
        if (sides.empty() || sides.size() > 2)
            throw InputError("--size takes a width, or a width and height such as 1920x1080");
        options.width = side_of(sides[0]);
        if (sides.size() == 2) options.height = side_of(sides[1]);
    }
    if (call.has("--zoom")) options.viewport.zoom = call.number("--zoom");
    if (call.has("--center")) {
        const auto [row, column] = pair_of(call, "--center", "ROW,COLUMN");
        options.viewport.center = {row, column};
    }
    return options;
}

}  // namespace widegrid::cli
