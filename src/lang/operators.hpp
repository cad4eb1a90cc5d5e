#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace widegrid::lang {

/// Operators of one precedence are adjacent.
enum class Op : uint8_t {
    multiply,
    divide,
    remainder,
    add,
    subtract,
    shift_left,
    shift_right,
    bit_and,
    bit_or,
    bit_xor,
    equal,
    not_equal,
    less,
    less_equal,
    greater,
    greater_equal,
    logical_and,
    logical_or,
    negate,
    logical_not,
    complement,
    address,
    dereference,
};

inline std::string_view to_string(Op op) {
    static constexpr std::array<std::string_view, 23> symbols{"*",  "/",  "%",  "+",  "-", "<<", ">>", "&",
                                                              "|",  "^",  "==", "!=", "<", "<=", ">",  ">=",
                                                              "&&", "||", "-",  "!",  "~", "&",  "*"};
    return symbols.at(static_cast<size_t>(op));
}

inline bool is_arithmetic(Op op) {
    return op <= Op::subtract;
}

inline bool is_shift(Op op) {
    return op == Op::shift_left || op == Op::shift_right;
}

inline bool is_comparison(Op op) {
    return op >= Op::equal && op <= Op::greater_equal;
}

}  // namespace widegrid::lang
