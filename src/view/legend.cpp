#include "view/legend.hpp"

#include <algorithm>
#include <cmath>

#include "view/font.hpp"
#include "view/ticks.hpp"

namespace widegrid::view {
namespace {

constexpr Colour ink{0.86, 0.88, 0.91};
constexpr Colour faint_ink{0.42, 0.45, 0.50};

// In the frame's units.
constexpr double bar_left = 16;
constexpr double bar_right = 32;
constexpr double tick_right = 37;
constexpr double label_left = 43;
constexpr double label_height = 10;
constexpr double tick_spacing = 90;

uint32_t mixed(uint32_t pixel, const Colour& colour, double cover) {
    uint32_t result = 0xff000000U;
    for (uint32_t k = 0; k < colour.size(); ++k) {
        const double channel = std::lerp((pixel >> (8 * k)) & 255U, 255 * colour[k], cover);
        result |= static_cast<uint32_t>(std::lround(channel)) << (8 * k);
    }
    return result;
}

double distance(const Segment& line, double x, double y) {
    const double across = line.x1 - line.x0;
    const double down = line.y1 - line.y0;
    const double along = std::clamp(
        (((x - line.x0) * across) + ((y - line.y0) * down)) / ((across * across) + (down * down)), 0.0, 1.0);
    const double dx = x - line.x0 - (along * across);
    const double dy = y - line.y0 - (along * down);
    return std::sqrt((dx * dx) + (dy * dy));
}

class Sheet {
public:
    explicit Sheet(const Region& area)
        : all_{.high = area.size()},
          pixels_(static_cast<size_t>(volume(all_.high)), background),
          cover_(pixels_.size()) {}

    void fill(const Region& area, const Colour& colour) {
        const uint32_t pixel = mixed(0, colour, 1);
        for_each_pixel(area, [&](int64_t, int64_t, size_t index) { pixels_[index] = pixel; });
    }

    // Where strokes meet, a pixel is no brighter than under one.
    void write(const std::vector<Segment>& strokes, double thickness) {
        const double reach = (thickness / 2) + 0.5;
        for (const Segment& line : strokes) {
            const Region near = rectangle(std::lround(std::min(line.y0, line.y1) - reach),
                                          std::lround(std::min(line.x0, line.x1) - reach),
                                          std::lround(std::max(line.y0, line.y1) + reach),
                                          std::lround(std::max(line.x0, line.x1) + reach));
            for_each_pixel(near, [&](int64_t x, int64_t y, size_t index) {
                const double cover = std::min(
                    reach - distance(line, static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5), 1.0);
                if (255 * cover <= cover_[index]) return;
                cover_[index] = static_cast<uint8_t>(255 * cover);
                pixels_[index] = mixed(background, ink, cover);
            });
        }
    }

    std::vector<uint32_t> take() { return std::move(pixels_); }

private:
    template <class Visit>
    void for_each_pixel(const Region& area, const Visit& visit) const {
        const Region part = intersect(area, all_);
        for (int64_t y = part.low[y_axis]; y < part.high[y_axis]; ++y) {
            for (int64_t x = part.low[x_axis]; x < part.high[x_axis]; ++x)
                visit(x, y, static_cast<size_t>((y * all_.high[x_axis]) + x));
        }
    }

    Region all_;
    std::vector<uint32_t> pixels_;
    std::vector<uint8_t> cover_;
};

}  // namespace

std::vector<uint32_t> draw_legend(const Frame& frame, const Scale& scale, const Palette& palette) {
    const auto pixels = [&](double units) { return std::lround(units * frame.unit); };
    const int64_t top = frame.inset;
    const int64_t bottom = frame.height - frame.inset;
    const auto length = static_cast<double>(bottom - top);
    const int64_t line = pixels(1);
    Sheet sheet(frame.legend);
    sheet.fill(rectangle(top - line, pixels(bar_left) - line, bottom + line, pixels(bar_right) + line),
               faint_ink);
    for (int64_t y = top; y < bottom; ++y) {
        sheet.fill(rectangle(y, pixels(bar_left), y + 1, pixels(bar_right)),
                   colour_at(palette, (static_cast<double>(bottom - y) - 0.5) / length));
    }

    // With its top and bottom on the centres of pixels, a digit is sharp.
    const auto height = static_cast<double>(2 * pixels(label_height / 2));
    const auto write = [&](std::string_view text, double left, int64_t row, double size) {
        sheet.write(
            strokes_of(text, static_cast<double>(pixels(left)) + 0.5, static_cast<double>(row) + 0.5, size),
            0.125 * size);
    };
    const Ticks ticks =
        ticks_for(scale.low, scale.high, scale.logarithmic, length / frame.unit / tick_spacing);
    for (const Tick& tick : ticks.ticks) {
        const int64_t row =
            bottom - std::lround(std::clamp(scale.level_of(tick.number), 0.0, 1.0) * (length + 1));
        sheet.fill(
            rectangle(row - (line / 2), pixels(bar_right), row - (line / 2) + line, pixels(tick_right)),
            faint_ink);
        write(tick.label, label_left, row, tick.label.size() > longest_label ? 0.8 * height : height);
    }
    constexpr size_t base_line = 14;
    for (size_t at = 0; at < ticks.base.size(); at += base_line)
        write(ticks.base.substr(at, base_line), bar_left - 2, bottom + pixels(at == 0 ? 15 : 28),
              0.8 * height);
    return sheet.take();
}

}  // namespace widegrid::view
