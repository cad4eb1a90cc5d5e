#include "ops/filters/stage.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "filter_common.wgsl.hpp"
#include "layout/cast.hpp"
#include "layout/rounding.hpp"
#include "layout/text.hpp"

namespace widegrid::ops::filters {
namespace {

size_t trailing_ones(const Extent& size) {
    return size[2] > 1 ? 0 : size[1] > 1 ? 1 : 2;
}

// The offsets of the window's cell (i, j, k), such as "j - 2, k - 2".
std::string offsets_of(const Placed& window, size_t rank) {
    std::vector<std::string> offsets;
    for (size_t axis = 3 - rank; axis < 3; ++axis) {
        const size_t loop = axis + trailing_ones(window.size);
        offsets.push_back(window.size[axis] > 1 ? fmt::format("{} - {}", "ijk"[loop], -window.first[axis])
                                                : "0");
    }
    return fmt::format("{}", fmt::join(offsets, ", "));
}

// The footprint as a bit for each cell, with each row in words of its own; SEED is a cell that it covers.
std::string footprint_of(const Placed& window) {
    const Extent size = loop_size(window);
    const bool full = window.count() == volume(size);
    const int64_t words = ceil_div(size[2], 32);
    std::vector<uint32_t> bits(full ? 1 : size[0] * size[1] * words);
    int64_t seed = 0;
    for (int64_t cell = 0; !full && cell < volume(size); ++cell) {
        if (window.values[cell] == 0) continue;
        seed = cell;
        bits[(cell / size[2] * words) + (cell % size[2] / 32)] |= 1U << (cell % size[2] % 32);
    }
    return fmt::format(
        "const SIZE$ = vec3i({});\nconst COUNT$ = {}i;\nconst FULL$ = {};\nconst FOOTPRINT$ = array({}u);\n"
        "const SEED$ = vec3i({}, {}, {});\n",
        fmt::join(size, ", "), window.count(), full, fmt::join(bits, "u, "), seed / size[2] / size[1],
        seed / size[2] % size[1], seed % size[2]);
}

std::string types_of(const Stage& stage) {
    const bool wide = size_of(stage.acc) == 8 || size_of(stage.to) == 8;
    return fmt::format(
        "alias From$ = {};\nalias Acc$ = {};\nalias To$ = {};\nalias Whole$ = {};\nconst WHOLE_BITS$ = {};\n"
        "const TO_BITS$ = {};\nconst TO_SIGNED$ = {};\nconst TRUNCATES$ = {};\nconst SLACK$ = {};\n",
        to_string(stage.from), to_string(stage.acc), to_string(stage.to), wide ? "i64" : "i32",
        wide ? 64 : 32, stage.to == Scalar::boolean ? 1 : 8 * size_of(stage.to), is_signed_integer(stage.to),
        is_whole(stage.to) && stage.fold == Fold::sum,
        stage.rounds ? std::ldexp(1.0, wide ? -50 : -21) : 0.0);
}

}  // namespace

Extent loop_size(const Placed& window) {
    Extent size = window.size;
    std::rotate(size.rbegin(), size.rbegin() + static_cast<std::ptrdiff_t>(trailing_ones(size)), size.rend());
    return size;
}

std::string text_of(const Stage& stage, size_t number, size_t rank) {
    std::string text = fmt::format(
        "{}{}const SUMS$ = {};\nconst LEAST$ = {};\nconst DIVISOR$ = {};\nconst BINARY$ = {};\n{}\n{}\n{}\n",
        types_of(stage), footprint_of(stage.window), stage.fold == Fold::sum, stage.fold == Fold::minimum,
        stage.divisor, stage.binary, stage.declarations, wgsl::filter_common, stage.wgsl);
    replace_all(text, "$OFFSET", offsets_of(stage.window, rank));
    replace_all(text, "$WEIGHTS", stage.weights_type);
    replace_all(text, "$", std::to_string(number));
    return text;
}

Scalar comparable(Scalar scalar) {
    return scalar == Scalar::boolean ? Scalar::u32 : seen_as(scalar);
}

bool is_whole(Scalar scalar) {
    return is_integer(scalar) || scalar == Scalar::boolean;
}

Value saturated(double value, Scalar scalar) {
    const bool whole = is_whole(scalar);
    if (!whole && scalar != Scalar::unorm8) {
        const double largest = scalar == Scalar::f16 ? 65504 : std::numeric_limits<float>::max();
        const bool overflows = scalar != Scalar::f64 && std::abs(value) > largest;
        return overflows ? value * std::numeric_limits<double>::infinity() : value;
    }
    if (std::isnan(value)) return 0;
    if (!whole) return std::clamp(value, 0.0, 1.0);
    const uint32_t bits =
        scalar == Scalar::boolean ? 1 : (8 * size_of(scalar)) - (is_signed_integer(scalar) ? 1 : 0);
    const double end = std::ldexp(1.0, static_cast<int>(bits));
    if (value >= end) return std::numeric_limits<uint64_t>::max() >> (64 - bits);
    return std::trunc(std::max(value, is_signed_integer(scalar) ? -end : 0.0)) + 0.0;
}

}  // namespace widegrid::ops::filters
