#include "runtime/call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "layout/rounding.hpp"
#include "layout/suggest.hpp"
#include "runtime/converted.hpp"

namespace widegrid::runtime {
namespace {

using Kind = Parameter::Kind;

size_t find_parameter(const std::vector<Parameter>& parameters, const std::string& name) {
    const auto found = std::ranges::find(parameters, name, &Parameter::name);
    if (found != parameters.end()) return found - parameters.begin();
    std::vector<std::string> names;
    names.reserve(parameters.size());
    for (const Parameter& parameter : parameters) names.push_back(parameter.name);
    throw InputError(fmt::format("the kernel has no parameter '{}'{}", name, did_you_mean(name, names)));
}

// The argument for each parameter, or null.
std::vector<const Argument*> match(const std::vector<Parameter>& parameters, const Arguments& arguments) {
    std::vector<const Argument*> given(parameters.size());
    for (const Argument& argument : arguments) {
        const size_t index = find_parameter(parameters, argument.name);
        if (given[index] != nullptr) throw InputError(fmt::format("'{}' is given twice", argument.name));
        const bool wants_array = parameters[index].kind == Kind::grid;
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
    const size_t rank = call.shape.size();
    if (boundary.modes.size() != 1 && boundary.modes.size() != rank) {
        throw InputError(fmt::format("the boundary of '{}' has {} modes, but the array has {} {}",
                                     parameter.name, boundary.modes.size(), rank,
                                     rank == 1 ? "axis" : "axes"));
    }
    for (size_t back = 0; back < std::min<size_t>(rank, 3); ++back) {
        binding.modes[x_axis - back] = boundary.modes[boundary.modes.size() == 1 ? 0 : rank - 1 - back];
    }
    call.values.back() = boundary.fill;
}

// Everything but the arrays. `call` has its shape and its grids' numbers.
void bind_rest(const std::vector<Parameter>& parameters, const std::vector<const Argument*>& given,
               const RunOptions& options, bool values_optional, Call& call) {
    for (const auto& [name, boundary] : options.boundaries) {
        if (parameters[find_parameter(parameters, name)].kind != Kind::grid) {
            throw InputError(fmt::format("'{}' is not an array, so it has no boundary", name));
        }
    }
    call.signature.rank = static_cast<uint32_t>(call.shape.size());
    for (size_t i = 0; i < parameters.size(); ++i) {
        const Parameter& parameter = parameters[i];
        Signature::Binding& binding = call.signature.bindings[i];
        call.values.emplace_back(0);
        const Value* value = given[i] != nullptr ? std::get_if<Value>(&given[i]->value) : nullptr;
        if (parameter.kind == Kind::grid) {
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
    if (argument == nullptr) throw InputError(fmt::format("no array is given for '{}'", parameter.name));
    const auto& array = std::get<Array>(argument->value);
    if (array.device() != device)
        throw InputError(fmt::format("'{}' is on another device than the kernel", parameter.name));
    if (array.type() == parameter.type) return array;
    if (parameter.output) {
        throw InputError(fmt::format("'{}' is written as {}, but the array holds {}", parameter.name,
                                     to_string(parameter.type), to_string(array.type())));
    }
    return converted(array, parameter.type, "'" + parameter.name + "'");
}

// A converted copy would not see what the kernel writes to its original.
void check_converted_aliases(const std::vector<Parameter>& parameters,
                             const std::vector<const Argument*>& given) {
    for (size_t reader = 0; reader < parameters.size(); ++reader) {
        if (parameters[reader].kind != Kind::grid) continue;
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

bool reads_fill(const lang::Program& program, size_t parameter, const std::array<Mode, 3>& modes) {
    for (const lang::Phase& phase : program.phases) {
        for (const lang::Tap& tap : phase.taps) {
            for (size_t axis = 0; tap.parameter == parameter && axis < 3; ++axis) {
                if (tap.offset[axis] != 0 && modes[axis] == Mode::constant) return true;
            }
        }
    }
    return false;
}

}  // namespace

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
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (parameters[i].kind != Kind::grid) continue;
        const Array array = as_declared(device, parameters[i], given[i]);
        if (first == nullptr) {
            first = &parameters[i];
            call.shape = array.shape();
        } else if (array.shape() != call.shape) {
            throw InputError(fmt::format(
                "'{}' has the shape {}, but '{}' has {}; in, out and inout arrays share one shape",
                parameters[i].name, format_shape(array.shape()), first->name, format_shape(call.shape)));
        }
        const auto same = std::ranges::find(call.arrays, array);
        call.signature.bindings[i].grid = static_cast<uint32_t>(same - call.arrays.begin());
        if (same == call.arrays.end()) call.arrays.push_back(array);
    }
    check_converted_aliases(parameters, given);
    bind_rest(parameters, given, options, false, call);
    return call;
}

Call imagine_call(const std::vector<Parameter>& parameters, const Arguments& values,
                  const RunOptions& options, const Shape& shape) {
    Call call{.shape = shape};
    uint32_t grids = 0;
    for (const Parameter& parameter : parameters)
        call.signature.bindings.push_back({.grid = parameter.kind == Kind::grid ? grids++ : 0});
    bind_rest(parameters, match(parameters, values), options, true, call);
    return call;
}

codegen::Job job_of(const std::vector<Parameter>& parameters, const Call& call, lang::Program program) {
    codegen::Job job{.program = std::make_shared<const lang::Program>(std::move(program)),
                     .rank = call.signature.rank};
    for (size_t i = 0; i < parameters.size(); ++i) {
        const Parameter& parameter = parameters[i];
        const auto& [grid, modes] = call.signature.bindings[i];
        codegen::Use use{parameter.name, parameter.type, grid, modes, job.value_words};
        // A fill that is meant for another array need not fit one that never reads it.
        use.has_words = parameter.kind == Kind::value || reads_fill(*job.program, i, modes);
        if (use.has_words) job.value_words = use.word_of(static_cast<uint32_t>(use.type.leaves().size()));
        job.uses.push_back(use);
        if (parameter.kind == Kind::grid && grid == job.grids.size())
            job.grids.push_back({parameter.name, parameter.type});
    }
    for (const lang::Phase& phase : job.program->phases) {
        std::map<uint32_t, uint32_t> writers;
        for (const uint32_t parameter : phase.writes) {
            const auto [other, added] = writers.emplace(job.uses[parameter].grid, parameter);
            if (added) continue;
            throw InputError(fmt::format("'{}' and '{}' are one array, and {}() writes both",
                                         parameters[other->second].name, parameters[parameter].name,
                                         phase.name));
        }
    }
    return job;
}

std::vector<uint32_t> words_of(const codegen::Job& job, const Call& call) {
    std::vector<uint32_t> words;
    for (size_t i = 0; i < job.uses.size(); ++i) {
        const codegen::Use& use = job.uses[i];
        if (!use.has_words) continue;
        const bool fill = std::ranges::count(use.modes, Mode::constant) > 0;
        const std::vector<std::byte> packed = call.values[i].pack(
            use.type, fmt::format("{}'{}'", fill ? "the boundary's fill for " : "", use.name));
        for (const Leaf& leaf : use.type.leaves()) {
            const size_t first = words.size();
            words.resize(first + ceil_div(size_of(leaf.scalar), 4));
            std::memcpy(&words[first], &packed[leaf.offset], size_of(leaf.scalar));
        }
    }
    return words;
}

}  // namespace widegrid::runtime
