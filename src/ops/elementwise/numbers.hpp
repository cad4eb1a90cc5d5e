// NumPy's kinds of number, its promotion, and its casts as WGSL expressions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "widegrid/limits.hpp"
#include "widegrid/type.hpp"

namespace widegrid::ops {

/// In the order in which "same_kind" casts may go.
enum class NumberKind : uint8_t { boolean, natural, integer, real };

NumberKind kind_of(Scalar scalar);
/// The narrowest float that holds the type, or f64.
Scalar float_for(Scalar scalar);
Scalar promoted(Scalar a, Scalar b);

// The expressions below call elementwise_cast.wgsl, and name `value` once.

/// Takes a number that was computed in the seen type into the range of `type`, where a store would saturate.
std::string wrapped(std::string_view value, Scalar type);
std::string converted(std::string_view value, Scalar from, Scalar to, const Features& features);

}  // namespace widegrid::ops
