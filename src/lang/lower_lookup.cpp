// Tables and accums: their coordinates, reads and methods.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>

#include "lang/bounds.hpp"
#include "lang/lowering.hpp"
#include "lang_sample.wgsl.hpp"
#include "layout/suggest.hpp"
#include "layout/text.hpp"

namespace widegrid::lang {
namespace {

constexpr double cost_of_lookup = 12;

bool is_call_of(const Expr& expr, std::string_view function) {
    return expr.kind == Expr::Kind::call && expr.operands[0].is_predeclared(function);
}

void commit_to_rank(Compilation& compilation, const Slot& array, std::string_view title, uint32_t count,
                    Span where) {
    if (count > max_table_rank) {
        fail(where,
             fmt::format("'{}' has {} coordinates here, and the limit is {}", title, count, max_table_rank));
    }
    std::optional<uint32_t>& rank = compilation.rank_of(array.parameter);
    if (!rank) rank = count;
    if (*rank == count) return;
    fail(where, fmt::format("'{}' has {}, but {} here", title, axes(*rank), counted(count, "coordinate")),
         "give one coordinate for each axis, or one vector of them");
}

uint32_t rank_or_guess(Compilation& compilation, const Slot& array, uint32_t likeliest, Span where) {
    std::optional<uint32_t>& rank = compilation.rank_of(array.parameter);
    if (!rank) rank = compilation.guess_rank(likeliest);
    if (*rank < 1 || *rank > max_table_rank)
        fail(where, fmt::format("a table or an accum has 1 to {} axes, not {}", max_table_rank, *rank));
    return *rank;
}

void check_coordinate(const Operand& given, bool alone, const Slot& array, std::string_view title) {
    if (given.type->scalar_or_vector() && is_integer(given.type->base)) {
        if (alone || given.type->count == 1) return;
        fail(given.span,
             fmt::format("a coordinate among others must be a scalar, not {}", to_string(given.type)),
             "give one coordinate for each axis, or one vector of them");
    }
    std::string help = conversion_help(
        given.type, vector_type(Base::i32, given.type->scalar_or_vector() ? given.type->count : 1));
    if (!help.empty() && is_float(given.type->base) && array.access == Access::table)
        help += fmt::format(", or interpolate with {}.sample(...)", title);
    fail(given.span,
         fmt::format("the coordinates of '{}' must be integers, not {}", title, to_string(given.type)),
         std::move(help));
}

// Null for an element that cannot be interpolated.
TypeRef sampled_type(TypeRef cell, Types& types) {
    TypeRef inner = cell;
    while (inner->element != nullptr) inner = inner->element;
    if (!inner->is(TypeKind::scalar) || inner->base == Base::boolean || is_64_bit(inner->base))
        return nullptr;
    return types.with_base(cell, Base::f32);
}

}  // namespace

Operand Lowering::method(const Expr& call) {
    const Expr& callee = call.operands[0];
    const std::string_view wanted = callee.text;
    const Slot* array = array_named(callee.operands[0]);
    if (array == nullptr || !is_lookup(array->access)) {
        fail(
            callee.span, fmt::format("there is no method '{}'", wanted),
            "only table<T> and accum<T> have methods; functions are called as f(x), and the arrays' shape is "
            "shape()");
    }
    const std::string_view title = callee.operands[0].text;
    const bool table = array->access == Access::table;
    const std::vector<std::string> methods = table ? std::vector<std::string>{"sample", "shape"}
                                                   : std::vector<std::string>{"add", "min", "max", "shape"};
    const auto found = std::ranges::find(methods, wanted);
    if (found == methods.end()) {
        fail(
            callee.member_span(),
            fmt::format("the {} '{}' has no method '{}'{}", to_string(array->access), title, wanted,
                        did_you_mean(wanted, methods)),
            fmt::format("its methods are {} and shape", fmt::join(methods.begin(), methods.end() - 1, ", ")));
    }
    if (wanted == "shape") {
        if (call.operands.size() > 1) fail(call.span, "'shape' takes no arguments");
        return {.type = vector_type(Base::u32, rank_or_guess(shared_, *array, 2, call.span)),
                .text = shared_.hole({Hole::Kind::table_shape, array->parameter})};
    }
    if (table) return sample(call, *array, title);
    accumulate(call, *array, title, static_cast<Combine>(found - methods.begin()));
    return {};
}

// Each coordinate as a scalar.
Operands Lowering::cell_coordinates(const Slot& array, std::string_view title, std::span<const Expr> given) {
    const Span where{given.front().span.begin, given.back().span.end};
    Operands list;
    for (const Expr& expr : given) {
        const Operand one = value(expr);
        check_coordinate(one, given.size() == 1, array, title);
        list.push_back(one);
    }
    if (list[0].type->is(TypeKind::vector)) {
        const Operand vector = repeatable(list[0]);
        const bool may_be_flat = vector.type == vector_type(Base::u32, 2) && !is_call_of(given[0], "index");
        if (may_be_flat && rank_or_guess(shared_, array, is_call_of(given[0], "index64") ? 1 : 2, where) == 1)
            return {vector};
        list.clear();
        for (uint32_t i = 0; i < vector.type->count; ++i) list.push_back(part(vector, i));
    }
    commit_to_rank(shared_, array, title, static_cast<uint32_t>(list.size()), where);
    return list;
}

// The text of a call of a lookup's function. `at` has a scalar or a pair of words for each axis.
Operand Lowering::look_up(Lookup lookup, const Operands& at, const Operands& more) {
    const TypeRef word = scalar_type(Base::u32);
    Operands lows;
    Operands highs;
    for (const Operand& given : at) {
        Operand one = given.type == word ? given : repeatable(given);
        if (one.type == word) {
            lows.push_back(std::move(one));
            highs.push_back(known(word, Numbers(1), false, given.span));
        } else if (one.type == scalar_type(Base::i32) && !one.value) {
            const Operand sign = shift(Op::shift_right, one, known(word, {{31}}, true, given.span));
            lows.push_back(cast(one, word));
            highs.push_back(cast(sign, word));
        } else {
            const bool scalar = one.type->is(TypeKind::scalar);
            const bool small = scalar && one.value &&
                               one.value[0].integer() >= std::numeric_limits<int32_t>::min() &&
                               one.value[0].integer() <= std::numeric_limits<uint32_t>::max();
            lookup.wide = lookup.wide || !small;
            const Operand words = scalar ? repeatable(to_words(std::move(one))) : one;
            lows.push_back(part(words, 0));
            highs.push_back(part(words, 1));
        }
    }
    const auto joined = [&](const Operands& parts) {
        return parts.size() == 1
                   ? parts[0]
                   : assemble(vector_type(Base::u32, static_cast<uint32_t>(parts.size())), parts);
    };
    Operands arguments{joined(lows), joined(highs)};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return apply(nullptr, shared_.lookup(lookup), arguments, cost_of_lookup);
}

Operand Lowering::table_cell(const Slot& table, const Operands& at) {
    const Operand found = look_up({table.parameter}, at, {});
    const auto local = static_cast<uint32_t>(locals_.size());
    named(found, "found");
    return {.type = table.operand.type, .leaves = Leaves{.local = local}};
}

Operand Lowering::sample(const Expr& call, const Slot& table, std::string_view title) {
    const TypeRef real = scalar_type(Base::f32);
    const TypeRef result = sampled_type(table.operand.type, shared_.types);
    if (result == nullptr) {
        fail(call.span,
             fmt::format("'{}' holds {}, which cannot be interpolated", title, to_string(table.operand.type)),
             fmt::format("'sample' takes numbers of up to 32 bits, and vectors and arrays of them; read "
                         "cells with {}[...]",
                         title));
    }
    if (call.operands.size() != 2) {
        fail(call.span, fmt::format("'sample' takes 1 argument, not {}", call.operands.size() - 1),
             fmt::format("give the position as one vector, as in {}.sample(vec2f(y, x))", title));
    }
    const Operand given = value(call.operands[1]);
    const uint32_t rank = given.type->is(TypeKind::vector) ? given.type->count : 1;
    const Operand position =
        repeatable(expect(given, vector_type(Base::f32, rank), "the position to sample"));
    commit_to_rank(shared_, table, title, rank, given.span);

    const Operand one = known(scalar_type(Base::i32), {{1}}, true, given.span);
    std::vector<std::array<Operand, 2>> sides;
    Operands shares;
    for (uint32_t axis = 0; axis < rank; ++axis) {
        const Operand along = rank == 1 ? position : part(position, axis);
        const Operand safe = named(
            apply(real, shared_.fixed(wgsl::lang_sample, "wg_lang_position"), {&along, 1}, 4), "position");
        const Operand whole = named(apply(real, "floor", {&safe, 1}, 1), "whole");
        const Operand below = named(cast(whole, one.type), "below");
        sides.push_back({below, named(binary(Op::add, below, one), "above")});
        shares.push_back(named(binary(Op::subtract, safe, whole), "share"));
    }
    // Bit k of a corner's number is its side on axis k, so each round of blending removes the first axis.
    Operands corners;
    for (uint32_t corner = 0; corner < 1U << rank; ++corner) {
        Operands at;
        for (uint32_t axis = 0; axis < rank; ++axis) at.push_back(sides[axis].at((corner >> axis) & 1U));
        corners.push_back(table_cell(table, at));
    }
    return interpolate(result, std::move(corners), shares);
}

Operand Lowering::interpolate(TypeRef result, Operands corners, const Operands& shares) {
    if (!result->is(TypeKind::scalar)) {
        Operands parts;
        for (uint32_t i = 0; i < result->count; ++i) {
            Operands own;
            for (const Operand& corner : corners) own.push_back(part(corner, i));
            parts.push_back(interpolate(result->part(i), std::move(own), shares));
        }
        return assemble(result, parts);
    }
    for (Operand& corner : corners) corner = cast(corner, result);
    for (const Operand& share : shares) {
        Operands blended;
        for (size_t i = 0; i < corners.size(); i += 2) {
            blended.push_back(apply(result, shared_.fixed(wgsl::lang_sample, "wg_lang_blend"),
                                    std::array{corners[i], corners[i + 1], share}, 4));
        }
        corners = std::move(blended);
    }
    return corners[0];
}

void Lowering::accumulate(const Expr& call, const Slot& accum, std::string_view title, Combine combine) {
    const std::span<const Expr> given = std::span(call.operands).subspan(1);
    if (given.empty()) {
        fail(call.span, fmt::format("'{}' needs a value", call.operands[0].text),
             fmt::format("write {}.{}(coordinates, value)", title, call.operands[0].text));
    }
    const Operands at = given.size() > 1
                            ? cell_coordinates(accum, title, given.first(given.size() - 1))
                            : Operands(rank_or_guess(shared_, accum, 1, call.span),
                                       known(scalar_type(Base::u32), Numbers(1), true, call.span));
    const Operand amount =
        expect(value(given.back()), accum.operand.type, fmt::format("a value for '{}'", title));
    const Operand update = look_up({accum.parameter, combine}, at, {amount});
    emit(update.text + ';', update.operations);
}

void refuse_bare_use(Access access, std::string_view title, Span where) {
    if (access == Access::table) {
        fail(where, fmt::format("'{}' is a table, so it needs coordinates", title),
             fmt::format("write {0}[i], {0}.sample(p) or {0}.shape(); declare it in<T> to read this cell",
                         title));
    }
    fail(where, fmt::format("'{}' is an accum, so it cannot be read", title),
         "other cells may still be changing it; read it as in<T> or table<T> in a later @kernel function");
}

}  // namespace widegrid::lang
