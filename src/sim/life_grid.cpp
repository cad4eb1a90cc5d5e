#include "sim/life_grid.hpp"

#include <fmt/format.h>

#include <cctype>

#include "layout/numerals.hpp"
#include "layout/text.hpp"
#include "widegrid/error.hpp"

namespace widegrid::sim {
namespace {

// 0, which to Golly is an endless side, also stands for anything that is not a number.
uint64_t side_of(std::string_view text) {
    return read_whole(text).value_or(0);
}

}  // namespace

std::optional<LifeGrid> take_grid(std::string& rule) {
    const size_t colon = rule.find(':');
    if (colon == std::string::npos) return std::nullopt;
    std::string suffix = lower_case(rule.substr(colon + 1));
    std::erase_if(suffix, [](unsigned char c) { return std::isspace(c) != 0; });
    if (suffix.starts_with('t') || suffix.starts_with('p')) {
        const std::string_view sides = std::string_view(suffix).substr(1);
        const size_t comma = sides.find(',');
        const uint64_t columns = side_of(sides.substr(0, comma));
        const uint64_t rows = comma == std::string_view::npos ? columns : side_of(sides.substr(comma + 1));
        if (rows > 0 && columns > 0) {
            rule.erase(colon);
            return LifeGrid{{rows, columns}, suffix.starts_with('t') ? LifeEdges::wrap : LifeEdges::dead};
        }
    }
    throw InputError(
        fmt::format("the grid {:?} is not a finite torus such as :T100,60 or plane such as :P100,60; give "
                    "the rule without it, and the grid's shape and edges apart",
                    rule.substr(colon, 40)));
}

}  // namespace widegrid::sim
