#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "lang/lowering.hpp"
#include "lang_remainder32.wgsl.hpp"
#include "lang_remainder64.wgsl.hpp"

namespace widegrid::lang {
namespace {

std::string quoted(Op op) {
    return fmt::format("'{}'", to_string(op));
}

Span covering(const Operand& left, const Operand& right) {
    return {left.span.begin, right.span.end};
}

TypeRef product_type(TypeRef left, TypeRef right) {
    const Base base = left->base;
    if (left->is(TypeKind::scalar)) return right;
    if (right->is(TypeKind::scalar)) return left;
    if (right->is(TypeKind::vector)) return left->count == right->count ? left->element : nullptr;
    if (left->count != right->element->count) return nullptr;
    return left->is(TypeKind::vector) ? vector_type(base, right->count)
                                      : matrix_type(base, right->count, left->element->count);
}

// For operands of one base. Null if the operator does not apply.
TypeRef result_type(Op op, TypeRef left, TypeRef right) {
    const Base base = left->base;
    if (left->is(TypeKind::matrix) || right->is(TypeKind::matrix)) {
        if (op == Op::multiply) return product_type(left, right);
        return left == right && (op == Op::add || op == Op::subtract) ? left : nullptr;
    }
    const bool boolean = base == Base::boolean;
    if (is_arithmetic(op)) {
        const bool fits = left == right || left->count == 1 || right->count == 1;
        return fits && !boolean ? vector_type(base, std::max(left->count, right->count)) : nullptr;
    }
    if (left != right) return nullptr;
    if (is_comparison(op))
        return !boolean || op <= Op::not_equal ? vector_type(Base::boolean, left->count) : nullptr;
    return is_integer(base) || (boolean && op != Op::bit_xor) ? left : nullptr;
}

std::string operator_help(Op op, TypeRef left, TypeRef right) {
    if (!left->scalar_or_vector() || !right->scalar_or_vector()) return {};
    if (op == Op::bit_xor && is_float(left->base)) return "for a power, use pow(x, y)";
    if (!common_base(left->base, right->base)) {
        const bool keep_left =
            is_float(left->base) || right->base == Base::boolean ||
            (!is_float(right->base) && !is_abstract(left->base) && left->base != Base::boolean);
        const TypeRef to =
            vector_type(concrete((keep_left ? left : right)->base), (keep_left ? right : left)->count);
        return fmt::format("WGSL converts nothing by itself; convert the {} side with {}(...)",
                           keep_left ? "right" : "left", to_string(to));
    }
    if (left->count == right->count || std::min(left->count, right->count) > 1) return {};
    return fmt::format("make the scalar a vector with vec{}(...)", std::max(left->count, right->count));
}

[[noreturn]] void refuse_operands(Op op, const Operand& left, const Operand& right) {
    fail(covering(left, right),
         fmt::format("{} does not apply to {} and {}", quoted(op), to_string(left.type),
                     to_string(right.type)),
         operator_help(op, left.type, right.type));
}

Number folded(Op op, Base base, Number left, Number right, Span where) {
    const std::optional<Number> result = fold(op, base, left, right);
    if (!result) fail(where, "this constant overflows 64 bits");
    return *result;
}

template <class Test>
bool any_leaf(const Operand& operand, const Test& test) {
    return operand.value && std::ranges::any_of(operand.value.leaves(operand.type->leaves), test);
}

}  // namespace

TypeRef operation_type(Op op, TypeRef left, TypeRef right, Types& types) {
    const std::optional<Base> base = common_base(left->base, right->base);
    if (!base || left->kind > TypeKind::matrix || right->kind > TypeKind::matrix) return nullptr;
    return result_type(op, types.with_base(left, *base), types.with_base(right, *base));
}

Operand Lowering::unary(Op op, const Operand& operand, Span where) {
    const TypeRef given = operand.type;
    const Base base = given->base;
    bool applies = is_integer(base);
    if (op == Op::negate) applies = base != Base::boolean && !is_unsigned(base);
    if (op == Op::logical_not) applies = base == Base::boolean;
    if (!applies || !given->scalar_or_vector()) {
        fail(where, fmt::format("{} does not apply to {}", quoted(op), to_string(given)),
             op == Op::negate && base == Base::u32
                 ? conversion_help(given, shared_.types.with_base(given, Base::i32))
                 : "");
    }
    if (operand.value) {
        Numbers leaves(given->count);
        for (uint32_t i = 0; i < given->count; ++i) leaves[i] = folded(op, base, operand.value[i], {}, where);
        return known(given, std::move(leaves), operand.exact, where);
    }
    shared_.require_native(base, where, quoted(op));
    Operand result = make(given, std::string(to_string(op)) + text(operand, Precedence::primary),
                          Precedence::unary, {&operand, 1}, given->count);
    result.partly_known = operand.partly_known;
    if (op == Op::negate) result.range = held_by(given, combine(Op::subtract, Range{}, operand.range));
    return result;
}

Operand Lowering::chain(const Expr& expr) {
    const bool is_logical = expr.ops[0] == Op::logical_and || expr.ops[0] == Op::logical_or;
    Operand result = is_logical ? condition(expr.operands[0]) : value(expr.operands[0]);
    for (size_t i = 0; i < expr.ops.size(); ++i) {
        const Expr& next = expr.operands[i + 1];
        if (is_logical) {
            result = logical(expr.ops[i], std::move(result), next);
        } else {
            Operand right = value(next);
            result = binary(expr.ops[i], std::move(result), std::move(right));
        }
        result.span = {expr.span.begin, next.span.end};
    }
    return result;
}

Operand Lowering::logical(Op op, Operand left, const Expr& right_side) {
    const uint64_t deciding = op == Op::logical_or ? 1 : 0;
    if (left.value && left.value[0].bits == deciding) return left;
    const size_t first_line = lines_.size();
    Operand right = condition(right_side);
    const auto varies = [](const Operand& side) { return side.partly_known || (side.value && !side.exact); };
    const bool partly_known = varies(left) || varies(right);
    Operand result;
    if (left.value) {
        result = right;
        result.exact = left.exact && right.exact;
    } else if (lines_.size() == first_line && right.value) {
        result = right.value[0].bits == deciding ? right : left;
        result.exact = false;
    } else if (lines_.size() == first_line) {
        result = infix(op, left.type, left, right);
    } else {
        // The right side has statements of its own, which must run only if it is needed.
        const auto start = lines_.begin() + static_cast<std::ptrdiff_t>(first_line);
        const std::vector<Line> own(start, lines_.end());
        lines_.resize(first_line);
        result = named(left, "test", "var");
        emit(fmt::format("if ({}{}) {{", op == Op::logical_or ? "!" : "", result.text));
        lines_.insert(lines_.end(), own.begin(), own.end());
        emit(fmt::format("{} = {};", result.text, text(right)), right.operations);
        emit("}");
    }
    result.partly_known = partly_known && !result.value;
    return result;
}

Operand Lowering::binary(Op op, Operand left, Operand right) {
    if (is_shift(op)) return shift(op, std::move(left), std::move(right));
    const TypeRef result = operation_type(op, left.type, right.type, shared_.types);
    const std::optional<Base> base = common_base(left.type->base, right.type->base);
    if (result == nullptr || !base) refuse_operands(op, left, right);
    left = with_base(std::move(left), *base);
    right = with_base(std::move(right), *base);
    const bool divides = (op == Op::divide || op == Op::remainder) && is_integer(*base);
    if (divides && any_leaf(right, [](Number leaf) { return leaf.bits == 0; })) {
        if (right.exact) fail(right.span, "division by zero");
        if (!left.value) right = hidden(right);
    }
    return operate(op, result, std::move(left), std::move(right));
}

Operand Lowering::shift(Op op, Operand left, Operand right) {
    if (!left.type->scalar_or_vector() || !is_integer(left.type->base)) refuse_operands(op, left, right);
    right = expect(std::move(right), vector_type(Base::u32, left.type->count), "the amount of a shift");
    if (!right.exact) left = concretised(std::move(left));
    const TypeRef result = left.type;
    const uint64_t width = is_64_bit(result->base) ? 64 : 32;
    if (!is_abstract(result->base) && any_leaf(right, [&](Number leaf) { return leaf.bits >= width; })) {
        if (right.exact)
            fail(right.span, fmt::format("{} can be shifted by at most {}", to_string(result), width - 1));
        Numbers amounts(result->count);
        for (uint32_t i = 0; i < result->count; ++i) amounts[i].bits = right.value[i].bits % width;
        right.value = Constant(std::move(amounts));
    }
    return operate(op, result, std::move(left), std::move(right));
}

// The operands have been checked and converted.
Operand Lowering::operate(Op op, TypeRef result, Operand left, Operand right) {
    const Base base = left.type->base;
    const Span where = covering(left, right);
    if (!left.value || !right.value) {
        if (shared_.is_emulated(base)) {
            if (is_comparison(op)) return compare_words(op, std::move(left), std::move(right));
            shared_.require_native(base, where, quoted(op));
        }
        if (op == Op::remainder && base == Base::f64) {
            // WGSL's definition, spelt out so that it has our trunc.
            left = repeatable(std::move(left));
            right = repeatable(std::move(right));
            Operand times =
                call_builtin(*find_builtin("trunc"), {infix(Op::divide, result, left, right)}, where);
            return infix(Op::subtract, result, std::move(left),
                         infix(Op::multiply, result, std::move(right), std::move(times)));
        }
        const std::optional<Range> range = held_by(result, combine(op, left.bounds(), right.bounds()));
        Operand made = op == Op::remainder && is_integer(base) && !is_unsigned(base)
                           ? signed_remainder(result, std::move(left), std::move(right))
                           : infix(op, result, std::move(left), std::move(right));
        made.range = range;
        return made;
    }
    const bool matrix = left.type->is(TypeKind::matrix) || right.type->is(TypeKind::matrix);
    Numbers leaves(result->leaves);
    if (op == Op::multiply && matrix && left.type->leaves > 1 && right.type->leaves > 1) {
        leaves = fold_product(left.constant(), right.constant());
    } else {
        for (uint32_t i = 0; i < result->leaves; ++i)
            leaves[i] = folded(op, base, left.constant()[i], right.constant()[i], where);
    }
    Operand made = known(result, std::move(leaves), left.exact && right.exact, where);
    if (made.exact && !is_finite(result, made.value)) {
        fail(where, "this constant is not a finite number",
             "for an infinity, write bitcast<f32>(0x7f800000u)");
    }
    return made;
}

Operand Lowering::signed_remainder(TypeRef result, Operand left, Operand right) {
    if (result->is(TypeKind::scalar)) {
        const std::string_view source =
            is_64_bit(result->base) ? wgsl::lang_remainder64 : wgsl::lang_remainder32;
        return apply(result, shared_.fixed(source, "wg_lang_remainder_" + to_string(result)),
                     std::array{std::move(left), std::move(right)}, 6);
    }
    left = repeatable(std::move(left));
    right = repeatable(std::move(right));
    const auto component = [&](const Operand& side, uint32_t i) {
        return side.type->count == 1 ? side : part(side, i);
    };
    Operands parts;
    for (uint32_t i = 0; i < result->count; ++i)
        parts.push_back(signed_remainder(scalar_type(result->base), component(left, i), component(right, i)));
    return assemble(result, parts);
}

Operand Lowering::infix(Op op, TypeRef result, Operand left, Operand right) {
    Precedence own = Precedence::loose;
    Precedence before = Precedence::unary;
    Precedence after = Precedence::unary;
    if (op == Op::add || op == Op::subtract) {
        own = before = Precedence::sum;
        after = Precedence::product;
    } else if (is_arithmetic(op)) {
        own = before = Precedence::product;
    } else if (is_comparison(op)) {
        before = after = Precedence::sum;
    }
    std::string code = text(left, before);
    code.append(" ").append(to_string(op)).append(" ").append(text(right, after));
    if (op == Op::less) {
        // Unenclosed, a later '>' in the same list would make it a template.
        code = '(' + code + ')';
        own = Precedence::primary;
    }
    const double cost = left.type->is(TypeKind::matrix) ? left.type->count * result->leaves : result->leaves;
    const std::array inputs{std::move(left), std::move(right)};
    return make(result, std::move(code), own, inputs,
                op == Op::divide || op == Op::remainder ? 4 * cost : cost);
}

}  // namespace widegrid::lang
