#include "view/scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "layout/cast.hpp"
#include "layout/rounding.hpp"
#include "ops/block.hpp"
#include "view/crew.hpp"
#include "view_range.wgsl.hpp"

namespace widegrid::view {
namespace {

using Range = std::pair<double, double>;

constexpr int64_t most_boxes = 2048;
// Shaders hold numbers relative to the middle of a logarithmic range, in f32.
constexpr double widest_ratio = 1e50;
constexpr uint64_t top_bit = uint64_t{1} << 63;

// The inverse of scalar.wgsl's key, for the type that shaders see.
double number_of(Scalar seen, uint64_t key) {
    const uint64_t sign = size_of(seen) == 8 ? top_bit : uint64_t{1} << 31;
    const uint64_t bits = (key & sign) != 0 ? key ^ sign : ~key;
    if (seen == Scalar::f64) return std::bit_cast<double>(bits);
    if (seen == Scalar::f32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
    return is_signed_integer(seen) ? static_cast<double>(static_cast<int64_t>(key - sign))
                                   : static_cast<double>(key);
}

std::optional<Range> finite_range(const Subject& subject, const Pieces& pieces) {
    runtime::Context& context = pieces.context();
    const int64_t lanes = ops::lanes_within(context.limits());
    ops::Shader shader("a picture's range", wgsl::view_range);
    pieces.add_to(shader, 2, false);
    add_crews(shader, lanes);

    const int64_t boxes = std::min(most_boxes, pieces.scratch_bytes() / 16);
    const ops::Block found =
        ops::Block::make(context, Type::vector(Scalar::u32, 4), boxes, ops::Block::Contents::zeros);
    pieces.for_each(subject.plane(), [&](const Piece& piece) {
        const Extent size = piece.cells.size();
        const int64_t wanted = std::clamp<int64_t>(volume(size) / (16 * lanes), 1, boxes);
        const int64_t wide = round_up(ceil_div(size[x_axis], wanted), lanes);
        const int64_t across = ceil_div(size[x_axis], wide);
        const int64_t high = ceil_div(size[y_axis], wanted / across);
        const Crew crew(high, std::min(wide, size[x_axis]), lanes);
        const Words job = joined({{across, wide, high}, crew.words(), Words(8), piece.words});
        shader.run(context, ceil_div(across * ceil_div(size[y_axis], high) * crew.size(), lanes), job,
                   {found.window, piece.window}, work_of(subject, piece.cells));
    });
    std::vector<std::array<uint64_t, 2>> extremes(static_cast<size_t>(boxes));
    ops::download(context, found, std::as_writable_bytes(std::span(extremes)));
    std::array<uint64_t, 2> all{};
    for (const auto& each : extremes) all = {std::max(all[0], each[0]), std::max(all[1], each[1])};
    if (all[0] == 0 && all[1] == 0) return {};
    const Scalar seen = subject.show == Show::magnitude ? Scalar::f32 : seen_as(subject.scalar());
    return Range{number_of(seen, size_of(seen) == 8 ? ~all[0] : ~static_cast<uint32_t>(all[0])),
                 number_of(seen, all[1])};
}

// What white is, and opaque.
double full_channel(Scalar scalar) {
    if (!is_integer(scalar) || scalar == Scalar::boolean) return 1;
    return scalar == Scalar::u16 ? 65535 : 255;
}

Range range_for(const Subject& subject, const Pieces& pieces) {
    const Style& style = subject.style;
    if (style.range) {
        if (style.logarithmic && style.range->second / widest_ratio > style.range->first * (1 + 1e-9))
            throw InputError(
                fmt::format("a logarithmic range may span a factor of at most {}", widest_ratio));
        return *style.range;
    }
    if (!subject.has_scale()) return {0, subject.show == Show::colour ? full_channel(subject.scalar()) : 1};
    const auto [low, high] =
        finite_range(subject, pieces).value_or(style.logarithmic ? Range{1, 10} : Range{0, 1});
    if (low < high) return {style.logarithmic ? std::max(low, high / widest_ratio) : low, high};
    if (style.logarithmic) return low > 1 ? Range{low / 10, low} : Range{low, low * 10};
    return low == 0 ? Range{0, 1} : Range{std::min(low, 0.0), std::max(low, 0.0)};
}

// An integer's key, and the number that it stands for.
std::pair<uint64_t, double> key_near(Scalar scalar, double number) {
    const int bits = size_of(scalar) == 8 ? 64 : 32;
    const double end = std::ldexp(1.0, is_signed_integer(scalar) ? bits - 1 : bits);
    const double whole =
        std::floor(std::clamp(number, is_signed_integer(scalar) ? -end : 0, std::nextafter(end, 0)));
    if (!is_signed_integer(scalar)) return {static_cast<uint64_t>(whole), whole};
    return {static_cast<uint64_t>(static_cast<int64_t>(whole)) + (uint64_t{1} << (bits - 1)), whole};
}

}  // namespace

Scale::Scale(const Subject& subject, const Pieces& pieces) : logarithmic(subject.style.logarithmic) {
    std::tie(low, high) = range_for(subject, pieces);
    const Scalar scalar = subject.scalar();
    const double size = logarithmic ? std::sqrt(low) * std::sqrt(high) : std::max(-low, high);
    exact = subject.show == Show::values && !logarithmic && high - low < size / 1024 &&
            (scalar == Scalar::f64 || is_integer(scalar));
    zero = logarithmic ? 0 : low;
    unit = logarithmic ? size : std::min(high - low, std::numeric_limits<double>::max());

    // Numbers are brought near 1 by a power of two, so that nothing overflows.
    int power = scalar == Scalar::f64 ? std::ilogb(size) : std::clamp(std::ilogb(size), -120, 120);
    int64_t exponent = scalar == Scalar::f64 ? power : 0;
    uint64_t key = 0;
    double origin = std::ldexp(zero, -power);
    if (exact && scalar == Scalar::f64) {
        power -= 54;
        exponent = power + 1075;
        key = static_cast<uint64_t>(static_cast<int64_t>(std::ldexp(low, -power))) ^ top_bit;
        origin = low < 0 ? -1 : 0;  // The shader negates by complement.
    } else if (exact) {
        power = 0;
        std::tie(key, origin) = key_near(scalar, low);
        origin = low - origin;
    }
    const double span =
        logarithmic ? std::ldexp(size, -power) : std::ldexp(high, -power) - std::ldexp(low, -power);
    const double opaque = std::ldexp(full_channel(scalar), scalar == Scalar::f64 ? -power : 0);
    words = {static_cast<int64_t>(key & 0xffffffffU),
             static_cast<int64_t>(key >> 32),
             exponent,
             float_word(scalar == Scalar::f64 ? 1 : std::ldexp(1.0, -power)),
             float_word(origin),
             float_word(1 / span),
             float_word(logarithmic ? 1 / std::log2(high / low) : 0),
             float_word(opaque)};
}

double Scale::level_of(double number) const {
    if (logarithmic) return std::log(number / low) / std::log(high / low);
    return ((number / 2) - (low / 2)) / ((high / 2) - (low / 2));
}

}  // namespace widegrid::view
