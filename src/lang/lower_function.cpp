// Whole declarations: constants, structs, helpers and @kernel functions.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "lang/bounds.hpp"
#include "lang/copies.hpp"
#include "lang/lowering.hpp"

namespace widegrid::lang {

TypedConstant Lowering::global(const Global& declared) {
    shared_.statement = declared.span;
    if (declared.kind == Global::Kind::record) {
        std::vector<Member> members;
        for (const Formal& field : declared.formals) {
            members.push_back({std::string(field.name), type(field.type)});
            if (members.back().type->is(TypeKind::pointer))
                fail(field.type.span, "a struct cannot hold a pointer");
        }
        return {shared_.types.record(std::string(declared.name), std::move(members), declared.span)};
    }
    if (declared.kind == Global::Kind::alias && declared.type) return {type(*declared.type)};
    if (!declared.value) return {};
    if (declared.kind == Global::Kind::assertion) {
        check_assertion(*declared.value);
        return {};
    }
    const Operand result = initial_value(declared.type, *declared.value, declared.name);
    if (!result.value) fail(result.span, fmt::format("the value of '{}' must be constant", declared.name));
    return result.constant();
}

// The caller then writes the first line, whose parameters depend on what is left of the body.
Declaration Lowering::declaration(std::string name) {
    lines_.push_back({"}", function_->span});
    Declaration made{.name = std::move(name), .lines = std::move(lines_), .locals = std::move(locals_)};
    prune(made);
    measure(made, shared_.declarations, function_->span);
    return made;
}

Instance Lowering::helper(const Global& function, std::vector<Slot> arguments) {
    const Nested nested(shared_, function.span);
    function_ = &function;
    shared_.statement = function.span;
    constexpr uint64_t cost_of_function = 16;
    shared_.spend(cost_of_function + (function.slots / 4));
    slots_ = std::move(arguments);
    std::vector<std::string> parameters;
    for (size_t i = 0; i < slots_.size(); ++i) {
        Operand& given = slots_[i].operand;
        if (slots_[i].access != Access::none) given.leaves = Leaves{{.parameter = slots_[i].parameter}};
        if (given.leaves || given.value) continue;
        given.text = mark(Mark::local, new_local(function.formals[i].name));
        parameters.push_back(fmt::format("{}: {}", given.text, shared_.spell(given.type)));
        if (!given.type->is(TypeKind::pointer)) continue;
        variables_.push_back({.type = given.type->element, .tracked = false});
        given.variable = &variables_.back();
        given.text = fmt::format("(*{})", given.text);
    }
    slots_.resize(function.slots);
    std::string result;
    if (function.type) {
        result_.type = type(*function.type)->seen;
        if (result_.type->is(TypeKind::pointer))
            fail(function.type->span, "a function cannot return a pointer");
        result = shared_.spell(result_.type);
    }
    emit("{");
    block(function.body);
    // Validators cannot always see that the end is never reached.
    if (function.type && !lines_.back().text.starts_with("return")) emit(fmt::format("return {}();", result));

    Declaration made = declaration(std::string(function.name));
    if (made.has_holes && parameters.empty() && function.type) made.cell_result = result_.type->leaves;
    if (made.has_holes)
        parameters.insert(parameters.begin(), "wg_cell: " + shared_.hole({Hole::Kind::cell_type}));
    made.lines.front().text =
        fmt::format("fn {}({}){}{} {{", mark(Mark::declaration, shared_.declarations.size()),
                    fmt::join(parameters, ", "), function.type ? " -> " : "", result);
    return {shared_.declare(std::move(made)), result_, indexes_at_run_time_, reads_,
            std::ranges::contains(function.formals, Access::accum, &Formal::access)};
}

Entry Lowering::kernel(const Global& function, std::vector<Slot> arguments) {
    function_ = &function;
    shared_.statement = function.span;
    slots_ = std::move(arguments);
    emit("{");
    for (size_t i = 0; i < slots_.size(); ++i) {
        const Formal& formal = function.formals[i];
        Slot& slot = slots_[i];
        const TypeRef declared = std::exchange(slot.operand.type, slot.operand.type->seen);
        if (slot.access != Access::out && (slot.access != Access::inout || !formal.assigned)) {
            if (!slot.operand.value)
                slot.operand.leaves = Leaves{{.parameter = slot.parameter}, slot.access == Access::none};
            continue;
        }
        slot.operand = new_variable(formal.name, declared->seen);
        Variable& variable = *slot.operand.variable;
        variable.parameter = &formal;
        variable.declared = declared;
        if (slot.access == Access::out) variable.known = Constant(Numbers(declared->leaves));
        lines_.push_back({.origin = formal.span, .sets = variable.local});
    }
    slots_.resize(function.slots);
    block(function.body);
    shared_.statement = function.span;
    if (lines_.back().text != "return;") emit("return;");

    Entry entry{.source = &function, .writes = finish_kernel()};
    for (const auto& [to, from] : find_copies(function))
        entry.copies[slots_[to].parameter] = slots_[from].parameter;
    const std::string result = entry.writes.empty() ? "" : " -> " + shared_.hole({Hole::Kind::result_type});
    Declaration made = declaration(fmt::format("wg_kernel_{}", function.name));
    made.is_own = true;
    made.has_holes = true;
    made.lines.front().text =
        fmt::format("fn {}(wg_cell: {}){} {{", mark(Mark::declaration, shared_.declarations.size()),
                    shared_.hole({Hole::Kind::cell_type}), result);
    entry.declaration = shared_.declare(std::move(made));
    return entry;
}

// Writes the lines that depend on the whole body: the parameters' variables, and the returns.
std::vector<uint32_t> Lowering::finish_kernel() {
    std::vector<uint32_t> writes;
    Operands results;
    size_t line = 1;
    for (size_t i = 0; i < function_->formals.size(); ++i) {
        const Slot& slot = slots_[i];
        const Variable* variable = slot.operand.variable;
        if (variable == nullptr) continue;
        const Operand cell{.type = variable->type, .leaves = Leaves{{.parameter = slot.parameter}}};
        std::string start = slot.access == Access::out || variable->replaced
                                ? fmt::format("var {}: {};", slot.operand.text, shared_.spell(cell.type))
                                : fmt::format("var {} = {};", slot.operand.text, text(cell));
        lines_[line++].text = std::move(start);
        if (slot.access == Access::inout && !variable->written) continue;
        writes.push_back(slot.parameter);
        list_results(slot.operand, results);
        if (results.size() > max_result_leaves) {
            fail(function_->formals[i].span,
                 fmt::format("'{}' stores more than {} values for each cell", function_->name,
                             max_result_leaves),
                 "split it into several @kernel functions, or make the long part an axis of the array");
        }
    }
    if (writes.empty()) return writes;
    const std::string all =
        fmt::format("return {};", apply(nullptr, shared_.hole({Hole::Kind::result_type}), results).text);
    for (Line& other : lines_) {
        if (other.text != "return;") continue;
        shared_.spend(results.size());
        other.text = all;
    }
    return writes;
}

}  // namespace widegrid::lang
