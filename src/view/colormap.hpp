// Colour maps: smooth paths through OKLab, in which equal steps look equally large.
#pragma once

#include <array>
#include <string_view>

namespace widegrid::view {

/// sRGB values from 0 to 1.
using Colour = std::array<double, 3>;

/// The colours of a range, evenly spaced from its low end to its high end. Those between are interpolated.
using Palette = std::array<Colour, 65>;

/// Throws InputError for a name that is neither empty nor a colour map's.
void check_colormap(std::string_view name);

/// With no name, a map that suits the range. The diverging one has its middle at zero, if the range holds
/// that.
Palette palette_for(std::string_view name, double low, double high);

Colour colour_at(const Palette& palette, double level);

}  // namespace widegrid::view
