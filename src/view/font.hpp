// A font of strokes for numbers: digits, '.', '-', '+' and 'e'.
#pragma once

#include <string_view>
#include <vector>

namespace widegrid::view {

/// In pixels, with y downward.
struct Segment {
    double x0;
    double y0;
    double x1;
    double y1;
};

/// The centre lines of a text that starts at `left`, with digits `height` high around the line `middle`.
std::vector<Segment> strokes_of(std::string_view text, double left, double middle, double height);

}  // namespace widegrid::view
