// Making, printing and converting operands.
#include <fmt/format.h>

#include <algorithm>

#include "lang/bounds.hpp"
#include "lang/lowering.hpp"

namespace widegrid::lang {

void Lowering::emit(std::string text, double operations, std::optional<uint32_t> sets) {
    if (lines_.size() > max_statements) refuse_size(shared_.statement);
    lines_.push_back({std::move(text), shared_.statement, sets, operations});
}

uint32_t Lowering::new_local(std::string_view name) {
    locals_.emplace_back(name);
    return static_cast<uint32_t>(locals_.size() - 1);
}

std::string Lowering::text(const Operand& operand, Precedence loosest) {
    if (operand.value) {
        if (is_abstract(operand.type->base)) return text(concretised(operand), loosest);
        std::string literal = shared_.spell(operand.type, operand.value);
        return loosest == Precedence::primary && literal.starts_with('-') ? '(' + literal + ')' : literal;
    }
    if (operand.text.empty() && operand.leaves) return text(read(operand.type, *operand.leaves), loosest);
    shared_.spend(operand.text.size() / 256);
    return operand.precedence <= loosest ? operand.text : '(' + operand.text + ')';
}

Operand Lowering::make(TypeRef result, std::string code, Precedence precedence,
                       std::span<const Operand> inputs, double cost) {
    // WGSL compilers recurse on expressions, and limit their depth.
    constexpr uint32_t deepest = 24;
    Operand made{.type = result, .text = std::move(code), .precedence = precedence, .operations = cost};
    for (const Operand& input : inputs) {
        made.depth = std::max(made.depth, input.depth + 1);
        made.operations += input.operations;
    }
    return made.depth > deepest && result != nullptr ? named(made, "part") : made;
}

Operand Lowering::apply(TypeRef result, std::string_view function, std::span<const Operand> inputs,
                        double cost) {
    std::string code(function);
    code += '(';
    for (const Operand& input : inputs) {
        if (&input != inputs.data()) code += ", ";
        code += text(input);
    }
    code += ')';
    return make(result, std::move(code), Precedence::primary, inputs, cost);
}

Operand Lowering::named(const Operand& operand, std::string_view name, std::string_view keyword) {
    const uint32_t local = new_local(name);
    Operand result{
        .type = operand.type, .text = mark(Mark::local, local), .span = operand.span, .range = operand.range};
    emit(fmt::format("{} {} = {};", keyword, result.text, text(operand)), operand.operations, local);
    return result;
}

Operand Lowering::repeatable(Operand operand) {
    return operand.depth == 0 ? std::move(operand) : named(operand, "part");
}

// The same value, where the WGSL compiler does not take it for a constant.
Operand Lowering::hidden(const Operand& operand) {
    return named(operand, "at_run_time", "var");
}

Operand Lowering::known(TypeRef result, Numbers leaves, bool exact, Span where) {
    shared_.spend(leaves.size() / 4);
    return {.type = result, .value = Constant(std::move(leaves)), .exact = exact, .span = where};
}

Operand Lowering::part(const Operand& whole, uint32_t index) {
    const uint32_t first = whole.type->first_leaf(index);
    Operand result{.type = whole.type->part(index), .exact = whole.exact, .span = whole.span};
    if (whole.value) {
        result.value = whole.value.from(first);
    } else if (whole.leaves) {
        result.leaves = whole.leaves;
        result.leaves->first.leaf += first;
    } else {
        result.text = text(whole, Precedence::primary);
        if (whole.type->is(TypeKind::record)) {
            result.text += '.' + shared_.field_name(whole.type, index);
        } else if (whole.type->is(TypeKind::vector) && !shared_.is_emulated(whole.type->base)) {
            result.text += {'.', "xyzw"[index]};
        } else {
            result.text += fmt::format("[{}]", index);
        }
        result.depth = whole.depth;
        result.operations = whole.operations;
        result.variable = whole.variable;
        result.is_component = whole.type->is(TypeKind::vector);
        if (whole.leaf) result.leaf = *whole.leaf + first;
    }
    return result;
}

// The parts' leaves, in order, are those of the result.
Operand Lowering::assemble(TypeRef result, const Operands& parts) {
    if (!std::ranges::all_of(parts, [](const Operand& one) { return static_cast<bool>(one.value); })) {
        return apply(result, shared_.spell(result), parts);
    }
    Numbers leaves;
    for (const Operand& one : parts) {
        const auto own = one.value.leaves(one.type->leaves);
        leaves.insert(leaves.end(), own.begin(), own.end());
    }
    return known(result, std::move(leaves), std::ranges::all_of(parts, &Operand::exact), parts.front().span);
}

Operand Lowering::load(Operand operand) {
    if (operand.type == nullptr) fail(operand.span, "this function returns nothing");
    if (!operand.is_place()) return operand;
    Variable& variable = *std::exchange(operand.variable, nullptr);
    variable.touched = true;
    if (variable.known && operand.leaf) {
        return {.type = operand.type, .value = variable.known.from(*operand.leaf), .span = operand.span};
    }
    operand.leaf.reset();
    operand.range = variable.range;
    return has_effects_ ? named(operand, "before") : operand;
}

// For a constant, or an operand that has this base already.
Operand Lowering::with_base(Operand operand, Base base) {
    const Base from = operand.type->base;
    if (from == base) return operand;
    Numbers leaves(operand.type->leaves);
    for (uint32_t i = 0; i < leaves.size(); ++i) {
        const std::optional<Number> converted = convert(operand.value[i], from, base);
        if (!converted) {
            fail(operand.span,
                 fmt::format("{} does not fit in {}", to_string(operand.value[i], from),
                             to_string(scalar_type(base))),
                 base == Base::i32 && operand.value[i].bits >> 32U == 0
                     ? "add the suffix 'u' to make it a u32"
                     : "");
        }
        leaves[i] = *converted;
    }
    return known(shared_.types.with_base(operand.type, base), std::move(leaves), operand.exact, operand.span);
}

Operand Lowering::concretised(Operand operand) {
    const Base base = concrete(operand.type->base);
    return with_base(std::move(operand), base);
}

Operand Lowering::expect(Operand operand, TypeRef wanted, std::string_view what) {
    if (!converts(operand.type, wanted)) {
        fail(operand.span,
             fmt::format("{} must be {}, not {}", what, to_string(wanted), to_string(operand.type)),
             conversion_help(operand.type, wanted));
    }
    return with_base(std::move(operand), wanted->base);
}

}  // namespace widegrid::lang
