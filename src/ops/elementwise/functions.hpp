// The table of elementwise functions.
#pragma once

#include <cstdint>
#include <string_view>

namespace widegrid::ops {

/// How the type that a function computes in follows from its operands' types.
enum class Typing : uint8_t {
    common,    ///< Their promoted type.
    counting,  ///< The same, but bools count as i8.
    ratio,     ///< The same, but f64 for all that are not floats.
    real,      ///< The narrowest float that holds each.
    compare,   ///< Their promoted type, but integers compare exactly. Gives bool.
    test,      ///< Its own. Gives bool.
    logic,     ///< Bool.
    choice,    ///< Bool for the first, and the promoted type of the rest.
    bounds,  ///< Their promoted type. An integer without a type is moved into its range if that is harmless.
};

/// What the device must have for operands of 64 bits.
enum class Needs : uint8_t { nothing, arithmetic };

struct Function {
    std::string_view name;
    uint32_t operands;
    Typing typing;
    /// Expressions in a, b and c, for each kind of number. Empty if the function does not take that kind.
    std::string_view of_bools;
    std::string_view of_integers;
    std::string_view of_floats;
    Needs needs = Needs::arithmetic;
};

/// Throws InputError if there is none.
const Function& find_function(std::string_view name);

}  // namespace widegrid::ops
