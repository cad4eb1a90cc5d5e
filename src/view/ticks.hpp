// Round numbers to label a colour bar with.
#pragma once

#include <string>
#include <vector>

namespace widegrid::view {

inline constexpr size_t longest_label = 8;

struct Tick {
    double number = 0;
    std::string label;
};

struct Ticks {
    std::vector<Tick> ticks;  ///< Rising, and within the range.
    std::string base;         ///< Where whole numbers would be too long: what the labels are added to.
};

/// Not many more than `wanted`.
Ticks ticks_for(double low, double high, bool logarithmic, double wanted);

}  // namespace widegrid::view
