#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "layout/enum_names.hpp"
#include "layout/suggest.hpp"
#include "layout/text.hpp"
#include "widegrid/error.hpp"
#include "widegrid/parameter.hpp"

namespace widegrid {
namespace {

constexpr const auto& mode_names = enum_names<Mode>;

// Commas inside brackets belong to a fill value.
std::vector<std::string_view> split_axes(std::string_view text) {
    std::vector<std::string_view> axes;
    size_t start = 0;
    int depth = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '[' || text[i] == '(' || text[i] == '{') ++depth;
        if (text[i] == ']' || text[i] == ')' || text[i] == '}') --depth;
        if (text[i] == ',' && depth == 0) {
            axes.push_back(text.substr(start, i - start));
            start = i + 1;
        }
    }
    axes.push_back(text.substr(start));
    return axes;
}

Mode parse_mode(std::string_view name) {
    if (const auto mode = find_mode(name)) return *mode;
    const std::vector<std::string> names(mode_names.begin(), mode_names.end());
    throw InputError(
        fmt::format("{} is not a boundary: use one of {}, with a fill as in constant:1 or constant:[1,0,0]{}",
                    in_quotes(name), fmt::join(names, " "), did_you_mean(name, names)));
}

}  // namespace

std::string_view to_string(Mode mode) {
    return mode_names.at(static_cast<size_t>(mode));
}

std::optional<Mode> find_mode(std::string_view name) {
    const auto found = std::ranges::find(mode_names, name);
    if (found == mode_names.end()) return std::nullopt;
    return static_cast<Mode>(found - mode_names.begin());
}

Boundary Boundary::parse(std::string_view text) {
    std::vector<Mode> per_axis;
    std::optional<Value> outside;
    for (const std::string_view axis : split_axes(text)) {
        const size_t colon = axis.find(':');
        per_axis.push_back(parse_mode(trimmed(axis.substr(0, colon))));
        if (colon == std::string_view::npos) continue;
        if (per_axis.back() != Mode::constant) {
            throw InputError(fmt::format("boundary {}: only 'constant' takes a value", in_quotes(text)));
        }
        Value value = Value::parse(axis.substr(colon + 1));
        if (outside && to_string(*outside) != to_string(value)) {
            throw InputError(fmt::format("boundary {}: all axes share one constant", in_quotes(text)));
        }
        outside = std::move(value);
    }
    return Boundary(std::move(per_axis), outside.value_or(0));
}

}  // namespace widegrid
