// What a kernel has beyond WGSL: neighbours, coordinates, and the leaves that cross holes.
#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "lang/bounds.hpp"
#include "lang/lowering.hpp"
#include "layout/text.hpp"

namespace widegrid::lang {
namespace {

// For finding a neighbour in memory.
constexpr double roaming_operations = 6;

void commit_to_rank(Compilation& compilation, const Expr& read, bool has_components) {
    const std::string_view array = read.operands[0].text;
    const auto count = static_cast<uint32_t>(read.operands.size() - 1);
    if (count > 3)
        fail(read.span, fmt::format("'{}' has {} offsets, and neighbours have at most 3", array, count));
    compilation.uses_rank = true;
    if (!compilation.rank) {
        compilation.rank = count;
        compilation.rank_origin = read.span;
    }
    const uint32_t rank = *compilation.rank;
    if (rank == count) return;
    const std::string given = fmt::format("'{}' has {} here", array, counted(count, "offset"));
    Mistake mistake(read.span, fmt::format("{}, but the arrays have {}", given, axes(rank)),
                    "give one offset for each axis");
    if (compilation.rank_origin) {
        mistake.message = fmt::format("{}, but an earlier neighbour has {}", given, rank);
        mistake.notes.emplace_back(*compilation.rank_origin, "the earlier neighbour is here");
    } else if (rank == count + 1 && !has_components) {
        mistake.help += "; if the last axis is a picture's channels, declare a vector, such as vec3<unorm8>";
    }
    if (count == 1 && has_components) {
        mistake.help = fmt::format(
            "brackets directly after an array are offsets; a component of this cell is ({})[i]", array);
    }
    throw std::move(mistake);
}

}  // namespace

const Slot* Lowering::array_named(const Expr& expr) const {
    const bool local = expr.kind == Expr::Kind::name && expr.scope == Expr::Scope::local;
    return local && slots_[expr.target].access != Access::none ? &slots_[expr.target] : nullptr;
}

// An integer that is known, or has a range.
Operand Lowering::offset_of(const Expr& given, std::string_view title) {
    Operand offset = value(given);
    if (!offset.type->is(TypeKind::scalar) || !is_integer(offset.type->base)) {
        fail(offset.span, fmt::format("an offset must be an integer, not {}", to_string(offset.type)),
             offset.type->is(TypeKind::vector)
                 ? fmt::format("give one for each axis, as in {}[d.x, d.y]", title)
                 : conversion_help(offset.type, scalar_type(Base::i32)));
    }
    if (offset.range && offset.range->low >= -max_reach && offset.range->high <= max_reach) return offset;
    if (!offset.value) {
        fail_not_constant(
            offset.span, fmt::format("this offset of '{}' is not constant", title),
            "offsets are relative to this cell, and may use constants, @const parameters and the "
            "counters of constant loops; to read anywhere, declare it table<T>");
    }
    const int64_t distance = offset.value[0].integer();
    if (distance > max_reach || distance < (is_unsigned(offset.type->base) ? 0 : -max_reach)) {
        fail(
            offset.span,
            fmt::format("the offset {} is too far: the limit is {}",
                        to_string(offset.value[0], offset.type->base), max_reach),
            is_unsigned(offset.type->base) ? "an unsigned number wraps below 0; compute offsets in i32" : "");
    }
    return offset;
}

Operand Lowering::neighbour(const Expr& expr, const Slot& array) {
    const std::string_view title = expr.operands[0].text;
    if (array.access == Access::accum) refuse_bare_use(array.access, title, expr.span);
    if (array.access == Access::table)
        return table_cell(array, cell_coordinates(array, title, std::span(expr.operands).subspan(1)));
    const TypeRef cell = array.operand.type;
    if (array.access == Access::out) {
        fail(expr.span, fmt::format("'{}' is out, so it has no neighbours to read", title),
             cell->element == nullptr
                 ? "declare it inout to read the values from before this function"
                 : fmt::format("a component of this cell is ({})[i]; declare it inout to read neighbours",
                               title));
    }
    commit_to_rank(shared_, expr, cell->element != nullptr);
    ++reads_;
    Leaves leaves{{.parameter = array.parameter}};
    const TypeRef number = scalar_type(Base::i32);
    Operands offsets(4 - expr.operands.size(), known(number, Numbers(1), false, expr.span));
    for (const Expr& given : std::span(expr.operands).subspan(1)) {
        const Operand offset = offset_of(given, title);
        const Range range = offset.bounds().value_or(Range{});
        leaves.first.offset.at(offsets.size()) = static_cast<int32_t>(range.low);
        leaves.last.at(offsets.size()) = static_cast<int32_t>(range.high);
        offsets.push_back(cast(offset, number));
    }
    if (leaves.first.offset != leaves.last) {
        named(assemble(vector_type(Base::i32, 3), offsets), "offset");
        leaves.offset = lines_.back().sets;
        lines_.back().operations += roaming_operations;
    }
    return {.type = cell, .leaves = leaves};
}

// An element of a long value parameter is read where it lies, and not from a copy of them all.
std::optional<Operand> Lowering::value_element(const Operand& whole, const Operand& at) {
    constexpr uint32_t most_copied_leaves = 16;
    TypeRef number = whole.type;
    while (number->element != nullptr) number = number->element;
    if (!whole.leaves || !whole.leaves->of_value || whole.type->leaves <= most_copied_leaves ||
        !number->is(TypeKind::scalar) || is_64_bit(number->base)) {
        return std::nullopt;
    }
    Operand element = part(whole, 0);
    Leaves leaves = *whole.leaves;
    const std::string before = leaves.offset ? mark(Mark::local, *leaves.offset) + " + " : "";
    named({.text = fmt::format("{}min(u32({}), {}u) * {}u", before, text(at), whole.type->count - 1,
                               element.type->leaves),
           .operations = at.operations + 2},
          "shift");
    leaves.offset = lines_.back().sets;
    element.leaves = leaves;
    return element;
}

Operand Lowering::coordinates(const Expr& call) {
    const std::string_view function = call.operands[0].text;
    if (call.operands.size() > 1) fail(call.span, fmt::format("'{}' takes no arguments", function));
    const auto filled = [&](Hole::Kind kind, uint32_t count) {
        return Operand{.type = vector_type(Base::u32, count), .text = shared_.hole({kind})};
    };
    if (function == "iteration") return filled(Hole::Kind::iteration, 1);
    if (function == "index64") return filled(Hole::Kind::index64, 2);
    shared_.uses_rank = true;
    if (!shared_.rank) shared_.rank = shared_.guess_rank(2);
    const uint32_t rank = *shared_.rank;
    if (rank < 1 || rank > 4) {
        fail(call.span, fmt::format("{}() needs 1 to 4 axes, but the arrays have {}", function, rank),
             "index64() gives the flat index at any rank");
    }
    return filled(function == "index" ? Hole::Kind::index : Hole::Kind::shape, rank);
}

// Builds a value from its holes.
Operand Lowering::read(TypeRef result, Leaves leaves) {
    constexpr uint64_t cost_of_hole = 4;
    shared_.spend(cost_of_hole);
    if (!result->is(TypeKind::scalar)) {
        const Operand whole{.type = result, .leaves = leaves};
        Operands parts;
        parts.reserve(result->count);
        for (uint32_t i = 0; i < result->count; ++i) parts.push_back(part(whole, i));
        return assemble(result, parts);
    }
    const Tap& tap = leaves.first;
    Operand carried{.type = result};
    if (leaves.local) {
        carried.text = fmt::format("{}.leaf{}", mark(Mark::local, *leaves.local), tap.leaf);
    } else if (leaves.offset && leaves.of_value) {
        carried.text =
            fmt::format("{}({})", shared_.hole({Hole::Kind::shifted_value, tap.parameter, tap.leaf}),
                        mark(Mark::local, *leaves.offset));
    } else if (leaves.offset) {
        shared_.roams.push_back({tap, Tap{tap.parameter, tap.leaf, leaves.last}});
        carried.text = fmt::format("{}(wg_cell.place, {})", mark(Mark::roam, shared_.roams.size() - 1),
                                   mark(Mark::local, *leaves.offset));
    } else {
        carried.text =
            leaves.of_value ? shared_.hole({Hole::Kind::value, tap.parameter, tap.leaf}) : shared_.tap(tap);
    }
    if (result->base == Base::boolean) carried.text = fmt::format("({} != 0u)", carried.text);
    return is_64_bit(result->base) ? from_words(std::move(carried), result->base) : carried;
}

// Appends each leaf in its carrier type.
void Lowering::list_results(const Operand& operand, Operands& list) {
    if (!operand.type->is(TypeKind::scalar)) {
        for (uint32_t i = 0; i < operand.type->count; ++i) list_results(part(operand, i), list);
    } else if (operand.type->base == Base::boolean) {
        list.push_back(cast(operand, scalar_type(Base::u32)));
    } else {
        list.push_back(is_64_bit(operand.type->base) ? to_words(operand) : operand);
    }
}

}  // namespace widegrid::lang
