// Constructors, conversions and bitcast.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "lang/lowering.hpp"

#include "layout/text.hpp"

namespace widegrid::lang {
namespace {

Number reinterpreted(Number number, Base from, Base to) {
    const auto bits = from == Base::f32 ? std::bit_cast<uint32_t>(static_cast<float>(number.real()))
                                        : static_cast<uint32_t>(number.bits);
    return to == Base::f32 ? Number::of_real(std::bit_cast<float>(bits)) : narrow({bits}, to);
}

}  // namespace

// For `vec3(...)`, `mat2x2(...)` and `array(...)`.
TypeRef Lowering::inferred_type(const Expr& call, const Operands& arguments) {
    const TypeRef shape = generic_shape(call.operands[0].text);
    if (shape == nullptr && arguments.empty())
        fail(call.span, "an empty array needs its type, as in array<f32, 9>()");
    const bool matrix = shape != nullptr && shape->is(TypeKind::matrix);
    Base base = matrix ? Base::abstract_float : Base::abstract_int;
    if (!matrix && !arguments.empty()) base = arguments.front().type->base;
    for (const Operand& argument : arguments) base = common_base(base, argument.type->base).value_or(base);
    if (shape != nullptr) return shared_.types.with_base(shape, base);
    const Operand& first = arguments.front();
    if (first.type->is(TypeKind::pointer)) fail(first.span, "an array cannot hold pointers");
    return shared_.types.array(shared_.types.with_base(first.type, base), arguments.size(), call.span);
}

Operand Lowering::construct(const Expr& call, Operands arguments) {
    const Expr& callee = call.operands[0];
    const bool generic = callee.scope == Expr::Scope::predeclared && callee.operands.empty() &&
                         (callee.text == "array" || generic_shape(callee.text) != nullptr);
    const TypeRef result = generic ? inferred_type(call, arguments) : type(callee)->seen;
    if (result->is(TypeKind::pointer)) fail(call.span, "a pointer is made with '&'");
    if (arguments.empty()) return known(result, Numbers(result->leaves), true, call.span);
    const TypeRef first = arguments.front().type;
    if (arguments.size() == 1 && result->kind <= TypeKind::matrix &&
        shared_.types.with_base(first, result->base) == result) {
        return cast(arguments.front(), result);
    }
    if (result->is(TypeKind::vector)) return construct_vector(result, std::move(arguments), call.span);
    if (result->is(TypeKind::scalar)) {
        fail(call.span, fmt::format("{}(...) takes one scalar", to_string(result)),
             first->is(TypeKind::vector) ? fmt::format("convert a vector with {}(...)",
                                                       to_string(vector_type(result->base, first->count)))
                                         : "");
    }
    const bool by_leaf = result->is(TypeKind::matrix) && first->is(TypeKind::scalar);
    const uint32_t wanted = by_leaf ? result->leaves : result->count;
    const std::string title = to_string(result);
    if (arguments.size() != wanted) {
        fail(call.span,
             fmt::format("{} takes {}, not {}", title, counted(wanted, "value"), arguments.size()));
    }
    for (uint32_t i = 0; i < wanted; ++i) {
        const std::string what = result->is(TypeKind::record)
                                     ? fmt::format("the field '{}'", result->members[i].name)
                                     : "each part of " + title;
        arguments[i] =
            expect(std::move(arguments[i]), by_leaf ? scalar_type(result->base) : result->part(i), what);
    }
    return assemble(result, arguments);
}

// Between types of one shape.
Operand Lowering::cast(const Operand& operand, TypeRef result) {
    if (operand.value || operand.type == result) return with_base(operand, result->base);
    const std::string what = fmt::format("converting {} to {}", to_string(operand.type), to_string(result));
    shared_.require_native(operand.type->base, operand.span, what);
    shared_.require_native(result->base, operand.span, what);
    // A compiler may turn f64(i64(x)) into its own trunc, which is then harmless.
    const bool truncates = operand.type->base == Base::f64 && is_integer(result->base);
    const Operand given = truncates ? call_builtin(*find_builtin("trunc"), {operand}, operand.span) : operand;
    Operand made = apply(result, shared_.spell(result), {&given, 1}, result->leaves);
    made.range = held_by(result, operand.range);
    return made;
}

Operand Lowering::construct_vector(TypeRef result, Operands arguments, Span where) {
    const std::string what = "each part of " + to_string(result);
    uint32_t count = 0;
    for (Operand& argument : arguments) {
        const uint32_t own = argument.type->is(TypeKind::vector) ? argument.type->count : 1;
        argument = expect(std::move(argument), vector_type(result->base, own), what);
        count += own;
    }
    if (count != 1 && count != result->count) {
        fail(where, fmt::format("{} takes {} components, not {}", to_string(result), result->count, count));
    }
    const bool emulated = shared_.is_emulated(result->base);
    if (count == 1 && (emulated || arguments.front().value)) {
        return assemble(result, Operands(result->count, repeatable(arguments.front())));
    }
    if (!emulated) return assemble(result, arguments);
    Operands scalars;
    for (const Operand& argument : arguments) {
        const Operand whole = repeatable(argument);
        for (uint32_t i = 0; i < whole.type->count; ++i)
            scalars.push_back(whole.type->count == 1 ? whole : part(whole, i));
    }
    return assemble(result, scalars);
}

Operand Lowering::bitcast(const Expr& call, Operand operand) {
    const Expr& callee = call.operands[0];
    if (callee.operands.size() != 1)
        fail(callee.span, "bitcast needs the type to give, as in bitcast<u32>(x)");
    const TypeRef result = type(callee.operands[0])->seen;
    if (operand.type->base == Base::abstract_int) {
        const auto negative = [](Number leaf) { return leaf.integer() < 0; };
        const bool is_signed = std::ranges::any_of(operand.value.leaves(operand.type->leaves), negative);
        operand = with_base(std::move(operand), is_signed ? Base::i32 : Base::u32);
    }
    operand = concretised(std::move(operand));
    const TypeRef given = operand.type;
    const TypeRef words = vector_type(Base::u32, 2);
    const auto is_wide = [](TypeRef one) { return one->is(TypeKind::scalar) && is_64_bit(one->base); };
    const auto is_plain = [](TypeRef one) {
        return one->scalar_or_vector() && one->base != Base::boolean && !is_64_bit(one->base);
    };
    if (given == result && given->scalar_or_vector()) return operand;
    if ((is_wide(given) || given == words) && (is_wide(result) || result == words)) {
        if (is_wide(given)) operand = to_words(std::move(operand));
        return is_wide(result) ? from_words(std::move(operand), result->base) : operand;
    }
    if (!is_plain(given) || !is_plain(result) || given->count != result->count) {
        fail(call.span, fmt::format("bitcast cannot turn {} into {}", to_string(given), to_string(result)),
             "it takes numbers of one size and shape, or a 64-bit scalar and vec2<u32>");
    }
    if (!operand.value)
        return apply(result, fmt::format("bitcast<{}>", shared_.spell(result)), {&operand, 1});
    Numbers leaves(result->count);
    for (uint32_t i = 0; i < result->count; ++i)
        leaves[i] = reinterpreted(operand.value[i], given->base, result->base);
    // An infinity is no mistake here, nor in what is computed from it.
    Operand made = known(result, std::move(leaves), operand.exact, call.span);
    made.exact = made.exact && is_finite(result, made.value);
    return made;
}

}  // namespace widegrid::lang
