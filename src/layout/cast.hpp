// The one rule for turning a number of one scalar type into another.
//
// A number fits an integer type, or bool, only if that type holds it exactly. It fits a float type unless it
// is finite and would become infinite, and it fits unorm8 from 0 to 1; these round to nearest, ties to even.
#pragma once

#include <cstddef>
#include <string>

#include "widegrid/host.hpp"
#include "widegrid/type.hpp"

namespace widegrid {

/// Little-endian scalars, `stride` bytes apart, with no alignment.
template <class Byte>
struct Strided {
    Scalar scalar;
    Byte* data;
    size_t stride;
};

struct CastResult {
    size_t done = 0;  ///< Fewer than asked for when the next number does not fit.
    bool rounded = false;
};

CastResult cast_scalars(Strided<const std::byte> from, Strided<std::byte> to, size_t count);

/// One scalar as a C++ number, or 0 if it does not fit.
template <class T>
T read_as(Scalar scalar, const std::byte* data) {
    T number{};
    cast_scalars({scalar, data, 0}, {type_of<T>().scalar(), reinterpret_cast<std::byte*>(&number), 0}, 1);
    return number;
}

/// The shortest text that reads back as the same number.
std::string format_scalar(Scalar scalar, const std::byte* data);

/// "u8, which holds whole numbers from 0 to 255".
std::string describe_range(Scalar scalar);

bool is_integer(Scalar scalar);
bool is_signed_integer(Scalar scalar);
/// f16, f32 or f64.
bool is_float(Scalar scalar);

/// The type that the host and NumPy see: u8 for unorm8.
constexpr Scalar plain(Scalar scalar) {
    return scalar == Scalar::unorm8 ? Scalar::u8 : scalar;
}

/// Of an integer type or bool.
inline uint64_t greatest_of(Scalar type) {
    if (type == Scalar::boolean) return 1;
    return ~uint64_t{0} >> (64 - (8 * size_of(type)) + (is_signed_integer(type) ? 1 : 0));
}

inline int64_t least_of(Scalar type) {
    return is_signed_integer(type) ? -static_cast<int64_t>(greatest_of(type)) - 1 : 0;
}

}  // namespace widegrid
