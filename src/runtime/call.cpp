#include "runtime/call.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "lang/parameters.hpp"
#include "layout/convert.hpp"
#include "layout/suggest.hpp"
#include "layout/text.hpp"
#include "runtime/converted.hpp"

namespace widegrid::runtime {
namespace {

using Kind = Parameter::Kind;

// The argument for each parameter, or null.
std::vector<const Argument*> match(const std::vector<Parameter>& parameters, const Arguments& arguments) {
    std::vector<const Argument*> given(parameters.size());
    for (const Argument& argument : arguments) {
        const size_t index = find_parameter(parameters, argument.name);
        if (given[index] != nullptr) throw InputError(fmt::format("'{}' is given twice", argument.name));
        const bool wants_array = parameters[index].kind == Kind::array;
        if (wants_array != std::holds_alternative<Array>(argument.value)) {
            throw InputError(fmt::format("'{}' takes {}", argument.name,
                                         wants_array ? "an array, not a value" : "a value, not an array"));
        }
        given[index] = &argument;
    }
    return given;
}

void bind_boundary(const Parameter& parameter, const RunOptions& options, Signature::Binding& binding,
                   Call& call) {
    const auto own = options.boundaries.find(parameter.name);
    const std::optional<Boundary>& general = options.boundary ? options.boundary : parameter.boundary;
    if (own == options.boundaries.end() && !general) return;
    const Boundary& boundary = own != options.boundaries.end() ? own->second : *general;
    const size_t rank = binding.rank;
    if (boundary.modes.size() != 1 && boundary.modes.size() != rank) {
        // Modes for the grids' axes are not meant for a table of another rank.
        if (own == options.boundaries.end() && options.boundary && !parameter.cellwise &&
            boundary.modes.size() == call.shape.size()) {
            bind_boundary(parameter, {}, binding, call);
            return;
        }
        throw InputError(fmt::format("the boundary of '{}' has {} modes, but the array has {} {}",
                                     parameter.name, boundary.modes.size(), rank,
                                     rank == 1 ? "axis" : "axes"));
    }
    for (size_t back = 0; back < std::min<size_t>(rank, 3); ++back) {
        binding.modes[x_axis - back] = boundary.modes[boundary.modes.size() == 1 ? 0 : rank - 1 - back];
    }
    if (rank == 4) binding.outer_mode = boundary.modes.front();
    call.values.back() = boundary.fill;
}

// Everything but the arrays. `call` has its shape and its grids' numbers.
void bind_rest(const std::vector<Parameter>& parameters, const std::vector<const Argument*>& given,
               const RunOptions& options, bool values_optional, Call& call) {
    for (const auto& [name, boundary] : options.boundaries) {
        if (parameters[find_parameter(parameters, name)].kind != Kind::array) {
            throw InputError(fmt::format("'{}' is not an array, so it has no boundary", name));
        }
    }
    call.signature.rank = static_cast<uint32_t>(call.shape.size());
    for (size_t i = 0; i < parameters.size(); ++i) {
        const Parameter& parameter = parameters[i];
        Signature::Binding& binding = call.signature.bindings[i];
        call.values.emplace_back(0);
        const Value* value = given[i] != nullptr ? std::get_if<Value>(&given[i]->value) : nullptr;
        if (parameter.kind == Kind::array) {
            bind_boundary(parameter, options, binding, call);
        } else if (parameter.kind == Kind::constant) {
            if (value == nullptr) continue;
            call.signature.constants += fmt::format("{}={};", parameter.name, to_string(*value));
        } else if (value != nullptr) {
            call.values.back() = *value;
        } else if (parameter.default_value) {
            call.values.back() = *parameter.default_value;
        } else if (!values_optional) {
            throw InputError(
                fmt::format("no value is given for '{}: {}'", parameter.name, to_string(parameter.type)));
        }
    }
}

Array as_declared(const Device& device, const Parameter& parameter, const Argument* argument) {
    if (argument == nullptr)
        throw InputError(fmt::format("no array is given for '{}'{}", parameter.name,
                                     parameter.input && !parameter.accum
                                         ? ""
                                         : "; make one of zeros, to take what the kernel writes"));
    const auto& array = std::get<Array>(argument->value);
    if (array.device() != device)
        throw InputError(fmt::format("'{}' is on another device than the kernel", parameter.name));
    if (array.type() == parameter.type) return array;
    if (parameter.output) {
        const bool same_fields =
            parameter.type.kind() == Type::Kind::record && pair_leaves(array.type(), parameter.type);
        throw InputError(fmt::format("'{}' is written as {}, but the array holds {}{}", parameter.name,
                                     to_string(parameter.type), to_string(array.type()),
                                     same_fields
                                         ? "; make the array with the type from Kernel::parameters(), "
                                           "since writing and reading it match fields by name"
                                         : ""));
    }
    return converted(array, parameter.type, "'" + parameter.name + "'");
}

// A converted copy would not see what the kernel writes to its original.
void check_converted_aliases(const std::vector<Parameter>& parameters,
                             const std::vector<const Argument*>& given) {
    for (size_t reader = 0; reader < parameters.size(); ++reader) {
        if (parameters[reader].kind != Kind::array) continue;
        const auto& array = std::get<Array>(given[reader]->value);
        for (size_t writer = 0; array.type() != parameters[reader].type && writer < parameters.size();
             ++writer) {
            if (!parameters[writer].output || std::get<Array>(given[writer]->value) != array) continue;
            throw InputError(
                fmt::format("'{}' and '{}' are one array, which is written, so both must be declared as {}",
                            parameters[reader].name, parameters[writer].name, to_string(array.type())));
        }
    }
}

void check_reachable(const Parameter& parameter, const Array& array, const Shape& grids) {
    const char* kind = parameter.table ? "table" : "accum";
    if (array.shape().size() > 4) {
        throw InputError(fmt::format("the {} '{}' has {} axes, and coordinates have at most 4", kind,
                                     parameter.name, array.shape().size()));
    }
    if (array.size() == 0 && cell_count(grids) > 0)
        throw InputError(fmt::format("the {} '{}' has no cells", kind, parameter.name));
}

// The parameters that are arrays, with the in, out and inout ones first.
std::vector<size_t> arrays_in_order(const std::vector<Parameter>& parameters) {
    std::vector<size_t> order;
    for (const bool cellwise : {true, false}) {
        for (size_t i = 0; i < parameters.size(); ++i) {
            if (parameters[i].kind == Kind::array && parameters[i].cellwise == cellwise) order.push_back(i);
        }
    }
    return order;
}

}  // namespace

size_t find_parameter(const std::vector<Parameter>& parameters, const std::string& name) {
    const auto found = std::ranges::find(parameters, name, &Parameter::name);
    if (found != parameters.end()) return found - parameters.begin();
    std::vector<std::string> names;
    names.reserve(parameters.size());
    for (const Parameter& parameter : parameters) names.push_back(parameter.name);
    if (lang::is_call_option(name))
        throw InputError(
            fmt::format("'{}' is not a parameter of the kernel; give it among the call's options", name));
    throw InputError(fmt::format("the kernel has no parameter {}; it has {}{}", in_quotes(name),
                                 fmt::join(names, ", "), did_you_mean(name, names)));
}

std::map<std::string, Value> constants_of(const std::vector<Parameter>& parameters,
                                          const Arguments& arguments) {
    std::map<std::string, Value> constants;
    for (const Argument& argument : arguments) {
        const Value* value = std::get_if<Value>(&argument.value);
        const bool constant = parameters[find_parameter(parameters, argument.name)].kind == Kind::constant;
        if (constant && value != nullptr) constants.emplace(argument.name, *value);
    }
    return constants;
}

Call bind_call(const Device& device, const std::vector<Parameter>& parameters, const Arguments& arguments,
               const RunOptions& options) {
    const std::vector<const Argument*> given = match(parameters, arguments);
    Call call;
    call.signature.bindings.resize(parameters.size());
    const Parameter* first = nullptr;
    for (const size_t i : arrays_in_order(parameters)) {
        const Parameter& parameter = parameters[i];
        const Array array = as_declared(device, parameter, given[i]);
        if (parameter.cellwise && first == nullptr) {
            first = &parameter;
            call.shape = array.shape();
        } else if (parameter.cellwise && array.shape() != call.shape) {
            throw InputError(fmt::format(
                "'{}' has the shape {}, but '{}' has {}; in, out and inout arrays share one shape, "
                "and a table may have any",
                parameter.name, format_shape(array.shape()), first->name, format_shape(call.shape)));
        }
        if (parameter.table || parameter.accum) check_reachable(parameter, array, call.shape);
        const auto same = std::ranges::find(call.arrays, array);
        call.signature.bindings[i] = {.array = static_cast<uint32_t>(same - call.arrays.begin()),
                                      .rank = std::max(static_cast<uint32_t>(array.shape().size()), 1U)};
        if (same == call.arrays.end()) call.arrays.push_back(array);
        if (parameter.cellwise) call.grids = static_cast<uint32_t>(call.arrays.size());
    }
    check_converted_aliases(parameters, given);
    bind_rest(parameters, given, options, false, call);
    return call;
}

Call imagine_call(const std::vector<Parameter>& parameters, const Arguments& values,
                  const RunOptions& options, const Shape& shape, const std::vector<uint32_t>& ranks) {
    Call call{.shape = shape};
    call.signature.bindings.resize(parameters.size());
    uint32_t arrays = 0;
    for (const size_t i : arrays_in_order(parameters)) {
        call.signature.bindings[i] = {
            .array = arrays++,
            .rank = parameters[i].cellwise ? static_cast<uint32_t>(shape.size()) : ranks[i]};
        if (parameters[i].cellwise) call.grids = arrays;
    }
    bind_rest(parameters, match(parameters, values), options, true, call);
    return call;
}

}  // namespace widegrid::runtime
