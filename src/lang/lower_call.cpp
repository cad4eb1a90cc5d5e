// Calls of built-in functions and of the user's helpers.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "lang/lowering.hpp"
#include "lang_whole64.wgsl.hpp"
#include "layout/text.hpp"

namespace widegrid::lang {
namespace {

/// Which constant arguments a helper is specialised for. Fewer make fewer copies of it.
enum class Keep : uint8_t { none, integers, all };

// What the helper learns of its arguments.
std::vector<Slot> outline(const Global& helper, const std::vector<Slot>& arguments, Keep keep) {
    std::vector<Slot> slots;
    for (size_t i = 0; i < arguments.size(); ++i) {
        const Operand& given = arguments[i].operand;
        Slot slot{{.type = given.type}, arguments[i].access, arguments[i].parameter};
        if (keep == Keep::all || (keep == Keep::integers && !is_float(given.type->base)) ||
            is_open_array(helper.formals[i].type)) {
            slot.operand.value = given.value;
            slot.operand.range = given.range;
        }
        slots.push_back(std::move(slot));
    }
    return slots;
}

bool is_array(const Slot& slot) {
    return slot.access != Access::none;
}

}  // namespace

Operand Lowering::call(const Expr& expr) {
    const Expr& callee = expr.operands[0];
    if (callee.kind == Expr::Kind::member) return method(expr);
    const std::string_view title = callee.text;
    const Global::Kind kind =
        callee.scope == Expr::Scope::global ? shared_.file.globals[callee.target].kind : Global::Kind::alias;
    if (callee.scope == Expr::Scope::local || kind == Global::Kind::constant) {
        fail(callee.span, fmt::format("'{}' is a value here, not a function", title),
             array_named(callee) != nullptr
                 ? fmt::format("offsets go in square brackets, as in {}[0, 1]", title)
                 : "");
    }
    if (kind == Global::Kind::kernel) {
        fail(callee.span, fmt::format("'{}' is a @kernel function, so it cannot be called", title),
             "each step runs every @kernel function in order; put shared code in a helper");
    }
    if (kind == Global::Kind::helper) return call_helper(expr);
    const bool predeclared = callee.scope == Expr::Scope::predeclared;
    if (predeclared && (title == "index" || title == "shape" || title == "index64" || title == "iteration")) {
        return coordinates(expr);
    }
    if (predeclared && (title == "bitcast" || title == "arrayLength")) {
        if (expr.operands.size() != 2)
            fail(expr.span, fmt::format("'{}' takes 1 argument, not {}", title, expr.operands.size() - 1));
        const Expr& given = expr.operands[1];
        if (title == "bitcast") return bitcast(expr, value(given));
        const bool address = given.kind == Expr::Kind::unary && given.ops[0] == Op::address;
        const Operand array = value(address ? given.operands[0] : given);
        if (!array.type->is(TypeKind::array)) {
            fail(given.span, fmt::format("'arrayLength' takes an array<T, N>, not {}", to_string(array.type)),
                 "shape() gives the size of the in, out and inout arrays");
        }
        return known(scalar_type(Base::u32), {{array.type->count}}, false, expr.span);
    }
    Operands arguments;
    arguments.reserve(expr.operands.size() - 1);
    for (size_t i = 1; i < expr.operands.size(); ++i) arguments.push_back(value(expr.operands[i]));
    const Builtin* builtin = predeclared ? find_builtin(title) : nullptr;
    return builtin != nullptr ? call_builtin(*builtin, std::move(arguments), expr.span)
                              : construct(expr, std::move(arguments));
}

Operand Lowering::call_builtin(const Builtin& builtin, Operands arguments, Span where) {
    const std::string_view title = builtin.name;
    const bool exact = std::ranges::all_of(arguments, &Operand::exact);
    std::vector<Actual> actuals;
    for (const Operand& argument : arguments) actuals.push_back({argument.type, argument.span});
    const auto [parameters, result] = choose_overload(builtin, actuals, exact, shared_.types, where);
    std::vector<TypedConstant> constants;
    for (size_t i = 0; i < arguments.size(); ++i) {
        arguments[i] =
            expect(std::move(arguments[i]), parameters[i], fmt::format("argument {} of '{}'", i + 1, title));
        constants.push_back(arguments[i].constant());
    }
    if (std::ranges::all_of(constants,
                            [](const TypedConstant& one) { return static_cast<bool>(one.value); })) {
        Operand made = known(result, fold_builtin(title, constants, result), exact, where);
        if (exact && !is_finite(result, made.value))
            fail(where, fmt::format("'{}' has no finite value for these constants", title));
        return made;
    }
    const TypeRef generic = parameters[0];
    if (title == "select" && arguments[2].value && parameters[2]->count == 1) {
        Operand chosen = arguments[arguments[2].value[0].bits];
        chosen.exact = false;
        return chosen;
    }
    if ((title == "all" || title == "any") && generic->count == 1) return arguments[0];
    if (shared_.is_emulated(generic->base)) {
        if (title == "select" || title == "min" || title == "max")
            return choose_words(title, std::move(arguments));
        shared_.require_native(generic->base, where, fmt::format("'{}'", title));
    }
    if (generic->base == Base::f64 && (title == "round" || title == "trunc")) {
        const std::string function = shared_.fixed(wgsl::lang_whole64, fmt::format("wg_lang_{}_f64", title));
        if (result->is(TypeKind::scalar)) return apply(result, function, arguments, 4);
        const Operand whole = repeatable(std::move(arguments[0]));
        Operands parts;
        for (uint32_t i = 0; i < result->count; ++i)
            parts.push_back(apply(scalar_type(Base::f64), function, std::array{part(whole, i)}, 4));
        return assemble(result, parts);
    }
    if (has_refused_constants(title, constants)) {
        for (Operand& argument : arguments) {
            if (argument.value) argument = hidden(argument);
        }
    }
    Operand made = apply(result, title, arguments, builtin.cost * generic->leaves);
    if (!result->is(TypeKind::record)) return made;
    // WGSL has no name for this struct, so its fields move to one that has.
    const std::string parts = named(made, "parts").text;
    return make(result,
                fmt::format("{0}({1}.fract, {1}.{2})", shared_.spell(result), parts, result->members[1].name),
                Precedence::primary, {}, 0);
}

Slot Lowering::helper_argument(const Global& helper, const Formal& formal, const Expr& given) {
    const std::string what = fmt::format("'{}' of '{}'", formal.name, helper.name);
    if (formal.access != Access::none) {
        const TypeRef cell = type(formal.type);
        const Slot* array = array_named(given);
        const std::string declared = fmt::format("{}<{}>", to_string(formal.access), to_string(cell));
        if (array == nullptr ||
            (array->access == Access::inout ? Access::in : array->access) != formal.access) {
            const std::string_view other = formal.access == Access::table ? "a table" : "an accum";
            fail(given.span, fmt::format("{} is {}, so it takes the name of {} parameter", what, declared,
                                         formal.access == Access::in ? "an in or inout" : other));
        }
        if (array->operand.type != cell->seen) {
            fail(given.span, fmt::format("{} is {}, but '{}' {} {}", what, declared, given.text,
                                         formal.access == Access::accum ? "holds" : "is read as",
                                         to_string(array->operand.type)));
        }
        return {{.type = cell->seen}, formal.access, array->parameter};
    }
    if (!is_open_array(formal.type)) return {expect(value(given), type(formal.type)->seen, what)};
    Operand array = constant(given, what + ", which has an open length,");
    const TypeRef wanted =
        shared_.types.array(type(formal.type.operands[0])->seen, array.type->count, given.span);
    return {expect(std::move(array), wanted, what)};
}

const Instance& Lowering::instantiate(uint32_t helper, std::vector<Slot> arguments) {
    std::vector<uint64_t> key{helper};
    for (const Slot& slot : arguments) {
        const Operand& given = slot.operand;
        key.insert(key.end(), {slot.parameter, given.value ? given.type->leaves : 0, given.range ? 1U : 0U});
        if (given.range)
            key.insert(key.end(),
                       {static_cast<uint64_t>(given.range->low), static_cast<uint64_t>(given.range->high)});
        for (uint32_t i = 0; given.value && i < given.type->leaves; ++i) key.push_back(given.value[i].bits);
    }
    shared_.spend(key.size() / 4);
    if (const auto found = shared_.instances.find(key); found != shared_.instances.end())
        return found->second;
    const Span caller = shared_.statement;
    Instance instance;
    try {
        instance = Lowering(shared_).helper(shared_.file.globals[helper], std::move(arguments));
    } catch (const Mistake& mistake) {
        if (!mistake.needs_constant) throw;
        constexpr uint64_t cost_of_throwing = 64;
        shared_.spend(cost_of_throwing);
        instance.needs_constant = mistake;
    }
    shared_.statement = caller;
    return shared_.instances[std::move(key)] = std::move(instance);
}

Operand Lowering::call_helper(const Expr& expr) {
    const uint32_t id = expr.operands[0].target;
    const Global& callee = shared_.file.globals[id];
    if (expr.operands.size() - 1 != callee.formals.size()) {
        fail(expr.span,
             fmt::format("'{}' takes {}, not {}", callee.name, counted(callee.formals.size(), "argument"),
                         expr.operands.size() - 1),
             callee.span, "it is declared here");
    }
    std::vector<Slot> arguments;
    arguments.reserve(callee.formals.size());
    for (size_t i = 0; i < callee.formals.size(); ++i) {
        arguments.push_back(helper_argument(callee, callee.formals[i], expr.operands[i + 1]));
    }
    const auto attempt = [&](Keep keep) { return &instantiate(id, outline(callee, arguments, keep)); };
    if (std::ranges::all_of(arguments,
                            [](const Slot& slot) { return static_cast<bool>(slot.operand.value); })) {
        const TypedConstant& result = attempt(Keep::all)->result;
        if (result.value) return {.type = result.type, .value = result.value};
    }
    Keep keep = std::ranges::contains(arguments, Access::in, &Slot::access) ? Keep::integers : Keep::none;
    const Instance* instance = attempt(keep);
    while (keep != Keep::all &&
           (instance->needs_constant || shared_.declarations[instance->declaration].unbounded ||
            (keep == Keep::none && instance->indexes_at_run_time))) {
        keep = keep == Keep::none ? Keep::integers : Keep::all;
        instance = attempt(keep);
    }
    if (instance->needs_constant) {
        Mistake mistake = *instance->needs_constant;
        mistake.notes.emplace_back(expr.span, fmt::format("in this call of '{}'", callee.name));
        throw std::move(mistake);
    }
    const std::vector<Slot> built_in = outline(callee, arguments, keep);
    Operands passed;
    for (size_t i = 0; i < arguments.size(); ++i) {
        if (!is_array(built_in[i]) && !built_in[i].operand.value)
            passed.push_back(std::move(arguments[i].operand));
    }
    return emit_call(*instance, std::move(passed));
}

Operand Lowering::emit_call(const Instance& instance, Operands arguments) {
    indexes_at_run_time_ = indexes_at_run_time_ || instance.indexes_at_run_time;
    reads_ += instance.reads;
    std::vector<std::pair<Operand, Operand>> copies;
    std::vector<const Variable*> passed;
    for (Operand& argument : arguments) {
        if (!argument.type->is(TypeKind::pointer)) continue;
        Variable& variable = *argument.variable;
        argument.type = argument.type->element;
        // Browsers refuse two pointers into one variable, and some a pointer to a part, so parts go by copy.
        if (argument.type != variable.type) {
            copies.emplace_back(argument, named(argument, "copy", "var"));
            argument = copies.back().second;
        } else if (std::ranges::contains(passed, &variable)) {
            fail(argument.span, "this variable is passed by pointer twice");
        }
        passed.push_back(&variable);
        remember(variable, {});
        argument.text.insert(0, "&");
    }
    if (shared_.declarations[instance.declaration].has_holes)
        arguments.insert(arguments.begin(), {.text = "wg_cell"});
    const TypeRef result = instance.result.type;
    Operand made = apply(nullptr, mark(Mark::declaration, instance.declaration), arguments);
    made.type = result;
    if (!passed.empty() || instance.accumulates) {
        if (result == nullptr) emit(made.text + ';', made.operations);
        if (result != nullptr) made = named(made, "result");
        lines_.back().sets.reset();
        for (const auto& [original, copy] : copies) store(original, copy);
    }
    return instance.result.value ? Operand{.type = result, .value = instance.result.value} : made;
}

}  // namespace widegrid::lang
