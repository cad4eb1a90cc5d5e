// The types of one call of an elementwise function, by NumPy 2's rules.
#pragma once

#include <string_view>
#include <vector>

#include "ops/elementwise/functions.hpp"
#include "widegrid/elementwise.hpp"

namespace widegrid::ops {

struct CallTypes {
    /// What each operand becomes. They differ for a condition, and where an i64 is compared with a u64.
    std::vector<Scalar> operands;
    Scalar result;
    std::string_view expression;
};

/// Throws InputError if the function does not take such operands, or the device cannot compute with them.
CallTypes types_of(const Function& function, const std::vector<Operand>& operands, const Features& features);

/// The number that stands for an operand, which is not an array, as the type that it becomes.
Value number_of(const Function& function, const std::vector<Operand>& operands, size_t index, Scalar type);

}  // namespace widegrid::ops
