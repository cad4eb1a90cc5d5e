// What is known of an integer that follows the counter of a loop that stays a loop.
#pragma once

#include <cstdint>
#include <optional>

#include "lang/operators.hpp"
#include "lang/types.hpp"

namespace widegrid::lang {

/// The values from `low` to `high`, both included.
struct Range {
    int64_t low = 0;
    int64_t high = 0;
};

/// The range itself, if `type` is an i32 or a u32 that holds all of it without wrapping.
std::optional<Range> held_by(TypeRef type, const std::optional<Range>& range);

/// Bounds `left op right`, for the operators that offsets are made with. Nothing wraps.
std::optional<Range> combine(Op op, const std::optional<Range>& left, const std::optional<Range>& right);

}  // namespace widegrid::lang
