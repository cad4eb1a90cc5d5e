#include "io/checkpoint_match.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "layout/enum_names.hpp"
#include "widegrid/error.hpp"

namespace widegrid::io {
namespace {

std::string boundary_text(const Parameter& parameter, const RunOptions& options) {
    const auto own = options.boundaries.find(parameter.name);
    const Boundary boundary = own != options.boundaries.end()
                                  ? own->second
                                  : options.boundary.value_or(parameter.boundary.value_or(Boundary()));
    std::vector<std::string_view> modes(boundary.modes.size());
    std::ranges::transform(boundary.modes, modes.begin(), [](Mode mode) { return to_string(mode); });
    const bool filled = std::ranges::contains(boundary.modes, Mode::constant);
    return fmt::format("{}{}", fmt::join(modes, ","), filled ? ":" + to_string(boundary.fill) : "");
}

std::string until_text(const RunOptions& options) {
    if (!options.until) return "";
    return fmt::format("{}{}{} every {}", options.until->accum, enum_name(options.until->comparison),
                       options.until->threshold, options.every);
}

template <class Entry>
Entry entry_of(const std::map<std::string, Entry>& entries, const std::string& name) {
    const auto found = entries.find(name);
    return found == entries.end() ? Entry() : found->second;
}

// 1 and 1.0 are one value, and so are a default and the same number given.
bool same_value(const Parameter& parameter, const std::string& first, const std::string& second) {
    if (first == second) return true;
    try {
        return !parameter.open && Value::parse(first).pack(parameter.type, parameter.name) ==
                                      Value::parse(second).pack(parameter.type, parameter.name);
    } catch (const InputError&) {
        return false;
    }
}

// An output may have replaced the input's file. That does no harm if the checkpoint restores the array
// anyway, or if no step is left to read it.
bool same_input(const CheckpointRecord& saved, const std::string& name, const std::string& hash,
                bool finished) {
    return std::ranges::contains(entry_of(saved.inputs, name), hash) ||
           std::ranges::any_of(saved.arrays, [&](const auto& result) {
               return result.second == hash && (finished || result.first == name);
           });
}

std::string change(std::string_view what, const std::string& before, const std::string& now) {
    return fmt::format("{} was {}, and is now {}", what, before.empty() ? "absent" : before,
                       now.empty() ? "absent" : now);
}

}  // namespace

CheckpointRecord describe_call(const Kernel& kernel, std::string_view source, const Arguments& arguments,
                               const RunOptions& options) {
    CheckpointRecord record{
        .kernel = hash_of(source), .first_step = options.first_step, .until = until_text(options)};
    for (const Parameter& parameter : kernel.parameters()) {
        const std::string& name = parameter.name;
        const auto given = std::ranges::find(arguments, name, &Argument::name);
        if (given == arguments.end()) {
            if (parameter.default_value) record.values[name] = to_string(*parameter.default_value);
        } else if (const auto* array = std::get_if<Array>(&given->value)) {
            record.boundaries[name] = boundary_text(parameter, options);
            record.shapes[name] = fmt::format("({})", fmt::join(array->shape(), ", "));
            if (parameter.input) record.inputs[name] = {hash_of(*array)};
        } else {
            record.values[name] = to_string(std::get<Value>(given->value));
        }
    }
    return record;
}

std::optional<std::string> find_change(const Kernel& kernel, const CheckpointRecord& saved,
                                       const CheckpointRecord& call, bool finished) {
    if (saved.kernel != call.kernel) return "the kernel's source has changed";
    if (saved.first_step != call.first_step)
        return change("the first step", std::to_string(saved.first_step), std::to_string(call.first_step));
    if (saved.until != call.until) return change("the condition to stop", saved.until, call.until);
    for (const Parameter& parameter : kernel.parameters()) {
        const std::string& name = parameter.name;
        const auto texts = [&](CheckpointRecord::Texts CheckpointRecord::* part) {
            return std::pair(entry_of(saved.*part, name), entry_of(call.*part, name));
        };
        if (const auto [before, now] = texts(&CheckpointRecord::values); !same_value(parameter, before, now))
            return change(fmt::format("'{}'", name), before, now);
        if (const auto [before, now] = texts(&CheckpointRecord::boundaries); before != now)
            return change(fmt::format("the boundary of '{}'", name), before, now);
        if (const auto [before, now] = texts(&CheckpointRecord::shapes); before != now)
            return change(fmt::format("the shape of '{}'", name), before, now);
    }
    for (const auto& [name, hashes] : call.inputs) {
        if (!same_input(saved, name, hashes.front(), finished))
            return fmt::format("the cells of the input '{}' have changed", name);
    }
    return std::nullopt;
}

}  // namespace widegrid::io
