#include <fmt/format.h>

#include "lang/lowering.hpp"

namespace widegrid::lang {

bool is_open_array(const Expr& type) {
    return type.is_predeclared("array") && type.operands.size() == 1;
}

TypeRef Lowering::type(const Expr& expr) {
    const Nested nested(shared_, expr.span);
    if (expr.kind != Expr::Kind::name) fail(expr.span, "expected a type");
    const auto takes = [&](size_t count, std::string_view example) {
        if (expr.operands.size() != count)
            fail(expr.span, fmt::format("write this type as {}{}", expr.text, example));
    };
    const auto held = [&](const Expr& inner) {
        const TypeRef result = type(inner);
        if (result->is(TypeKind::pointer)) fail(inner.span, "a pointer cannot be part of another type");
        return result;
    };
    if (expr.scope == Expr::Scope::global) {
        const Global::Kind kind = shared_.file.globals[expr.target].kind;
        if (kind == Global::Kind::alias || kind == Global::Kind::record) {
            takes(0, "");
            return shared_.globals[expr.target].type;
        }
    } else if (expr.is_predeclared("array")) {
        if (is_open_array(expr)) {
            fail(expr.span, "this array needs a length, as in array<f32, 9>",
                 "only a @const parameter may leave it open; a whole array of cells is in<T>, out<T> or "
                 "inout<T>");
        }
        takes(2, "<T, N>");
        const TypeRef element = held(expr.operands[0]);
        const Operand count = constant(expr.operands[1], "an array's length");
        if (!count.type->is(TypeKind::scalar) || !is_integer(count.type->base) ||
            count.value[0].integer() < 1) {
            fail(count.span, "an array's length must be a whole number above 0");
        }
        return shared_.types.array(element, count.value[0].bits, expr.span);
    } else if (expr.is_predeclared("ptr")) {
        const bool access = expr.operands.size() == 3 && expr.operands[2].text == "read_write";
        takes(access ? 3 : 2, "<function, T>");
        if (expr.operands[0].text != "function") {
            fail(expr.operands[0].span, "a kernel's pointers are all ptr<function, T>",
                 "a helper takes an array as in<T>");
        }
        return shared_.types.pointer(held(expr.operands[1])->seen);
    } else if (expr.scope == Expr::Scope::predeclared) {
        if (const auto found = named_types().find(expr.text); found != named_types().end()) {
            takes(0, "");
            return found->second;
        }
        if (const TypeRef shape = generic_shape(expr.text)) {
            takes(1, "<T>");
            const TypeRef component = type(expr.operands[0]);
            const bool matrix = shape->is(TypeKind::matrix);
            if (!component->is(TypeKind::scalar) || (matrix && !is_float(component->seen->base))) {
                fail(expr.operands[0].span, fmt::format("{} holds {}, not {}", expr.text,
                                                        matrix ? "floats" : "scalars", to_string(component)));
            }
            return shared_.types.with_base(shape, component->base);
        }
    }
    fail(expr.span, fmt::format("'{}' is not a type", expr.text));
}

}  // namespace widegrid::lang
