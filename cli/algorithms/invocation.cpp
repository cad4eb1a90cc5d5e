#include "invocation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cells.hpp"
#include "io/progress_bar.hpp"
#include "options.hpp"
#include "ranks.hpp"
#include "report.hpp"

namespace widegrid::cli {
namespace {

Json value_json(const Value& value) {
    return std::visit(
        []<class T>(const T& data) -> Json {
            if constexpr (std::same_as<T, Value::List>) {
                Json list = Json::array();
                for (const Value& item : data) list.push_back(value_json(item));
                return list;
            } else if constexpr (std::same_as<T, Value::Record>) {
                Json record = Json::object();
                for (const auto& [name, field] : data) record[name] = value_json(field);
                return record;
            } else {
                return data;
            }
        },
        value.data());
}

}  // namespace

struct Invocation::State {
    const Command& command;
    const CommonFlags& common;
    const Given& given;
    DeviceOptions device_options;
    std::optional<Device> device;
    Metadata metadata;
    Json json = Json::object();
};

Invocation::Invocation(const Command& command, const CommonFlags& common, const Given& given)
    : state_(std::make_unique<State>(State{command, common, given, device_options(common)})) {}

Invocation::~Invocation() = default;

int Invocation::run(const Command& command, const CommonFlags& common, const Given& given) {
    Invocation call(command, common, given);
    call.check_outputs();
    command.run(call);
    if (common.json) print_json(call.state_->json);
    return 0;
}

bool Invocation::has(std::string_view key) const {
    return !texts(key).empty();
}

std::vector<std::string> Invocation::texts(std::string_view key) const {
    const auto found = state_->given.find(key);
    return found == state_->given.end() ? std::vector<std::string>{} : found->second;
}

std::string Invocation::text(std::string_view key) const {
    if (has(key)) return texts(key).back();
    for (const Option& option : state_->command.options) {
        if (option.key() == key && option.fallback) return *option.fallback;
    }
    throw InputError(fmt::format("{} is required; see 'widegrid {} --help'", key, state_->command.name));
}

const Device& Invocation::device() {
    std::optional<Device>& device = state_->device;
    if (device) return *device;
    const Device& opened = device.emplace(open_device(state_->device_options));
    report_text("adapter", opened.adapter().name);
    return opened;
}

Progress Invocation::progress(std::string label) const {
    const auto bar = std::make_shared<ProgressBar>(std::move(label), state_->common.quiet);
    const Progress update = bar->callback();
    if (!update) return {};
    return [bar, update](double fraction) { update(fraction); };
}

void Invocation::note(std::string_view line) const {
    if (!state_->common.quiet) print_note(line);
}

std::optional<Type> Invocation::input_type() const {
    return has("--type") ? std::optional(type("--type")) : std::nullopt;
}

FileInfo Invocation::inspect_input() const {
    const std::optional<Type> type = input_type();
    return type ? inspect(text("input"), *type) : inspect(text("input"));
}

Array Invocation::input() {
    return load("input", input_type());
}

Array Invocation::load(std::string_view key, const std::optional<Type>& type) {
    const std::string file = text(key);
    const Type cell = type ? *type : inspect(file).type;
    if (state_->metadata.geo_tags.empty()) {
        if (Metadata own = read_metadata(file); !own.geo_tags.empty()) state_->metadata = std::move(own);
    }
    return widegrid::load(device(), file, cell, progress("loading"));
}

void Invocation::drop_georeference() {
    if (!std::exchange(state_->metadata, {}).geo_tags.empty())
        note("widegrid: the cells have moved, so the result has no GeoTIFF tags");
}

void Invocation::check_outputs() const {
    // Every format holds this, so that only the path is judged.
    const FileInfo pixel{{1, 1}, Scalar::u8};
    std::vector<std::string> keys;
    for (const Option& option : state_->command.options) {
        const std::string key = option.key();
        if (option.kind != Option::Kind::output || !has(key)) continue;
        if (text(key).empty()) throw InputError(fmt::format("{} names no file", key));
        check_output(text(key), pixel);
        for (const std::string& other : keys) {
            if (same_file(text(other), text(key)))
                throw InputError(fmt::format("{} and {} would both be saved to {}", other, key, text(key)));
        }
        keys.push_back(key);
    }
}

void Invocation::expect(const FileInfo& array, std::string_view key) const {
    if (has(key)) {
        check_output(text(key), array);
    } else if (key == "--output" && cell_count(array.shape) > most_printed / array.type.leaves().size()) {
        throw InputError(fmt::format("the result, {} {}, is too large to print: add -o FILE.npy",
                                     format_shape(array.shape), to_string(array.type)));
    }
}

void Invocation::result(const Array& array) {
    const FileInfo info{array.shape(), array.type()};
    state_->json.update(array_json(info));
    if (has("--output")) {
        save("--output", array);
        return;
    }
    expect(info);
    if (json()) {
        report_cells("value", array);
    } else {
        print_cells(array);
    }
}

void Invocation::save(std::string_view key, const Array& array) {
    if (!has(key)) return;
    widegrid::save(array, text(key), progress("saving"), state_->metadata);
    std::string name(key.substr(key.find_first_not_of('-')));
    std::ranges::replace(name, '-', '_');
    report_text(name, text(key));
}

bool Invocation::json() const {
    return state_->common.json;
}

void Invocation::report(const std::string& name, const Value& value) {
    state_->json[name] = value_json(value);
}

void Invocation::report_text(const std::string& name, std::string_view text) {
    state_->json[name] = text;
}

void Invocation::report_cells(const std::string& name, const Array& array) {
    if (json()) state_->json[name] = cells_json(array);
}

}  // namespace widegrid::cli
