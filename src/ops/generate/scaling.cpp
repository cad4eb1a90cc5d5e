#include "ops/generate/scaling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "layout/cast.hpp"
#include "widegrid/error.hpp"

namespace widegrid::ops {
namespace {

// `value` as an array of `type` would hold it, widened to T, which is `wide`.
template <class T>
T as_held(const Value& value, Scalar type, Scalar wide, std::string_view what) {
    const std::vector<std::byte> cell = value.pack(type, what);
    T number{};
    cast_scalars({type, cell.data(), cell.size()}, {wide, reinterpret_cast<std::byte*>(&number), sizeof(T)},
                 1);
    return number;
}

double finite(double value, std::string_view what) {
    if (!std::isfinite(value)) throw InputError(fmt::format("{} must be finite, not {}", what, value));
    return value;
}

void require_float(Scalar type, std::string_view name) {
    if (!is_float(type))
        throw InputError(fmt::format("{} numbers are f16, f32 or f64, not {}", name, to_string(type)));
}

// Fixed point in which numbers below 2^bits take at most 62 bits.
struct FixedPoint {
    int exponent;
    int most_lead;

    FixedPoint(Scalar type, int bits) {
        const int least_normal = type == Scalar::f16 ? -14 : type == Scalar::f32 ? -126 : -1022;
        exponent = std::max(bits, least_normal) - 62;
        most_lead = exponent + 62 - least_normal;
    }
    [[nodiscard]] double operator()(double value) const { return std::ldexp(value, -exponent); }
};

int bits_of(double size) {
    return size == 0 ? std::numeric_limits<int16_t>::min() : std::ilogb(size) + 1;
}

uint64_t wrapped(double whole) {
    return static_cast<uint64_t>(static_cast<int64_t>(whole));
}

Scaling scaling(const Uniform& uniform, Scalar type) {
    require_float(type, "uniform");
    const auto low = as_held<double>(finite(uniform.low, "low"), type, Scalar::f64, "low");
    const auto high = as_held<double>(finite(uniform.high, "high"), type, Scalar::f64, "high");
    if (low >= high) {
        throw InputError(
            fmt::format("no {} is at least {} and below {}", to_string(type), uniform.low, uniform.high));
    }
    const FixedPoint fixed(type, bits_of(std::max(std::abs(low), std::abs(high))));
    // A tiny end may vanish in fixed point, and must still hold.
    const uint64_t first = wrapped(std::max(std::ceil(fixed(low)), low > 0 ? 1 : -HUGE_VAL));
    return {.offset = first, .scale = wrapped(std::floor(fixed(high))) - first, .most_lead = fixed.most_lead};
}

Scaling scaling(const Normal& normal, Scalar type) {
    require_float(type, "normal");
    if (finite(normal.deviation, "the deviation") < 0)
        throw InputError(fmt::format("the deviation must not be negative, but is {}", normal.deviation));
    const std::string_view what = "the mean with ten deviations";
    const double farthest = std::abs(finite(normal.mean, "the mean")) + (10 * normal.deviation);
    as_held<double>(finite(farthest, what), type, Scalar::f64, what);
    const FixedPoint fixed(type, std::max(bits_of(std::abs(normal.mean)) + 1, bits_of(normal.deviation) + 5));
    return {.offset = wrapped(fixed(normal.mean)),
            .scale = wrapped(32 * fixed(normal.deviation)),
            .most_lead = fixed.most_lead};
}

// The whole number before `high`, which may be one past the type's range.
Value before(const Value& high, std::string_view empty) {
    if (const auto* real = std::get_if<double>(&high.data()); real != nullptr && *real == 0x1p64)
        return std::numeric_limits<uint64_t>::max();
    const auto* whole = std::get_if<uint64_t>(&high.data());
    const auto* real = std::get_if<double>(&high.data());
    if ((whole != nullptr && *whole > 0) || (real != nullptr && *real > 0))
        return as_held<uint64_t>(high, Scalar::u64, Scalar::u64, "high") - 1;
    const auto number = as_held<int64_t>(high, Scalar::i64, Scalar::i64, "high");
    if (number == std::numeric_limits<int64_t>::min()) throw InputError(std::string(empty));
    return number - 1;
}

Scaling scaling(const Integers& integers, Scalar type) {
    if (!is_integer(type) && type != Scalar::boolean)
        throw InputError(
            fmt::format("random integers need an integer type or bool, not {}", to_string(type)));
    const bool is_signed = is_signed_integer(type);
    const Scalar wide = is_signed ? Scalar::i64 : Scalar::u64;
    const std::string_view empty = "there are no integers to draw: high must be above low";
    const uint64_t first = integers.low ? as_held<uint64_t>(*integers.low, type, wide, "low")
                                        : static_cast<uint64_t>(least_of(type));
    const uint64_t last = integers.high
                              ? as_held<uint64_t>(before(*integers.high, empty), type, wide, "high - 1")
                              : greatest_of(type);
    if (is_signed ? static_cast<int64_t>(last) < static_cast<int64_t>(first) : last < first)
        throw InputError(std::string(empty));
    const uint64_t count = last - first + 1;
    if (size_of(type) < 8) return {first, count, ((uint64_t{1} << 32) % count) << 32};
    return {first, count, count == 0 ? 0 : (0 - count) % count};
}

}  // namespace

int mantissa_bits(Scalar type) {
    switch (type) {
        case Scalar::f16: return 10;
        case Scalar::f32: return 23;
        case Scalar::f64: return 52;
        default: return 0;
    }
}

Scaling scaling_of(const Distribution& distribution, Scalar type) {
    return std::visit([&](const auto& each) { return scaling(each, type); }, distribution);
}

}  // namespace widegrid::ops
