#include "view/ticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace widegrid::view {
namespace {

// Keeps a tick at the end of a range that was rounded to f32.
constexpr double slack = 1e-6;

// "1.5e-7", not "1.5e-07".
std::string compact(const std::string& text) {
    const size_t at = text.find('e');
    return at == std::string::npos ? text
                                   : fmt::format("{}e{}", text.substr(0, at), std::stoi(text.substr(at + 1)));
}

int decade_of(double number) {
    return static_cast<int>(std::floor(std::log10(number) + 1e-12));
}

template <class Format>
bool label_all(Ticks& ticks, const Format& format) {
    for (Tick& tick : ticks.ticks) tick.label = compact(format(tick.number));
    return std::ranges::all_of(ticks.ticks,
                               [](const Tick& tick) { return tick.label.size() <= longest_label; });
}

Ticks even_ticks(double low, double high, double wanted) {
    const double rough = std::max(high / wanted - low / wanted, 1e-300);
    int decade = decade_of(rough);
    const double leading = rough / std::pow(10.0, decade);
    if (leading > 7) ++decade;
    const double step = std::pow(10.0, decade) * (leading > 7 || leading < 1.4 ? 1 : leading < 3.2 ? 2 : 5);
    const double first = std::ceil((low / step) - slack);
    const double count = std::floor((high / step) + slack) - first;
    Ticks ticks;
    for (int i = 0; i <= count; ++i)
        ticks.ticks.push_back({std::clamp((first + i) * step, low - (step * slack), high + (step * slack))});

    const auto plain = [&](double number) {
        return fmt::format("{:.{}f}", number + 0.0, std::max(-decade, 0));
    };
    const auto scientific = [&](double number) {
        return number == 0
                   ? "0"
                   : fmt::format("{:.{}e}", number, std::max(decade_of(std::abs(number)) - decade, 0));
    };
    if (label_all(ticks, plain) || label_all(ticks, scientific)) return ticks;
    const double base = ticks.ticks.front().number;
    const int digits = decade_of(std::max(-low, high)) - decade + 1;
    // Numbers that are long only by their exponent gain nothing from a base.
    if (digits <= 2) return ticks;
    ticks.base = compact(fmt::format("{:.{}g}", base, digits));
    label_all(ticks, [&](double number) {
        return fmt::format("+{:.3g}", std::round((number - base) / step) * step);
    });
    return ticks;
}

Ticks logarithmic_ticks(double low, double high, double wanted) {
    const double decades = std::log10(high / low);
    const auto stride = static_cast<int>(std::ceil(decades / wanted));
    Ticks ticks;
    for (int decade = decade_of(low); decade <= decade_of(high) + 1; ++decade) {
        for (const int leading : {1, 2, 5}) {
            const double number = leading * std::pow(10.0, decade);
            const bool chosen = leading == 1 ? decade % stride == 0 : decades * 2.5 <= wanted;
            if (!chosen || number < low * (1 - slack) || number / (1 + slack) > high) continue;
            ticks.ticks.push_back({number, low > 1e-4 && high < 1e6 ? fmt::format("{:g}", number)
                                                                    : fmt::format("{}e{}", leading, decade)});
        }
    }
    return ticks;
}

}  // namespace

Ticks ticks_for(double low, double high, bool logarithmic, double wanted) {
    wanted = std::max(wanted, 3.0);
    return logarithmic && high / low >= 10 ? logarithmic_ticks(low, high, wanted)
                                           : even_ticks(low, high, wanted);
}

}  // namespace widegrid::view
