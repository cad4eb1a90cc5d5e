#include "view/font.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace widegrid::view {
namespace {

// Glyphs are drawn in a box 6 wide and 10 high, with y upward.
constexpr double glyph_height = 10;

struct Line {
    char glyph;
    Segment ends;
};

// Part of an ellipse, between angles in degrees.
struct Arc {
    char glyph;
    double x;
    double y;
    double x_radius;
    double y_radius;
    double from = 0;
    double to = 360;
};

constexpr std::array<Line, 18> lines{{
    {'1', {1, 8.2, 3.6, 10}},
    {'1', {3.6, 10, 3.6, 0}},
    {'2', {5.14, 5.4, 0.2, 0}},
    {'2', {0.2, 0, 6, 0}},
    {'4', {4.6, 0, 4.6, 10}},
    {'4', {4.6, 10, 0, 2.8}},
    {'4', {0, 2.8, 6.2, 2.8}},
    {'5', {5.4, 10, 1, 10}},
    {'5', {1, 10, 0.6, 5.3}},
    {'7', {0, 10, 6, 10}},
    {'7', {6, 10, 2, 0}},
    {'.', {0.6, 0, 0.6, 0.5}},
    {'.', {1, 0, 1, 0.5}},
    {'-', {0.6, 4.5, 5.2, 4.5}},
    {'+', {0.2, 4.5, 5.8, 4.5}},
    {'+', {3, 1.7, 3, 7.3}},
    {'e', {0.2, 3.5, 5.8, 3.5}},
    {'3', {2.2, 5.2, 2.9, 5.2}},
}};

constexpr std::array<Arc, 12> arcs{{
    {'0', 3, 5, 3, 5},
    {'2', 3, 7.2, 2.8, 2.8, 160, -40},
    {'3', 2.9, 7.6, 2.6, 2.4, 150, -90},
    {'3', 2.9, 2.6, 3, 2.6, 90, -155},
    {'5', 2.9, 3.2, 3.1, 3.2, 138, -150},
    {'6', 3, 3.1, 3, 3.1},
    {'6', 4.4, 3.6, 4.4, 6.4, 83, 185},
    {'8', 3, 7.65, 2.6, 2.35},
    {'8', 3, 2.65, 3, 2.65},
    {'9', 3, 6.9, 3, 3.1},
    {'9', 1.6, 6.4, 4.4, 6.4, -97, 5},
    {'e', 3, 3.5, 2.8, 3.5, 0, 315},
}};

}  // namespace

std::vector<Segment> strokes_of(std::string_view text, double left, double middle, double height) {
    constexpr int arc_segments = 20;
    const double size = height / glyph_height;
    const double bottom = middle + (height / 2);
    std::vector<Segment> strokes;
    const auto add = [&](const Segment& ends) {
        strokes.push_back({left + (size * ends.x0), bottom - (size * ends.y0), left + (size * ends.x1),
                           bottom - (size * ends.y1)});
    };
    for (const char glyph : text) {
        for (const Line& line : lines) {
            if (line.glyph == glyph) add(line.ends);
        }
        for (const Arc& arc : arcs) {
            const auto angle = [&](double step) {
                return std::lerp(arc.from, arc.to, step / arc_segments) * std::numbers::pi / 180;
            };
            for (int step = 0; arc.glyph == glyph && step < arc_segments; ++step) {
                add({arc.x + (arc.x_radius * std::cos(angle(step))),
                     arc.y + (arc.y_radius * std::sin(angle(step))),
                     arc.x + (arc.x_radius * std::cos(angle(step + 1))),
                     arc.y + (arc.y_radius * std::sin(angle(step + 1)))});
            }
        }
        left += size * (glyph == '.' ? 4 : 8.4);
    }
    return strokes;
}

}  // namespace widegrid::view
