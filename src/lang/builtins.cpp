#include "lang/builtins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "lang/source.hpp"
#include "layout/text.hpp"

namespace widegrid::lang {
namespace {

constexpr uint32_t bit(Base base) {
    return 1U << static_cast<uint32_t>(base);
}

// GPUs have no transcendental functions of f64, and no bit counts of 64-bit integers.
constexpr uint32_t singles = bit(Base::f32) | bit(Base::abstract_float);
constexpr uint32_t floats = singles | bit(Base::f64);
constexpr uint32_t words = bit(Base::i32) | bit(Base::u32);
constexpr uint32_t signed_numbers = floats | bit(Base::i32) | bit(Base::i64) | bit(Base::abstract_int);
constexpr uint32_t numbers = signed_numbers | words | bit(Base::u64);
constexpr uint32_t bools = bit(Base::boolean);

// clang-format off
constexpr auto table = std::to_array<Builtin>({
    {"abs", "T", 'T', numbers},             {"sign", "T", 'T', signed_numbers},
    {"min", "TT", 'T', numbers},            {"max", "TT", 'T', numbers},
    {"clamp", "TTT", 'T', numbers, 2},      {"saturate", "T", 'T', floats},
    {"select", "TTC", 'T', numbers | bools},
    {"all", "T", 'S', bools},               {"any", "T", 'S', bools},
    {"ceil", "T", 'T', floats},             {"floor", "T", 'T', floats},
    {"round", "T", 'T', floats},            {"trunc", "T", 'T', floats},
    {"fract", "T", 'T', floats},            {"modf", "T", 'm', singles, 2},
    {"frexp", "T", 'e', singles, 4},        {"ldexp", "TI", 'T', singles, 2},
    {"fma", "TTT", 'T', floats},            {"mix", "TTX", 'T', floats, 3},
    {"step", "TT", 'T', floats},            {"smoothstep", "TTT", 'T', floats, 8},
    {"sqrt", "T", 'T', floats, 4},          {"inverseSqrt", "T", 'T', floats, 4},
    {"exp", "T", 'T', singles, 4},          {"exp2", "T", 'T', singles, 4},
    {"log", "T", 'T', singles, 4},          {"log2", "T", 'T', singles, 4},
    {"pow", "TT", 'T', singles, 8},         {"quantizeToF16", "T", 'T', bit(Base::f32), 2},
    {"sin", "T", 'T', singles, 4},          {"cos", "T", 'T', singles, 4},
    {"tan", "T", 'T', singles, 12},         {"atan2", "TT", 'T', singles, 20},
    {"asin", "T", 'T', singles, 16},        {"acos", "T", 'T', singles, 16},
    {"atan", "T", 'T', singles, 16},        {"sinh", "T", 'T', singles, 12},
    {"cosh", "T", 'T', singles, 12},        {"tanh", "T", 'T', singles, 12},
    {"asinh", "T", 'T', singles, 12},       {"acosh", "T", 'T', singles, 12},
    {"atanh", "T", 'T', singles, 12},
    {"degrees", "T", 'T', singles},         {"radians", "T", 'T', singles},
    {"dot", "VV", 'S', numbers, 2},         {"cross", "33", 'T', floats, 3},
    {"length", "T", 'S', floats, 3},        {"distance", "TT", 'S', floats, 4},
    {"normalize", "V", 'T', floats, 4},     {"faceForward", "VVV", 'T', floats, 3},
    {"reflect", "VV", 'T', floats, 4},      {"refract", "VVS", 'T', floats, 8},
    {"determinant", "Q", 'S', floats, 3},   {"transpose", "M", 't', floats, 0},
    {"countLeadingZeros", "T", 'T', words}, {"countTrailingZeros", "T", 'T', words},
    {"firstLeadingBit", "T", 'T', words},   {"firstTrailingBit", "T", 'T', words},
    {"countOneBits", "T", 'T', words},      {"reverseBits", "T", 'T', words},
    {"extractBits", "Tuu", 'T', words},     {"insertBits", "TTuu", 'T', words},
    {"dot4U8Packed", "uu", 'u', 0, 8},      {"dot4I8Packed", "uu", 'i', 0, 8},
    {"pack4x8snorm", "a", 'u', 0, 3},       {"unpack4x8snorm", "u", 'a', 0, 12},
    {"pack4x8unorm", "a", 'u', 0, 3},       {"unpack4x8unorm", "u", 'a', 0, 12},
    {"pack2x16snorm", "b", 'u', 0, 3},      {"unpack2x16snorm", "u", 'b', 0, 6},
    {"pack2x16unorm", "b", 'u', 0, 3},      {"unpack2x16unorm", "u", 'b', 0, 6},
    {"pack2x16float", "b", 'u'},            {"unpack2x16float", "u", 'b', 0, 2},
    {"pack4xI8", "c", 'u'},                 {"unpack4xI8", "u", 'c', 0, 4},
    {"pack4xU8", "d", 'u'},                 {"unpack4xU8", "u", 'd', 0, 4},
    {"pack4xI8Clamp", "c", 'u', 0, 3},      {"pack4xU8Clamp", "d", 'u', 0, 2},
});
// clang-format on

bool is_generic(char letter) {
    return std::string_view("TV3MQSX").contains(letter);
}

// What the first parameter's letter asks for, if `type` is something else.
std::string_view shape_wanted(char letter, TypeRef type) {
    const bool vector = type->is(TypeKind::vector);
    const bool matrix = type->is(TypeKind::matrix);
    switch (letter) {
        case 'T': return type->scalar_or_vector() ? "" : "a scalar or a vector";
        case 'V': return vector ? "" : "a vector";
        case '3': return vector && type->count == 3 ? "" : "a vec3";
        case 'M': return matrix ? "" : "a matrix";
        default: return matrix && type->count == type->element->count ? "" : "a square matrix";
    }
}

[[noreturn]] void refuse_base(const Builtin& builtin, const Actual& argument, Base base, Types& types) {
    const auto takes = [&](Base other) { return (builtin.bases & bit(other)) != 0; };
    const Base instead = takes(Base::f32) ? Base::f32 : takes(Base::i32) ? Base::i32 : Base::boolean;
    fail(argument.span,
         fmt::format("'{}' does not take {}", builtin.name, to_string(types.with_base(argument.type, base))),
         fmt::format("convert with {}(...)", to_string(types.with_base(argument.type, instead))));
}

TypeRef generic_type(const Builtin& builtin, std::span<const Actual> arguments, bool may_be_abstract,
                     Types& types) {
    const Actual& first = arguments.front();
    if (!is_generic(builtin.parameters.front())) return first.type;
    if (const std::string_view wanted = shape_wanted(builtin.parameters.front(), first.type);
        !wanted.empty()) {
        fail(first.span, fmt::format("'{}' takes {}, not {}", builtin.name, wanted, to_string(first.type)));
    }
    Base base = first.type->base;
    for (size_t i = 1; i < arguments.size(); ++i) {
        if (is_generic(builtin.parameters[i]))
            base = common_base(base, arguments[i].type->base).value_or(base);
    }
    const auto takes = [&](Base other) { return (builtin.bases & bit(other)) != 0; };
    if (base == Base::abstract_int && !takes(base) && takes(Base::f32)) base = Base::abstract_float;
    const bool makes_struct = builtin.result == 'm' || builtin.result == 'e';
    if (!may_be_abstract || !takes(base) || makes_struct) base = concrete(base);
    if (!takes(base)) refuse_base(builtin, first, base, types);
    return types.with_base(first.type, base);
}

TypeRef letter_type(char letter, TypeRef generic, TypeRef given, Types& types) {
    const uint32_t count = generic->count;
    switch (letter) {
        case 'S': return scalar_type(generic->base);
        case 'X': return given->is(TypeKind::scalar) ? scalar_type(generic->base) : generic;
        case 'I': return vector_type(Base::i32, count);
        case 'C': return vector_type(Base::boolean, given->is(TypeKind::scalar) ? 1 : count);
        case 'u': return scalar_type(Base::u32);
        case 'i': return scalar_type(Base::i32);
        case 'a': return vector_type(Base::f32, 4);
        case 'b': return vector_type(Base::f32, 2);
        case 'c': return vector_type(Base::i32, 4);
        case 'd': return vector_type(Base::u32, 4);
        case 't': return matrix_type(generic->base, generic->element->count, count);
        case 'm':
            return types.record(fmt::format("modf({})", to_string(generic)),
                                {{"fract", generic}, {"whole", generic}}, {});
        case 'e':
            return types.record(fmt::format("frexp({})", to_string(generic)),
                                {{"fract", generic}, {"exp", vector_type(Base::i32, count)}}, {});
        default: return generic;
    }
}

}  // namespace

std::span<const Builtin> builtins() {
    return table;
}

const Builtin* find_builtin(std::string_view name) {
    static const auto by_name = [] {
        std::unordered_map<std::string_view, const Builtin*> map;
        for (const Builtin& builtin : table) map.emplace(builtin.name, &builtin);
        return map;
    }();
    const auto found = by_name.find(name);
    return found == by_name.end() ? nullptr : found->second;
}

std::string_view instead_of(std::string_view name) {
    // Whether the name is `word`, or goes on from it as WGSL's own names do.
    const auto family = [&](std::string_view word) {
        if (!name.starts_with(word)) return false;
        const std::string_view rest = name.substr(word.size());
        return rest.empty() || rest.front() == '_' || (rest.front() >= 'A' && rest.front() <= 'Z');
    };
    if (name.ends_with("Barrier") || name == "workgroupUniformLoad") {
        return "cells never wait for one another; to see what other cells stored, add a second @kernel "
               "function";
    }
    if (family("texture") || family("sampler")) {
        return "declare an in<T> or out<T> parameter; widegrid decides whether it lives in a texture";
    }
    if (family("subgroup") || (family("quad") && name != "quad") || name.starts_with("dpd") ||
        name.starts_with("fwidth")) {
        return "read neighbours with offsets, as in a[0, 1]; widegrid uses subgroups itself where they help";
    }
    if (family("atomic"))
        return "declare an accum<T> parameter, and write h.add(i, v), h.min(i, v) or h.max(i, v)";
    return {};
}

Overload choose_overload(const Builtin& builtin, std::span<const Actual> arguments, bool may_be_abstract,
                         Types& types, Span call) {
    if (arguments.size() != builtin.parameters.size()) {
        fail(call, fmt::format("'{}' takes {}, not {}", builtin.name,
                               counted(builtin.parameters.size(), "argument"), arguments.size()));
    }
    const TypeRef generic = generic_type(builtin, arguments, may_be_abstract, types);
    Overload overload{.result = letter_type(builtin.result, generic, generic, types)};
    for (size_t i = 0; i < arguments.size(); ++i) {
        overload.parameters.push_back(letter_type(builtin.parameters[i], generic, arguments[i].type, types));
    }
    return overload;
}

}  // namespace widegrid::lang
