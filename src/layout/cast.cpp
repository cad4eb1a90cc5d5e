#include "layout/cast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstring>
#include <limits>
#include <utility>

#include "widegrid/error.hpp"

namespace widegrid {
namespace {

static_assert(std::endian::native == std::endian::little, "packed cells are little-endian");

// Scalars that C++ has no arithmetic type for, or whose bytes may hold anything.
enum class Half : uint16_t {};
enum class Unorm : uint8_t {};
enum class Flag : uint8_t {};

template <class Visitor>
auto visit_scalar(Scalar scalar, Visitor visitor) {
    switch (scalar) {
        case Scalar::f32: return visitor(float{});
        case Scalar::i32: return visitor(int32_t{});
        case Scalar::u32: return visitor(uint32_t{});
        case Scalar::boolean: return visitor(Flag{});
        case Scalar::u8: return visitor(uint8_t{});
        case Scalar::i8: return visitor(int8_t{});
        case Scalar::u16: return visitor(uint16_t{});
        case Scalar::i16: return visitor(int16_t{});
        case Scalar::f16: return visitor(Half{});
        case Scalar::unorm8: return visitor(Unorm{});
        case Scalar::f64: return visitor(double{});
        case Scalar::i64: return visitor(int64_t{});
        case Scalar::u64: return visitor(uint64_t{});
    }
    throw InternalError("unknown scalar type");
}

constexpr uint32_t half_sign = 0x8000;
constexpr uint32_t half_infinity = 0x7c00;
constexpr uint32_t half_nan = 0x7e00;
constexpr uint32_t half_least_normal = 0x400;
constexpr int half_shift = 52 - 10;
constexpr uint64_t half_rebias = uint64_t{1023 - 15} << 10;

Half to_half(double value) {
    const double size = std::abs(value);
    uint64_t bits = 0;
    if (std::isnan(value)) {
        bits = half_nan;
    } else if (size >= 65520.0) {
        bits = half_infinity;
    } else if (size < 0x1p-14) {
        // Doubles near 2^28 are as far apart as subnormal halves, so the sum does the rounding.
        bits = std::bit_cast<uint64_t>(size + 0x1p28) - std::bit_cast<uint64_t>(0x1p28);
    } else {
        const auto wide = std::bit_cast<uint64_t>(size);
        const uint64_t to_even = (uint64_t{1} << (half_shift - 1)) - 1 + ((wide >> half_shift) & 1);
        bits = ((wide + to_even) >> half_shift) - half_rebias;
    }
    return static_cast<Half>(bits | (std::signbit(value) ? half_sign : 0));
}

// Every scalar widens without loss to double, int64_t or uint64_t, so there are 3 sources, not 13, per
// target.
template <class T>
auto widen(T value) {
    if constexpr (std::same_as<T, Half>) {
        const auto bits = static_cast<uint32_t>(value);
        const uint32_t magnitude = bits & ~half_sign;
        double size = std::bit_cast<double>((magnitude + half_rebias) << half_shift);
        if (magnitude < half_least_normal) size = magnitude * 0x1p-24;
        if (magnitude == half_infinity) size = std::numeric_limits<double>::infinity();
        if (magnitude > half_infinity) size = std::numeric_limits<double>::quiet_NaN();
        return (bits & half_sign) != 0 ? -size : size;
    } else if constexpr (std::same_as<T, Unorm>) {
        return static_cast<uint8_t>(value) / 255.0;
    } else if constexpr (std::same_as<T, Flag>) {
        return value == Flag{} ? 0.0 : 1.0;
    } else if constexpr (sizeof(T) == 8) {
        return value;
    } else {
        return static_cast<double>(value);
    }
}

template <std::integral To, class Wide>
bool holds(Wide value) {
    using Range = std::numeric_limits<To>;
    if constexpr (std::integral<Wide>) {
        return std::in_range<To>(value);
    } else {
        constexpr double past_max = 2.0 * static_cast<double>(To{1} << (Range::digits - 1));
        return value >= static_cast<double>(Range::min()) && value < past_max &&
               static_cast<double>(static_cast<To>(value)) == value;
    }
}

template <class Wide>
bool same_number(Wide before, double after) {
    if constexpr (std::integral<Wide>) {
        return holds<Wide>(after) && static_cast<Wide>(after) == before;
    } else {
        return after == before || std::isnan(before);
    }
}

// Returns whether `value` fits.
template <class To, class Wide>
bool narrow(Wide value, To& result, bool& rounded) {
    if constexpr (std::integral<To>) {
        if (!holds<To>(value)) return false;
        result = static_cast<To>(value);
        return true;
    } else if constexpr (std::same_as<To, Flag>) {
        result = Flag{value == 1};
        return value == 0 || value == 1;
    } else {
        if constexpr (std::same_as<To, Unorm>) {
            const auto real = static_cast<double>(value);
            if (std::isnan(real) || real < 0 || real > 1) return false;
            result = static_cast<Unorm>(std::lrint(real * 255));
        } else if constexpr (std::same_as<To, Half>) {
            result = to_half(static_cast<double>(value));
        } else {
            result = static_cast<To>(value);
        }
        const double after = widen(result);
        const bool same = same_number(value, after);
        rounded |= !same;
        return same || !std::isinf(after);
    }
}

template <class From, class Wide>
void widen_all(const std::byte* from, size_t stride, Wide* to, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        From value{};
        std::memcpy(&value, from + (i * stride), sizeof value);
        to[i] = widen(value);
    }
}

template <class To, class Wide>
CastResult narrow_all(const Wide* from, std::byte* to, size_t stride, size_t count) {
    bool rounded = false;
    for (size_t i = 0; i < count; ++i) {
        To value{};
        if (!narrow(from[i], value, rounded)) return {i, rounded};
        std::memcpy(to + (i * stride), &value, sizeof value);
    }
    return {count, rounded};
}

template <class Wide>
CastResult cast_in_blocks(void (*read)(const std::byte*, size_t, Wide*, size_t),
                          Strided<const std::byte> from, Strided<std::byte> to, size_t count) {
    const auto write = visit_scalar(to.scalar, []<class To>(To) { return &narrow_all<To, Wide>; });
    std::array<Wide, 512> block;
    CastResult result;
    while (result.done < count) {
        const size_t size = std::min(block.size(), count - result.done);
        read(from.data + (result.done * from.stride), from.stride, block.data(), size);
        const CastResult part = write(block.data(), to.data + (result.done * to.stride), to.stride, size);
        result.done += part.done;
        result.rounded |= part.rounded;
        if (part.done < size) break;
    }
    return result;
}

}  // namespace

CastResult cast_scalars(Strided<const std::byte> from, Strided<std::byte> to, size_t count) {
    return visit_scalar(from.scalar, [&]<class From>(From zero) {
        if (from.scalar != to.scalar) {
            return cast_in_blocks(&widen_all<From, decltype(widen(zero))>, from, to, count);
        }
        for (size_t i = 0; i < count; ++i) {
            std::memcpy(to.data + (i * to.stride), from.data + (i * from.stride), sizeof(From));
        }
        return CastResult{.done = count};
    });
}

std::string format_scalar(Scalar scalar, const std::byte* data) {
    return visit_scalar(scalar, [&]<class T>(T value) {
        std::memcpy(&value, data, sizeof value);
        if constexpr (std::is_arithmetic_v<T>) {
            return fmt::format("{}", +value);
        } else {
            return fmt::format("{}", static_cast<float>(widen(value)));
        }
    });
}

std::string describe_range(Scalar scalar) {
    const std::string range = visit_scalar(scalar, []<class T>(T) -> std::string {
        using Range = std::numeric_limits<T>;
        if constexpr (std::integral<T>) {
            return fmt::format("whole numbers from {} to {}", +Range::min(), +Range::max());
        } else if constexpr (std::floating_point<T>) {
            return fmt::format("magnitudes up to {}", Range::max());
        } else if constexpr (std::same_as<T, Half>) {
            return "magnitudes up to 65504";
        } else {
            return std::same_as<T, Unorm> ? "numbers from 0 to 1" : "false (0) and true (1)";
        }
    });
    return fmt::format("{}, which holds {}", to_string(scalar), range);
}

bool is_signed_integer(Scalar scalar) {
    return visit_scalar(scalar, []<class T>(T) { return std::signed_integral<T>; });
}

bool is_float(Scalar scalar) {
    return visit_scalar(scalar, []<class T>(T) { return std::floating_point<T> || std::same_as<T, Half>; });
}

bool is_integer(Scalar scalar) {
    return visit_scalar(scalar, []<class T>(T) { return std::integral<T>; });
}

}  // namespace widegrid
