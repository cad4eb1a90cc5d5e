#include "call.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "io/file.hpp"
#include "layout/suggest.hpp"
#include "layout/text.hpp"
#include "options.hpp"
#include "runtime/call.hpp"
#include "widegrid/error.hpp"

namespace widegrid::cli {
namespace {

// Well past the front end's own limit. It stops an array that was given in the kernel's place.
constexpr size_t max_kernel_bytes = size_t{16} << 20;

void add_arguments(Call& call, const std::vector<std::string>& arguments) {
    std::set<std::string> seen;
    for (const std::string& argument : arguments) {
        const auto [name, text] = split_name(argument);
        if (name.empty()) {
            std::vector<std::string> declarations;
            for (const Parameter& each : call.kernel.parameters()) declarations.push_back(declaration(each));
            throw InputError(fmt::format("write {} as NAME=VALUE; the kernel takes {}", in_quotes(argument),
                                         fmt::join(declarations, ", ")));
        }
        const Parameter& parameter =
            call.kernel.parameters()[runtime::find_parameter(call.kernel.parameters(), name)];
        if (!seen.insert(name).second) throw InputError(fmt::format("'{}' is given twice", name));
        if (text.empty()) throw InputError(fmt::format("nothing follows '{}='", name));
        if (parameter.kind == Parameter::Kind::array) {
            call.files[name] = text;
        } else {
            call.values.emplace_back(name, parse_value(text, name));
        }
    }
}

void add_boundaries(Call& call, const std::vector<std::string>& boundaries) {
    for (const std::string& option : boundaries) {
        const auto [name, text] = split_name(option);
        if (name.empty()) {
            call.options.boundary = Boundary::parse(text);
        } else {
            call.options.boundaries[call.array(name, "--boundary").name] = Boundary::parse(text);
        }
    }
}

void add_steps(Call& call, const CallFlags& flags) {
    RunOptions& options = call.options;
    if (flags.until) {
        options.until = Until::parse(*flags.until);
        const Parameter& watched = call.array(options.until->accum, "--until");
        if (!watched.accum)
            throw InputError(fmt::format("--until watches an accum, not {}", declaration(watched)));
    }
    if (flags.steps) options.steps = parse_as<uint64_t>(*flags.steps, "--steps");
    if (flags.every) {
        if (!flags.until) throw InputError("--every says how often to test --until, which is not given");
        options.every = parse_as<uint64_t>(*flags.every, "--every");
        if (options.every == 0) throw InputError("--every must be at least 1");
    }
}

// A default of type f32 arrives widened, and would print as 0.20000000298023224.
Value with_short_floats(Value::Data data) {
    if (const auto* real = std::get_if<double>(&data);
        real != nullptr && static_cast<float>(*real) == *real) {
        return Value::parse(fmt::format("{}", static_cast<float>(*real)));
    }
    if (auto* list = std::get_if<Value::List>(&data)) {
        for (Value& item : *list) item = with_short_floats(item.data());
    } else if (auto* record = std::get_if<Value::Record>(&data)) {
        for (auto& [name, field] : *record) field = with_short_floats(field.data());
    }
    return std::visit([](const auto& given) { return Value(given); }, data);
}

}  // namespace

std::string read_source(const std::string& path) {
    return io::read_text(path, max_kernel_bytes, "a kernel file");
}

Call::Call(const Device& device, const CallFlags& flags)
    : source(read_source(flags.kernel)),
      kernel(device, source, flags.kernel),
      options{.first_step = parse_as<uint64_t>(flags.first_step, "--first-step")} {
    add_arguments(*this, flags.arguments);
    add_boundaries(*this, flags.boundaries);
    add_steps(*this, flags);
    if (flags.schedule) options.schedule = Schedule::parse(*flags.schedule);
}

const Parameter& Call::array(const std::string& name, std::string_view where) const {
    std::vector<std::string> names;
    for (const Parameter& parameter : kernel.parameters()) {
        if (parameter.kind != Parameter::Kind::array) continue;
        if (parameter.name == name) return parameter;
        names.push_back(parameter.name);
    }
    throw InputError(fmt::format("{}: the kernel has no array {}; it has {}{}", where, in_quotes(name),
                                 fmt::join(names, ", "), did_you_mean(name, names)));
}

bool Call::watches(const Parameter& parameter) const {
    return options.until && options.until->accum == parameter.name;
}

std::string_view role(const Parameter& parameter) {
    if (parameter.kind == Parameter::Kind::value) return "value";
    if (parameter.kind == Parameter::Kind::constant) return "const";
    if (!parameter.cellwise) return parameter.accum ? "accum" : "table";
    if (!parameter.output) return "in";
    return parameter.input ? "inout" : "out";
}

std::optional<std::string> default_text(const Parameter& parameter) {
    if (!parameter.default_value) return std::nullopt;
    return to_string(with_short_floats(parameter.default_value->data()));
}

std::string type_text(const Parameter& parameter) {
    return parameter.open ? fmt::format("array<{}>", to_string(parameter.type)) : to_string(parameter.type);
}

std::string declaration(const Parameter& parameter) {
    const std::string type = type_text(parameter);
    if (parameter.kind == Parameter::Kind::array) {
        return fmt::format("{}: {}<{}>", parameter.name, role(parameter), type);
    }
    return fmt::format("{}{}: {}{}", parameter.kind == Parameter::Kind::constant ? "@const " : "",
                       parameter.name, type, parameter.default_value ? " = " + *default_text(parameter) : "");
}

}  // namespace widegrid::cli
