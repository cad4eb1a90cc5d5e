// 64-bit numbers as words: vec2<u32>(low, high).
#include <fmt/format.h>

#include <array>

#include "lang/lowering.hpp"
#include "lang_compare.wgsl.hpp"
#include "lang_float64.wgsl.hpp"
#include "lang_int64.wgsl.hpp"

namespace widegrid::lang {
namespace {

std::string_view conversions(Base base) {
    return base == Base::f64 ? wgsl::lang_float64 : wgsl::lang_int64;
}

}  // namespace

Operand Lowering::from_words(Operand words, Base base) {
    const TypeRef result = scalar_type(base);
    if (words.value)
        return known(result, {{words.value[0].bits | (words.value[1].bits << 32U)}}, false, words.span);
    if (shared_.is_emulated(base)) return make(result, text(words), words.precedence, {&words, 1}, 0);
    const std::string function = fmt::format("wg_lang_{}_of_words", to_string(result));
    return apply(result, shared_.fixed(conversions(base), function), {&words, 1});
}

Operand Lowering::to_words(Operand number) {
    const TypeRef words = vector_type(Base::u32, 2);
    const Base base = number.type->base;
    if (number.value) {
        const uint64_t bits = number.value[0].bits;
        return known(words, {{bits & 0xFFFFFFFFU}, {bits >> 32U}}, number.exact, number.span);
    }
    if (shared_.is_emulated(base)) return make(words, text(number), number.precedence, {&number, 1}, 0);
    return apply(words, shared_.fixed(conversions(base), "wg_lang_words_of_" + to_string(number.type)),
                 {&number, 1});
}

Operand Lowering::compare_words(Op op, Operand left, Operand right) {
    const TypeRef boolean = scalar_type(Base::boolean);
    const TypeRef given = left.type;
    if (given->is(TypeKind::vector) || op == Op::less_equal || op == Op::greater_equal) {
        left = repeatable(std::move(left));
        right = repeatable(std::move(right));
    }
    if (given->is(TypeKind::vector)) {
        Operands parts;
        for (uint32_t i = 0; i < given->count; ++i)
            parts.push_back(compare_words(op, part(left, i), part(right, i)));
        return assemble(vector_type(Base::boolean, given->count), parts);
    }
    if (op == Op::not_equal) return unary(Op::logical_not, compare_words(Op::equal, left, right), left.span);
    if (op == Op::less_equal || op == Op::greater_equal) {
        Operand strict = compare_words(op == Op::less_equal ? Op::less : Op::greater, left, right);
        return infix(Op::bit_or, boolean, std::move(strict), compare_words(Op::equal, left, right));
    }
    if (op == Op::equal && given->base != Base::f64) {
        const Operand same = infix(op, vector_type(Base::boolean, 2), std::move(left), std::move(right));
        return apply(boolean, "all", {&same, 1});
    }
    if (op == Op::greater) std::swap(left, right);
    const std::string function =
        fmt::format("wg_lang_{}_{}", op == Op::equal ? "equal" : "less", to_string(given));
    return apply(boolean, shared_.fixed(wgsl::lang_compare, function),
                 std::array{std::move(left), std::move(right)}, 4);
}

// select, min or max.
Operand Lowering::choose_words(std::string_view function, Operands arguments) {
    const TypeRef result = arguments[0].type;
    for (Operand& argument : arguments) argument = repeatable(std::move(argument));
    if (result->is(TypeKind::vector)) {
        Operands parts;
        for (uint32_t i = 0; i < result->count; ++i) {
            Operands scalars;
            for (const Operand& argument : arguments)
                scalars.push_back(argument.type->count == 1 ? argument : part(argument, i));
            parts.push_back(choose_words(function, std::move(scalars)));
        }
        return assemble(result, parts);
    }
    if (function != "select") {
        Operand second =
            compare_words(function == "min" ? Op::less : Op::greater, arguments[1], arguments[0]);
        if (result->base == Base::f64) {
            // If one of them is a NaN, the result is the other.
            Operand is_nan = apply(second.type, shared_.fixed(wgsl::lang_compare, "wg_lang_is_nan"),
                                   {arguments.data(), 1}, 2);
            second = infix(Op::bit_or, scalar_type(Base::boolean), std::move(second), std::move(is_nan));
        }
        arguments.push_back(std::move(second));
    }
    return apply(result, "select", arguments, 2);
}

}  // namespace widegrid::lang
