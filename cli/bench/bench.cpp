#include "bench.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "cases.hpp"
#include "measure.hpp"
#include "storage.hpp"
#include "widegrid/error.hpp"

namespace {

using namespace widegrid;
using bench::Case;
using bench::Measurement;
using bench::Size;
using Json = nlohmann::ordered_json;

// It changes what later runs do, so it runs only when it is named.
constexpr std::string_view storage_group = "storage";

constexpr std::string_view algorithms_group = "algorithms";

// A case may have its group's name. NAME-native is then that case alone.
bool is_named(const Case& item, std::string_view name) {
    if (item.action == bench::Action::algorithm &&
        (name == algorithms_group || name == item.name + "-native"))
        return true;
    return item.group == name || item.name == name;
}

std::vector<Case> select_cases(const std::vector<std::string>& names) {
    std::vector<Case> selected;
    if (names.empty()) {
        std::ranges::copy_if(bench::cases(), std::back_inserter(selected), [](const Case& item) {
            return !item.heavy && item.action != bench::Action::algorithm &&
                   item.action != bench::Action::simulation;
        });
    }
    for (const std::string& name : names) {
        if (name == storage_group) continue;
        const size_t before = selected.size();
        std::ranges::copy_if(bench::cases(), std::back_inserter(selected),
                             [&](const Case& item) { return is_named(item, name); });
        if (selected.size() == before) {
            throw InputError(fmt::format("no benchmark is named '{}'; the groups are {}", name,
                                         fmt::join(bench_groups(), ", ")));
        }
    }
    return selected;
}

class Devices {
public:
    explicit Devices(DeviceOptions options) : options_(std::move(options)), usual_(options_) {
        options_.on_note = [](std::string_view) {};
    }

    [[nodiscard]] const Device& usual() const { return usual_; }

    /// Another device for a case that asks for a storage, a budget or WebGPU's defaults. Stricter limits from
    /// the user stay.
    Device for_case(const Case& item, const Size& size) {
        DeviceOptions options = options_;
        if (item.default_limits && options.limits == LimitSet::native) options.limits = LimitSet::defaults;
        if (item.storage == Storage::automatic && size.memory == 0) {
            if (options.limits == options_.limits) return usual_;
            if (!defaults_) defaults_.emplace(options);
            return *defaults_;
        }
        if (size.memory != 0 && (options.memory == 0 || options.memory > size.memory))
            options.memory = size.memory;
        if (item.storage != Storage::automatic) options.storage = item.storage;
        return Device(options);
    }

    void trim() const {
        usual_.trim();
        if (defaults_) defaults_->trim();
    }

private:
    DeviceOptions options_;
    Device usual_;
    std::optional<Device> defaults_;  // Kept, since many cases use it and a device is slow to make.
};

Json describe(const Case& item, const Size& size) {
    return {{"group", item.group}, {"name", item.name},   {"work", item.work},  {"shape", size.shape},
            {"steps", size.steps}, {"calls", size.calls}, {"table", size.table}};
}

Json describe(const Case& item, const Size& size, const Measurement& result) {
    Json json = describe(item, size);
    json["seconds"] = result.seconds;
    json["cold_seconds"] = result.cold_seconds;
    json["cells_per_second"] = cells_per_second(size, result);
    json["bytes_per_second"] = cells_per_second(size, result) * item.cell_bytes;
    if (result.tuning_seconds) json["tuning_seconds"] = *result.tuning_seconds;
    if (result.report) {
        json["schedule"] = to_string(result.report->schedule);
        json["passes"] = result.report->passes;
        json["pages"] = result.report->pages;
        json["probes"] = result.probes;
        if (const Traffic& traffic = result.report->traffic; traffic.visits > 0) {
            json["traffic"] = {{"slab", traffic.slab},
                               {"slabs", traffic.slabs},
                               {"steps_per_visit", traffic.steps_per_visit},
                               {"visits", traffic.visits},
                               {"bytes_up", traffic.bytes_up},
                               {"bytes_down", traffic.bytes_down}};
        }
    }
    if (item.action == bench::Action::algorithm) {
        json["probes"] = result.probes;
        json["result"] = {{"shape", result.result.shape},
                          {"type", to_string(result.result.type)},
                          {"samples", result.samples.front()}};
    }
    for (size_t i = 0; i < item.fields.size(); ++i) {
        const bench::Field& field = item.fields[i];
        json["fields"].push_back({{"name", field.name},
                                  {"type", to_string(field.type)},
                                  {"scale", size.scale_of(field)},
                                  {"samples", result.samples[i]}});
    }
    return json;
}

template <class... Cells>
void print_row(const Cells&... cells) {
    fmt::print("{:<24} {:>12} {:>6} {:>11} {:>9} {:>9} {:>9}  {}\n", cells...);
    std::fflush(stdout);
}

void print_result(const Case& item, const Size& size, const Measurement& result) {
    const double rate = cells_per_second(size, result) / 1e9;
    print_row(item.name, format_shape(size.shape), size.steps, fmt::format("{:.3f}", result.seconds * 1e3),
              fmt::format("{:.2f}", rate), fmt::format("{:.1f}", rate * item.cell_bytes),
              fmt::format("{:.0f}", result.cold_seconds * 1e3),
              result.report ? to_string(result.report->schedule) : "");
}

}  // namespace

std::vector<std::string> bench_groups() {
    std::vector<std::string> groups;
    for (const Case& item : bench::cases()) {
        if (groups.empty() || groups.back() != item.group) groups.emplace_back(item.group);
    }
    groups.emplace_back(algorithms_group);
    groups.emplace_back(storage_group);
    return groups;
}

int run_bench(const DeviceOptions& device_options, const BenchOptions& options) {
    const std::vector<Case> selected = select_cases(options.groups);
    Devices devices(device_options);
    const Device& device = devices.usual();
    const AdapterInfo& adapter = device.adapter();
    const bool small = bench::uses_small_sizes(device, options);
    if (!options.json && !selected.empty()) {
        fmt::print("{} ({}). GB/s counts what unfused steps would move, or an algorithm's input.\n",
                   adapter.name, adapter.backend);
        print_row("case", "shape", "steps", "ms a call", "Gcell/s", "GB/s", "cold ms", "schedule");
    }

    Json results = Json::array();
    int status = 0;
    for (const Case& item : selected) {
        const Size& size = small ? item.small : item.full;
        if (options.json && !options.quiet) fmt::print(stderr, "measuring {}\n", item.name);
        try {
            const Measurement result = bench::measure(devices.for_case(item, size), item, size, options);
            results.push_back(describe(item, size, result));
            if (!options.json) print_result(item, size, result);
        } catch (const Error& error) {
            fmt::print(stderr, "{} failed: {}\n", item.name, error.what());
            results.push_back(describe(item, size));
            results.back()["error"] = error.what();
            status = 1;
        }
        devices.trim();
    }
    const Json machine{{"name", adapter.name}, {"driver", adapter.driver}, {"kind", to_string(adapter.kind)}};
    Json json{{"adapter", machine}, {"small", small}, {"cases", results}};
    if (std::ranges::contains(options.groups, storage_group))
        json["storage"] = bench::compare_storages(device, device_options, options);
    // The cache folder's name need not be valid UTF-8.
    if (options.json) fmt::print("{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace));
    return status;
}
