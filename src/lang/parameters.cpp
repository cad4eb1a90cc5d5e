#include "lang/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "lang/bounds.hpp"
#include "lang/lowering.hpp"
#include "layout/cast.hpp"
#include "layout/enum_names.hpp"
#include "layout/suggest.hpp"

namespace widegrid::lang {
namespace {

constexpr std::array<std::string_view, 10> call_options{"steps",    "first_step", "boundary", "boundaries",
                                                        "shape",    "until",      "every",    "tuning",
                                                        "schedule", "progress"};

Value to_value(TypeRef type, const Constant& constant) {
    if (type->is(TypeKind::scalar)) {
        if (type->base == Base::boolean) return constant[0].bits != 0;
        if (is_float(type->base)) return constant[0].real();
        return type->base == Base::u64 ? Value(constant[0].bits) : Value(constant[0].integer());
    }
    Value::List list;
    Value::Record record;
    for (uint32_t i = 0; i < type->count; ++i) {
        Value part = to_value(type->part(i), constant.from(type->first_leaf(i)));
        if (type->is(TypeKind::record)) {
            record.emplace_back(type->members[i].name, std::move(part));
        } else {
            list.push_back(std::move(part));
        }
    }
    return record.empty() ? Value(list) : Value(std::move(record));
}

Constant to_constant(const Value& value, const Type& type, std::string_view what) {
    const std::vector<std::byte> cell = value.pack(type, what);
    Numbers leaves;
    for (const Leaf& leaf : type.leaves()) {
        const auto base = static_cast<Base>(seen_as(leaf.scalar));
        const Scalar wide = is_float(base) ? Scalar::f64 : is_unsigned(base) ? Scalar::u64 : Scalar::i64;
        Number number;
        cast_scalars({leaf.scalar, &cell[leaf.offset], 0},
                     {wide, reinterpret_cast<std::byte*>(&number.bits), 0}, 1);
        leaves.push_back(narrow(number, base));
    }
    return Constant(std::move(leaves));
}

// A value from the file, once it is known to fit.
Value checked_value(const Operand& operand, const Type& type, std::string_view what) {
    Value value = to_value(operand.type, operand.value);
    try {
        static_cast<void>(value.pack(type, what));
    } catch (const InputError& error) {
        fail(operand.span, error.what());
    }
    return value;
}

Boundary read_boundary(const Attribute& attribute, const Parameter& array, Lowering& lowering) {
    Boundary boundary{std::vector<Mode>{}};
    for (const Expr& argument : attribute.arguments) {
        const bool is_name = argument.kind == Expr::Kind::name;
        if (const auto mode = is_name ? find_mode(argument.text) : std::nullopt) {
            boundary.modes.push_back(*mode);
        } else if (is_name && argument.scope == Expr::Scope::predeclared) {
            const std::vector<std::string> modes(enum_names<Mode>.begin(), enum_names<Mode>.end());
            fail(argument.span,
                 fmt::format("unknown boundary '{}'{}", argument.text, did_you_mean(argument.text, modes)),
                 "the boundaries are reflect, nearest, mirror, wrap and constant");
        } else if (&argument != &attribute.arguments.back() ||
                   !std::ranges::contains(boundary.modes, Mode::constant)) {
            fail(argument.span, "a boundary's value comes last, and needs the mode 'constant'",
                 "write @boundary(constant, 1)");
        } else {
            boundary.fill = checked_value(lowering.constant(argument, "a boundary's value"), array.type,
                                          "the boundary's value");
        }
    }
    const uint32_t most = array.cellwise ? 3 : max_table_rank;
    if (boundary.modes.empty() || boundary.modes.size() > most) {
        fail(attribute.span, fmt::format("@boundary takes one mode, or one for each of up to {} axes", most));
    }
    return boundary;
}

void check_name(const Formal& formal) {
    if (is_call_option(formal.name)) {
        fail(formal.span,
             fmt::format("a parameter cannot be named '{}', which is an option of every call", formal.name),
             "choose another name");
    }
    if (std::ranges::any_of(formal.name, [](char c) { return static_cast<unsigned char>(c) >= 0x80; })) {
        fail(formal.span, "the parameters of a @kernel function need ASCII names");
    }
}

void check_accum(TypeRef cell, Span where) {
    const bool scalar = cell->is(TypeKind::scalar);
    if (scalar && (cell->base == Base::u32 || cell->base == Base::i32 || cell->base == Base::f32)) return;
    fail(where, fmt::format("an accum holds u32, i32 or f32, not {}", to_string(cell)),
         scalar ? "" : "make the components an axis of the array, or use one accum for each");
}

std::pair<Parameter, TypeRef> read_parameter(const Formal& formal, Compilation& compilation) {
    check_name(formal);
    Lowering lowering(compilation);
    const bool grid = formal.access != Access::none;
    Parameter parameter{.name = std::string(formal.name),
                        .kind = grid ? Parameter::Kind::array : Parameter::Kind::value,
                        .cellwise = grid && !is_lookup(formal.access),
                        .table = formal.access == Access::table,
                        .accum = formal.access == Access::accum,
                        .input = grid && formal.access != Access::out,
                        .output = grid && formal.access != Access::in && formal.access != Access::table};
    for (const Attribute& attribute : formal.attributes) {
        if ((attribute.name == "boundary") != grid) {
            fail(attribute.span,
                 grid ? "an array parameter cannot be @const" : "only an array parameter has a boundary");
        }
        if (std::ranges::count(formal.attributes, attribute.name, &Attribute::name) > 1) {
            fail(attribute.span, fmt::format("@{} is given twice", attribute.name));
        }
        if (!grid && !attribute.arguments.empty()) fail(attribute.span, "@const takes no arguments");
        if (!grid) parameter.kind = Parameter::Kind::constant;
    }
    parameter.open = parameter.kind == Parameter::Kind::constant && is_open_array(formal.type);
    const TypeRef declared = lowering.type(parameter.open ? formal.type.operands[0] : formal.type);
    compilation.spend(declared->leaves);
    parameter.type = stored_type(declared, formal.type.span);
    if (parameter.accum) check_accum(declared, formal.type.span);
    if (grid && !formal.attributes.empty())
        parameter.boundary = read_boundary(formal.attributes[0], parameter, lowering);
    if (formal.default_value) {
        if (grid) fail(formal.default_value->span, "an array parameter cannot have a default");
        const std::string what = fmt::format("the default of '{}'", formal.name);
        const Operand given = lowering.constant(*formal.default_value, what);
        const TypeRef whole =
            parameter.open ? compilation.types.array(declared, given.type->count, given.span) : declared;
        parameter.default_value =
            checked_value(lowering.expect(given, whole->seen, what), stored_type(whole, given.span), what);
    }
    return {std::move(parameter), declared};
}

std::string describe(const Parameter& parameter) {
    std::string type = to_string(parameter.type);
    if (parameter.kind == Parameter::Kind::array) return "an array of " + type;
    if (parameter.kind == Parameter::Kind::value) return type;
    return parameter.open ? fmt::format("@const array<{}>", type) : "@const " + type;
}

void merge(Parameter& first, Span first_span, const Parameter& next, Span where) {
    const auto differ = [&](const std::string& how) {
        fail(where, fmt::format("'{}' {} in an earlier @kernel function", first.name, how), first_span,
             "parameters of one name are one parameter; the first is here");
    };
    if (first.kind != next.kind || first.open != next.open || first.type != next.type) {
        differ(fmt::format("is {} here, but {}", describe(next), describe(first)));
    }
    if (first.default_value && next.default_value && first.default_value != next.default_value)
        differ("has another default");
    if (first.boundary && next.boundary && first.boundary != next.boundary) differ("has another boundary");
    if (!first.default_value) first.default_value = next.default_value;
    if (!first.boundary) first.boundary = next.boundary;
    first.cellwise = first.cellwise || next.cellwise;
    first.table = first.table || next.table;
    first.accum = first.accum || next.accum;
    first.output = first.output || next.output;
}

}  // namespace

bool is_call_option(std::string_view name) {
    return std::ranges::contains(call_options, name);
}

Interface read_interface(Compilation& compilation) {
    Interface result;
    std::map<std::string_view, std::pair<uint32_t, Span>> first_uses;
    for (const Global& function : compilation.file.globals) {
        if (function.kind != Global::Kind::kernel) continue;
        Interface::Kernel kernel{&function};
        for (const Formal& formal : function.formals) {
            compilation.statement = formal.span;
            auto [parameter, declared] = read_parameter(formal, compilation);
            const auto [use, fresh] = first_uses.try_emplace(
                formal.name, static_cast<uint32_t>(result.parameters.size()), formal.span);
            const auto [index, first_span] = use->second;
            if (fresh) {
                result.parameters.push_back(std::move(parameter));
            } else {
                merge(result.parameters[index], first_span, parameter, formal.span);
            }
            kernel.arguments.push_back({{.type = declared}, formal.access, index});
        }
        if (std::ranges::all_of(function.formals,
                                [](const Formal& formal) { return formal.access == Access::none; })) {
            fail(function.span, fmt::format("'{}' has no array to work on", function.name),
                 "give it a parameter of type in<T>, out<T> or inout<T>");
        }
        result.kernels.push_back(std::move(kernel));
    }
    if (result.kernels.empty()) {
        throw Mistake(
            std::nullopt, "there is no @kernel function",
            "mark the function to run, as in @kernel fn double(a: in<f32>, b: out<f32>) { b = 2.0 * a; }");
    }
    if (std::ranges::none_of(result.parameters, &Parameter::cellwise)) {
        const Global& function = *result.kernels.front().function;
        fail(function.span, fmt::format("'{}' has no cells to run on", function.name),
             "tables and accums have shapes of their own; add a parameter of type in<T>, out<T> or inout<T>");
    }
    return result;
}

std::vector<Slot> bind_constants(const Interface::Kernel& kernel, const std::vector<Parameter>& parameters,
                                 const std::map<std::string, Value>& constants, Types& types) {
    std::vector<Slot> arguments = kernel.arguments;
    for (Slot& argument : arguments) {
        const Parameter& parameter = parameters[argument.parameter];
        if (parameter.kind != Parameter::Kind::constant) continue;
        const std::string what = fmt::format("'{}'", parameter.name);
        const auto given = constants.find(parameter.name);
        const std::optional<Value> value = given != constants.end() ? given->second : parameter.default_value;
        if (!value)
            throw InputError(
                fmt::format("{} is {} with no default, so it needs a value", what, describe(parameter)));
        Type type = parameter.type;
        if (parameter.open) {
            const auto* list = std::get_if<Value::List>(&value->data());
            const size_t length = list != nullptr ? list->size() : 1;
            const size_t longest = Type::max_leaves / type.leaves().size();
            if (length < 1 || length > longest)
                throw InputError(fmt::format("{} takes 1 to {} elements, not {}", what, longest, length));
            type = Type::array(type, length);
            argument.operand.type = types.array(argument.operand.type, length, kernel.function->span);
        }
        argument.operand.value = to_constant(*value, type, what);
    }
    return arguments;
}

}  // namespace widegrid::lang
