// Names, members, indices and pointers.
#include <fmt/format.h>

#include <algorithm>

#include "lang/lowering.hpp"
#include "layout/suggest.hpp"

namespace widegrid::lang {

// Gives a place where the expression is one.
Operand Lowering::expression(const Expr& expr) {
    const Nested nested(shared_, expr.span);
    Operand result = [&]() -> Operand {
        switch (expr.kind) {
            case Expr::Kind::literal:
                return {.type = expr.literal.type, .value = expr.literal.value, .exact = true};
            case Expr::Kind::name: return name(expr);
            case Expr::Kind::call: return call(expr);
            case Expr::Kind::member: return member(expr);
            case Expr::Kind::index: return index(expr);
            case Expr::Kind::chain: return chain(expr);
            case Expr::Kind::group: return expression(expr.operands[0]);
            case Expr::Kind::unary: break;
        }
        if (expr.ops[0] == Op::address || expr.ops[0] == Op::dereference) return pointer_operation(expr);
        return unary(expr.ops[0], value(expr.operands[0]), expr.span);
    }();
    result.span = expr.span;
    return result;
}

Operand Lowering::value(const Expr& expr) {
    return load(expression(expr));
}

Operand Lowering::constant(const Expr& expr, std::string_view what) {
    Operand result = value(expr);
    if (!result.value) fail_not_constant(expr.span, fmt::format("{} must be constant", what));
    return result;
}

Operand Lowering::condition(const Expr& expr) {
    Operand test = value(expr);
    if (test.type == scalar_type(Base::boolean)) return test;
    const char* help = "";
    if (test.type->is(TypeKind::scalar)) help = "compare it with something, as in x != 0";
    if (test.type->is(TypeKind::vector) && test.type->base == Base::boolean)
        help = "use all(...) or any(...)";
    fail(expr.span, fmt::format("a condition must be bool, not {}", to_string(test.type)), help);
}

Operand Lowering::name(const Expr& expr) {
    if (expr.scope == Expr::Scope::local && expr.operands.empty()) {
        const Slot& slot = slots_[expr.target];
        if (is_lookup(slot.access)) refuse_bare_use(slot.access, expr.text, expr.span);
        return slot.operand;
    }
    bool function =
        expr.text != "array" && !named_types().contains(expr.text) && generic_shape(expr.text) == nullptr;
    if (expr.scope == Expr::Scope::global) {
        const Global::Kind kind = shared_.file.globals[expr.target].kind;
        const TypedConstant& global = shared_.globals[expr.target];
        if (kind == Global::Kind::constant)
            return {.type = global.type, .value = global.value, .exact = true};
        function = kind == Global::Kind::helper || kind == Global::Kind::kernel;
    }
    fail(expr.span, fmt::format("'{}' is a {}, not a value", expr.text, function ? "function" : "type"),
         fmt::format("call it as {}(...)", expr.text));
}

// What a member or an index is taken of. Pointers are followed.
Operand Lowering::whole_of(const Expr& expr) {
    Operand whole = expression(expr.operands[0]);
    if (!whole.is_place()) whole = load(std::move(whole));
    if (whole.type->is(TypeKind::pointer)) whole.type = whole.type->element;
    return whole;
}

Operand Lowering::member(const Expr& expr) {
    const Operand whole = whole_of(expr);
    if (whole.type->is(TypeKind::vector)) return swizzle(expr, whole);
    const std::vector<Member>& members = whole.type->members;
    shared_.spend(members.size() / 16);
    const auto found = std::ranges::find(members, expr.text, &Member::name);
    if (found != members.end()) return part(whole, static_cast<uint32_t>(found - members.begin()));
    std::vector<std::string> names;
    names.reserve(members.size());
    for (const Member& other : members) names.push_back(other.name);
    const bool maybe_coordinate =
        whole.type == scalar_type(Base::u32) && shared_.uses_rank && shared_.rank == 1U;
    fail(expr.member_span(),
         fmt::format("{} has no field '{}'{}", to_string(whole.type), expr.text,
                     did_you_mean(expr.text, names)),
         maybe_coordinate ? "the arrays have one axis, so index() and shape() give a u32" : "");
}

Operand Lowering::swizzle(const Expr& expr, const Operand& vector) {
    const std::string_view all = std::string_view("rgba").contains(expr.text.front()) ? "rgba" : "xyzw";
    const std::string_view letters = all.substr(0, vector.type->count);
    if (expr.text.size() > 4 || expr.text.find_first_not_of(letters) != std::string_view::npos) {
        fail(expr.member_span(), fmt::format("{} has no component '{}'", to_string(vector.type), expr.text),
             fmt::format("use up to four of the letters {}", letters));
    }
    const auto position = [&](char letter) { return static_cast<uint32_t>(letters.find(letter)); };
    if (expr.text.size() == 1) return part(vector, position(expr.text.front()));
    const TypeRef result = vector_type(vector.type->base, static_cast<uint32_t>(expr.text.size()));
    Operand source = load(vector);
    if (!source.value && !source.leaves && !shared_.is_emulated(result->base)) {
        return make(result, fmt::format("{}.{}", text(source, Precedence::primary), expr.text),
                    Precedence::primary, {&source, 1}, 0);
    }
    source = repeatable(std::move(source));
    Operands parts;
    for (const char letter : expr.text) parts.push_back(part(source, position(letter)));
    return assemble(result, parts);
}

Operand Lowering::index(const Expr& expr) {
    if (const Slot* array = array_named(expr.operands[0])) return neighbour(expr, *array);
    Operand whole = whole_of(expr);
    if (whole.type->element == nullptr) {
        fail(whole.span, fmt::format("{} cannot be indexed", to_string(whole.type)),
             whole.type->is(TypeKind::scalar) ? "all offsets go in one pair of brackets, directly after an "
                                                "in<T> or inout<T> parameter: a[0, 1]"
                                              : "");
    }
    if (expr.operands.size() != 2) {
        fail(expr.span,
             fmt::format("{} takes one index, not {}", to_string(whole.type), expr.operands.size() - 1),
             "write a[i][j]; only in<T>, inout<T> and table<T> parameters take several");
    }
    const Operand at = value(expr.operands[1]);
    if (!at.type->is(TypeKind::scalar) || !is_integer(at.type->base) || is_64_bit(at.type->base)) {
        fail(at.span, fmt::format("an index must be i32 or u32, not {}", to_string(at.type)),
             conversion_help(at.type, scalar_type(Base::i32)));
    }
    const uint32_t count = whole.type->count;
    if (at.value) {
        // At run time WGSL gives some element for an index that is out of range, and this line may never run.
        const int64_t inside = std::clamp<int64_t>(at.value[0].integer(), 0, count - 1);
        if (at.exact && inside != at.value[0].integer()) {
            fail(at.span, fmt::format("index {} is outside {}, whose last is {}", at.value[0].integer(),
                                      to_string(whole.type), count - 1));
        }
        Operand element = part(whole, static_cast<uint32_t>(inside));
        element.exact = element.exact && at.exact;
        return at.exact ? element : concretised(std::move(element));
    }
    indexes_at_run_time_ = true;
    if (std::optional<Operand> element = value_element(whole, at)) return *std::move(element);
    if (whole.leaves) shared_.widest_indexed_cell = std::max(shared_.widest_indexed_cell, count);
    whole = concretised(std::move(whole));
    const Expr& base = expr.operands[0];
    const std::string prefix = whole.value
                                   ? shared_.spell_table(whole.type, whole.value,
                                                         base.kind == Expr::Kind::name ? base.text : "values")
                                   : text(whole, Precedence::primary);
    // Never through `make`, which may turn a place into a copy.
    return {.type = whole.type->part(0),
            .text = fmt::format("{}[{}]", prefix, text(at)),
            .depth = std::max(whole.depth, at.depth) + 1,
            .operations = whole.operations + at.operations + 1,
            .variable = whole.variable,
            .is_component = whole.type->is(TypeKind::vector)};
}

Operand Lowering::pointer_operation(const Expr& expr) {
    if (expr.ops[0] == Op::dereference) {
        Operand pointer = value(expr.operands[0]);
        if (!pointer.type->is(TypeKind::pointer)) {
            fail(expr.span, fmt::format("'*' needs a pointer, not {}", to_string(pointer.type)),
                 "for a power, use pow(x, y)");
        }
        pointer.type = pointer.type->element;
        return pointer;
    }
    Operand target = expression(expr.operands[0]);
    if (!target.is_place()) fail(expr.span, "'&' needs a variable", "copy the value to a 'var' first");
    if (target.is_component)
        fail(expr.span, "a vector's component has no address", "copy it to a 'var' first");
    target.variable->touched = true;
    target.variable->written = true;
    target.type = shared_.types.pointer(target.type);
    return target;
}

}  // namespace widegrid::lang
