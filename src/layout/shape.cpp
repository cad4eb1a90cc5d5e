#include "widegrid/shape.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "layout/numerals.hpp"
#include "layout/text.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

constexpr uint64_t max_count = uint64_t{1} << 62;

// `unit` is in lower case. A bare letter is binary, as in "2G".
std::optional<uint64_t> unit_size(std::string_view unit) {
    if (unit.empty() || unit == "b") return 1;
    const size_t power = std::string_view("kmgtp").find(unit.front());
    const std::string_view rest = unit.substr(1);
    if (power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "i" || rest == "ib")) {
        return std::nullopt;
    }
    uint64_t size = 1;
    for (size_t i = 0; i <= power; ++i) size *= rest == "b" ? 1000 : 1024;
    return size;
}

}  // namespace

uint64_t cell_count(const Shape& shape) {
    // Empty axes are left out of the check, so that no product of some of the axes can overflow either.
    uint64_t count = 1;
    for (const uint64_t axis : shape) {
        if (axis > max_count / count) {
            throw InputError(fmt::format("the shape {} is too large: an array has at most 2^62 cells",
                                         format_shape(shape)));
        }
        count *= std::max<uint64_t>(axis, 1);
    }
    return std::ranges::contains(shape, 0) ? 0 : count;
}

Shape parse_shape(std::string_view text) {
    std::string_view rest = trimmed(text);
    const bool tuple = rest.starts_with('(') && rest.ends_with(')');
    if (tuple) rest = trimmed(rest.substr(1, rest.size() - 2));
    Shape shape;
    for (bool more = !tuple || !rest.empty(); more;) {
        const size_t end = rest.find_first_of(tuple ? "," : "xX,");
        const auto axis = read_whole(trimmed(rest.substr(0, end)));
        if (!axis) {
            throw InputError(fmt::format(
                "{} is not a shape: write whole numbers joined by x, as in 2000x3000", in_quotes(text)));
        }
        if (shape.size() == max_rank) throw InputError(fmt::format("a shape has at most {} axes", max_rank));
        shape.push_back(*axis);
        if (end == std::string_view::npos) break;
        rest.remove_prefix(end + 1);
        more = !tuple || !rest.empty();
    }
    cell_count(shape);
    return shape;
}

std::string format_shape(const Shape& shape) {
    return shape.empty() ? "()" : fmt::format("{}", fmt::join(shape, "x"));
}

uint64_t parse_bytes(std::string_view text) {
    const std::string_view number = text.substr(0, text.find_first_not_of("0123456789. "));
    if (const auto unit = unit_size(lower_case(trimmed(text.substr(number.size()))))) {
        const auto whole = read_whole(trimmed(number));
        if (whole && *whole <= max_count / *unit) return *whole * *unit;
        if (const auto real = read_real(trimmed(number)); real && (*unit > 1 || whole)) {
            const double bytes = std::round(*real * static_cast<double>(*unit));
            if (!whole && bytes <= static_cast<double>(max_count)) return static_cast<uint64_t>(bytes);
            throw InputError(fmt::format("{} is too large: a size is at most 2^62 bytes", in_quotes(text)));
        }
    }
    throw InputError(fmt::format("{} is not a size: write it as 4096, 512MiB or 1.5GB", in_quotes(text)));
}

std::string format_bytes(uint64_t bytes) {
    constexpr std::array<std::string_view, 7> units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto size = static_cast<double>(bytes);
    size_t unit = 0;
    for (; size >= 1024; ++unit) size /= 1024;
    return fmt::format("{:.{}g} {}", size, size < 999.5 ? 3 : 4, units.at(unit));
}

void for_each_slab(const Shape& shape, uint64_t max_cells, const std::function<void(const Box&)>& visit) {
    if (cell_count(shape) == 0) return;
    Box box{Shape(shape.size(), 0), shape};
    uint64_t room = std::max<uint64_t>(max_cells, 1);
    size_t whole = shape.size();  // The axes from here on are not cut.
    for (; whole > 0 && shape[whole - 1] <= room; --whole) room /= shape[whole - 1];
    if (whole == 0) {
        visit(box);
        return;
    }
    const size_t cut = whole - 1;
    std::fill_n(box.shape.begin(), cut, 1);
    while (box.start.front() < shape.front()) {
        box.shape[cut] = std::min(room, shape[cut] - box.start[cut]);
        visit(box);
        box.start[cut] += box.shape[cut];
        for (size_t axis = cut; axis > 0 && box.start[axis] == shape[axis]; --axis) {
            box.start[axis] = 0;
            ++box.start[axis - 1];
        }
    }
}

}  // namespace widegrid
