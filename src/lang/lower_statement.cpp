// Declarations, assignments and returns.
#include <fmt/format.h>

#include <algorithm>

#include "lang/lowering.hpp"
#include "layout/texel_formats.hpp"

namespace widegrid::lang {
namespace {

// Each store to a part copies what is known of the whole.
constexpr uint32_t most_leaves_tracked_by_part = 1024;

// The last step of a target's path, which holds its name: `a[1]` for `a[1].x`.
const Expr& innermost(const Expr& target) {
    const Expr* step = &target;
    while (!step->operands.empty() && step->kind != Expr::Kind::name &&
           step->operands[0].kind != Expr::Kind::name) {
        step = step->operands.data();
    }
    return *step;
}

const Expr& root_of(const Expr& target) {
    const Expr& step = innermost(target);
    return step.kind == Expr::Kind::name || step.operands.empty() ? step : step.operands[0];
}

}  // namespace

void Lowering::block(const Block& statements) {
    for (auto next = statements.begin(); next != statements.end() && reachable_; ++next) statement(*next);
}

void Lowering::begin(const Stmt& stmt, Span where) {
    shared_.statement = where;
    has_effects_ = stmt.has_effects;
}

void Lowering::statement(const Stmt& stmt) {
    begin(stmt, stmt.span);
    const Nested nested(shared_, stmt.span);
    switch (stmt.kind) {
        case Stmt::Kind::block: block(stmt.body); break;
        case Stmt::Kind::let:
        case Stmt::Kind::var:
        case Stmt::Kind::constant: declare(stmt); break;
        case Stmt::Kind::assign:
        case Stmt::Kind::increment: assign(stmt); break;
        case Stmt::Kind::branch: branch(stmt); break;
        case Stmt::Kind::choice: choice(stmt); break;
        case Stmt::Kind::loop: loop(stmt); break;
        case Stmt::Kind::finish: finish(stmt); break;
        case Stmt::Kind::assertion:
            if (stmt.value) check_assertion(*stmt.value);
            break;
        case Stmt::Kind::call:
            if (stmt.value && expression(*stmt.value).type != nullptr &&
                stmt.value->operands[0].scope != Expr::Scope::global) {
                fail(stmt.span, fmt::format("the result of '{}' is not used", stmt.value->operands[0].text),
                     "assign it; built-in functions do not change their arguments");
            }
            break;
        case Stmt::Kind::leave:
        case Stmt::Kind::next:
            if (stmt.value) {
                break_if(condition(*stmt.value));
            } else {
                jump(jump_target(stmt.kind == Stmt::Kind::leave));
            }
            break;
    }
}

void Lowering::check_assertion(const Expr& claim) {
    const Operand test = expect(constant(claim, "an assertion"), scalar_type(Base::boolean), "an assertion");
    if (test.value[0].bits == 0) fail(claim.span, "this assertion is false");
}

Operand Lowering::initial_value(const std::optional<Expr>& declared, const Expr& given,
                                std::string_view name) {
    if (!declared) return value(given);
    return expect(value(given), type(*declared)->seen, fmt::format("the value of '{}'", name));
}

Operand Lowering::new_variable(std::string_view name, TypeRef held) {
    if (held->is(TypeKind::pointer)) fail(shared_.statement, "a 'var' cannot hold a pointer", "use 'let'");
    const uint32_t local = new_local(name);
    variables_.push_back({.local = local, .type = held});
    return {.type = held, .text = mark(Mark::local, local), .variable = &variables_.back(), .leaf = 0};
}

void Lowering::declare(const Stmt& stmt) {
    Operand& slot = slots_[stmt.slot].operand;
    if (stmt.kind == Stmt::Kind::let) slots_[stmt.slot].let = &stmt;
    Operand first;
    if (stmt.value) {
        first = initial_value(stmt.type, *stmt.value, stmt.name);
    } else if (stmt.type) {
        const TypeRef held = type(*stmt.type)->seen;
        first = known(held, Numbers(held->leaves), false, stmt.span);
    }
    if (stmt.kind == Stmt::Kind::constant) {
        if (!first.value) {
            fail_not_constant(first.span, fmt::format("the value of '{}' must be constant", stmt.name),
                              "use 'let' for a value that is computed at run time");
        }
        slot = std::move(first);
        return;
    }
    first = concretised(std::move(first));
    first.exact = false;
    if (stmt.kind == Stmt::Kind::var) {
        slot = new_variable(stmt.name, first.type);
        slot.variable->known = first.value;
        emit(fmt::format("var {} = {};", slot.text, text(first)), first.operations, slot.variable->local);
        lines_.back().folded = static_cast<bool>(first.value);
    } else if (first.type->is(TypeKind::pointer)) {
        remember(*first.variable, {});
        first.variable->tracked = false;
        const std::string pointer = named({.text = '&' + first.text}, stmt.name).text;
        slot = {.type = first.type, .text = fmt::format("(*{})", pointer), .variable = first.variable};
    } else if (first.value) {
        slot = std::move(first);
    } else {
        slot = named(first, stmt.name);
        slot.partly_known = first.partly_known;
        // Parts are read from their own holes, so the whole is needed only where it is used whole.
        if (!first.type->is(TypeKind::scalar)) slot.leaves = first.leaves;
    }
}

void Lowering::check_not_read_only(const Expr& target) const {
    const Expr& step = innermost(target);
    const Expr& root = root_of(target);
    const Slot* array = array_named(root);
    if (array == nullptr) return;
    if (array->access == Access::table) {
        fail(target.span, fmt::format("'{}' is a table, so it cannot be written", root.text),
             "declare it out<T> to write this cell, or accum<T> to add to any cell");
    }
    if (array->access == Access::accum) {
        fail(target.span, fmt::format("'{}' is an accum, so it cannot be assigned", root.text),
             fmt::format("write {0}.add(i, v), {0}.min(i, v) or {0}.max(i, v)", root.text));
    }
    if (array->access == Access::in) {
        fail(target.span, fmt::format("'{}' is in, so it cannot be written", root.text),
             function_->kind == Global::Kind::kernel
                 ? "declare it inout, or store the result in an out parameter"
                 : "return the new value from the helper");
    }
    if (step.kind != Expr::Kind::index) return;
    std::string help = fmt::format("a kernel writes only its own cell, as in {} = ...", root.text);
    if (array->operand.type->element != nullptr)
        help += fmt::format(", or one component as in ({})[i] = ...", root.text);
    fail(step.span,
         fmt::format("the brackets after '{}' name a neighbour, which cannot be written", root.text),
         std::move(help));
}

Operand Lowering::place(const Expr& target) {
    check_not_read_only(target);
    Operand result = expression(target);
    if (result.is_place()) return result;
    if (result.variable != nullptr)
        fail(target.span, "a pointer cannot be assigned", "write through it with '*'");
    if (target.kind == Expr::Kind::member && whole_of(target).is_place()) {
        fail(target.span, "several components cannot be assigned at once",
             "assign each of them, or the whole vector");
    }
    const Expr& root = root_of(target);
    if (root.kind != Expr::Kind::name || innermost(target).kind == Expr::Kind::call)
        fail(target.span, "this cannot be assigned");
    const bool parameter = root.scope == Expr::Scope::local && root.target < function_->formals.size();
    fail(target.span, fmt::format("'{}' is not a variable, so it cannot be assigned", root.text),
         root.scope == Expr::Scope::local && !parameter ? "declare it with 'var'"
                                                        : "copy it to a 'var' first");
}

void Lowering::assign(const Stmt& stmt) {
    if (!stmt.value) return;
    if (!stmt.target) {
        value(*stmt.value);
        return;
    }
    const Operand target = place(*stmt.target);
    if (stmt.kind == Stmt::Kind::increment &&
        (!target.type->is(TypeKind::scalar) || !is_integer(target.type->base))) {
        fail(stmt.span, fmt::format("'++' and '--' need an integer, not {}", to_string(target.type)),
             "write += 1 or -= 1");
    }
    Operand stored;
    if (stmt.op) {
        Operand before = load(target);
        Operand given = value(*stmt.value);
        if (before.type == scalar_type(Base::i32) && given.type->is(TypeKind::scalar) &&
            is_float(given.type->base)) {
            fail(stmt.span, "this stores a float in an i32",
                 "a variable that starts as 0 is an i32, and one that starts as 0.0 an f32; or convert with "
                 "i32(...)");
        }
        stored = binary(*stmt.op, std::move(before), std::move(given));
        stored.span = stmt.value->span;
    } else {
        stored = value(*stmt.value);
    }
    if (!converts(stored.type, target.type)) {
        Mistake mistake = wrong_store(target, stored);
        const Expr& given = *stmt.value;
        if (given.scope == Expr::Scope::local && slots_[given.target].let != nullptr) {
            const Slot& source = slots_[given.target];
            mistake.notes.emplace_back(source.let->span, origin_note(given.text, source.operand.type));
        }
        throw std::move(mistake);
    }
    store(target, with_base(std::move(stored), target.type->base));
}

void Lowering::store(const Operand& target, const Operand& stored) {
    Variable& variable = *target.variable;
    const bool whole = target.type == variable.type;
    if (whole && !variable.touched && open_arms_ == 0 && labels_.empty() && returns_ == 0)
        variable.replaced = true;
    variable.touched = true;
    variable.written = true;
    emit(fmt::format("{} = {};", target.text, text(stored)), target.operations + stored.operations,
         variable.local);
    Constant now = whole ? stored.value : Constant();
    if (!whole && stored.value && target.leaf && variable.known &&
        variable.type->leaves <= most_leaves_tracked_by_part) {
        const auto before = variable.known.leaves(variable.type->leaves);
        Numbers leaves(before.begin(), before.end());
        std::ranges::copy(stored.value.leaves(stored.type->leaves), leaves.begin() + *target.leaf);
        now = known(variable.type, std::move(leaves), false, stored.span).value;
    }
    remember(variable, std::move(now));
    lines_.back().folded = static_cast<bool>(variable.known);
}

Mistake Lowering::wrong_store(const Operand& target, const Operand& stored) {
    const Variable& variable = *target.variable;
    const std::string given = to_string(stored.type);
    std::string help = conversion_help(stored.type, target.type);
    if (variable.parameter == nullptr || target.type != variable.type) {
        return {stored.span,
                fmt::format("cannot store {} in a place that holds {}", given, to_string(target.type)),
                std::move(help)};
    }
    const TypeRef cell = variable.declared;
    const std::string_view access = to_string(variable.parameter->access);
    if (cell->base == Base::u8 && converts(stored.type, shared_.types.with_base(cell, Base::f32))) {
        help += fmt::format(", or declare {}<{}> to store values from 0 to 1", access,
                            to_string(shared_.types.with_base(cell, Base::unorm8)));
    } else if (!help.empty()) {
        help += fmt::format(", or declare {}<{}>", access, given);
    }
    const std::string written = cell == cell->seen ? "" : ", which is written as " + to_string(cell->seen);
    // Scalars are packed four to a texel, so only a vector has a format of its own.
    const TexelFormat* format = cell->is(TypeKind::vector)
                                    ? find_texel_format(static_cast<Scalar>(cell->base), cell->count)
                                    : nullptr;
    return {stored.span,
            fmt::format("'{}' holds {}{}{}, not {}", variable.parameter->name, to_string(cell),
                        format != nullptr ? fmt::format(" ({})", format->name) : "", written, given),
            std::move(help)};
}

void Lowering::finish(const Stmt& stmt) {
    if (stmt.value) {
        const Operand result =
            expect(value(*stmt.value), result_.type, fmt::format("the result of '{}'", function_->name));
        emit(fmt::format("return {};", text(result)), result.operations);
        result_.value = returns_ == 0 ? result.value : Constant();
    } else {
        emit("return;");
    }
    ++returns_;
    reachable_ = false;
}

}  // namespace widegrid::lang
