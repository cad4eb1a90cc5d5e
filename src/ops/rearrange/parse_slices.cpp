#include <fmt/format.h>

#include <charconv>
#include <limits>

#include "layout/text.hpp"
#include "widegrid/error.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid {
namespace {

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    while (true) {
        const size_t end = text.find(separator);
        parts.push_back(trimmed(text.substr(0, end)));
        if (end == std::string_view::npos) return parts;
        text.remove_prefix(end + 1);
    }
}

[[noreturn]] void refuse(std::string_view item) {
    throw InputError(fmt::format("{} is not an index, start:stop:step, '...' or None", in_quotes(item)));
}

// Python's integers have no limit, so an end of a slice may be any size.
int64_t number(std::string_view text, std::string_view item) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc::invalid_argument || end != text.data() + text.size()) refuse(item);
    if (error == std::errc{}) return value;
    if (!item.contains(':'))
        throw InputError(fmt::format("the index {} is out of range for any array", in_quotes(item)));
    return text.starts_with('-') ? std::numeric_limits<int64_t>::min() : std::numeric_limits<int64_t>::max();
}

Slices::value_type parse_item(std::string_view item) {
    if (item == "...") return Ellipsis{};
    if (item == "None") return NewAxis{};
    const std::vector<std::string_view> parts = split(item, ':');
    if (parts.size() == 1) return number(item, item);
    if (parts.size() > 3) refuse(item);
    const auto part = [&](size_t i) -> std::optional<int64_t> {
        if (i >= parts.size() || parts[i].empty() || parts[i] == "None") return {};
        return number(parts[i], item);
    };
    return Slice{part(0), part(1), part(2).value_or(1)};
}

}  // namespace

Slices parse_slices(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
    std::vector<std::string_view> items = split(text, ',');
    if (items.back().empty()) items.pop_back();
    Slices slices;
    for (const std::string_view item : items) slices.push_back(parse_item(item));
    return slices;
}

}  // namespace widegrid
