#include "widegrid/until.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "layout/enum_names.hpp"
#include "layout/numerals.hpp"
#include "widegrid/error.hpp"

namespace widegrid {

Until Until::parse(std::string_view text) {
    std::string compact(text);
    std::erase_if(compact, [](unsigned char c) { return std::isspace(c) != 0; });
    const auto& signs = enum_names<Comparison>;
    const size_t at = std::min(compact.find_first_of("<>=!"), compact.size());
    const std::string_view rest = std::string_view(compact).substr(at);
    const auto sign =
        std::ranges::find_if(signs, [&](std::string_view each) { return rest.starts_with(each); });
    Until until{.accum = compact.substr(0, at), .comparison = static_cast<Comparison>(sign - signs.begin())};
    if (at > 0 && sign != signs.end()) {
        const char* end = rest.data() + rest.size();
        const auto result =
            real_from_chars(rest.data() + std::string_view(*sign).size(), end, until.threshold);
        if (result.ec == std::errc{} && result.ptr == end) return until;
    }
    throw InputError(
        fmt::format("'{}' is not a condition: write an accum's name, one of < <= > >= == !=, and a number, "
                    "as in 'res<1e-6'",
                    text));
}

bool Until::holds(double value) const {
    switch (comparison) {
        case Comparison::at_most: return value <= threshold;
        case Comparison::below: return value < threshold;
        case Comparison::at_least: return value >= threshold;
        case Comparison::above: return value > threshold;
        case Comparison::equal: return value == threshold;
        case Comparison::unequal: return value < threshold || value > threshold;
    }
    return false;
}

}  // namespace widegrid
