// What the algorithms ask about a type of number.
#pragma once

#include <cstdint>

#include "layout/cast.hpp"

namespace widegrid::ops {

/// The type that NumPy sees: u8 for unorm8.
constexpr Scalar plain(Scalar scalar) {
    return scalar == Scalar::unorm8 ? Scalar::u8 : scalar;
}

constexpr bool is_real(Scalar scalar) {
    return scalar == Scalar::f16 || scalar == Scalar::f32 || scalar == Scalar::f64;
}

/// Of an integer type or bool.
inline uint64_t greatest_of(Scalar type) {
    if (type == Scalar::boolean) return 1;
    return ~uint64_t{0} >> (64 - (8 * size_of(type)) + (is_signed_integer(type) ? 1 : 0));
}

inline int64_t least_of(Scalar type) {
    return is_signed_integer(type) ? -static_cast<int64_t>(greatest_of(type)) - 1 : 0;
}

}  // namespace widegrid::ops
