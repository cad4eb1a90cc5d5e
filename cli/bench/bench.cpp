#include "bench.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "cases.hpp"
#include "measure.hpp"
#include "widegrid/error.hpp"

namespace {

using namespace widegrid;
using bench::Case;
using bench::Measurement;
using bench::Size;
using Json = nlohmann::ordered_json;

std::vector<Case> select_cases(const std::vector<std::string>& names) {
    std::vector<Case> selected;
    if (names.empty()) return {bench::cases().begin(), bench::cases().end()};
    for (const std::string& name : names) {
        const size_t before = selected.size();
        std::ranges::copy_if(bench::cases(), std::back_inserter(selected),
                             [&](const Case& item) { return item.group == name || item.name == name; });
        if (selected.size() == before) {
            throw InputError(fmt::format("no benchmark is named '{}'; the groups are {}", name,
                                         fmt::join(bench_groups(), ", ")));
        }
    }
    return selected;
}

/// The device for a case that asks for WebGPU's defaults. Stricter limits from the user stay.
Device with_default_limits(DeviceOptions options) {
    if (options.limits == LimitSet::native) options.limits = LimitSet::defaults;
    options.on_note = [](std::string_view) {};
    return Device(options);
}

double cells_per_second(const Size& size, const Measurement& result) {
    return static_cast<double>(cell_count(size.shape) * size.steps) / result.seconds;
}

Json describe(const Case& item, const Size& size) {
    return {{"group", item.group}, {"name", item.name},   {"work", item.work},
            {"shape", size.shape}, {"steps", size.steps}, {"calls", size.calls}};
}

Json describe(const Case& item, const Size& size, const Measurement& result) {
    Json json = describe(item, size);
    json["seconds"] = result.seconds;
    json["cold_seconds"] = result.cold_seconds;
    json["cells_per_second"] = cells_per_second(size, result);
    json["bytes_per_second"] = cells_per_second(size, result) * static_cast<double>(item.cell_bytes);
    if (result.tuning_seconds) json["tuning_seconds"] = *result.tuning_seconds;
    if (result.report) {
        json["schedule"] = to_string(result.report->schedule);
        json["passes"] = result.report->passes;
        json["pages"] = result.report->pages;
        json["probes"] = result.probes;
    }
    for (size_t i = 0; i < item.fields.size(); ++i) {
        const bench::Field& field = item.fields[i];
        json["fields"].push_back(
            {{"name", field.name}, {"scale", field.scale}, {"samples", result.samples[i]}});
    }
    return json;
}

template <class... Cells>
void print_row(const Cells&... cells) {
    fmt::print("{:<13} {:>12} {:>6} {:>11} {:>9} {:>9} {:>9}  {}\n", cells...);
    std::fflush(stdout);
}

void print_result(const Case& item, const Size& size, const Measurement& result) {
    const double rate = cells_per_second(size, result) / 1e9;
    print_row(item.name, format_shape(size.shape), size.steps, fmt::format("{:.3f}", result.seconds * 1e3),
              fmt::format("{:.2f}", rate), fmt::format("{:.1f}", rate * static_cast<double>(item.cell_bytes)),
              fmt::format("{:.0f}", result.cold_seconds * 1e3),
              result.report ? to_string(result.report->schedule) : "");
}

}  // namespace

std::vector<std::string> bench_groups() {
    std::vector<std::string> groups;
    for (const Case& item : bench::cases()) {
        if (groups.empty() || groups.back() != item.group) groups.emplace_back(item.group);
    }
    return groups;
}

int run_bench(const DeviceOptions& device_options, const BenchOptions& options) {
    const std::vector<Case> selected = select_cases(options.groups);
    const Device device(device_options);
    const AdapterInfo& adapter = device.adapter();
    const bool small = options.small || adapter.kind == AdapterKind::cpu;
    if (!options.json) {
        fmt::print("{} ({}). GB/s counts what unfused steps would move.\n", adapter.name, adapter.backend);
        print_row("case", "shape", "steps", "ms a call", "Gcell/s", "GB/s", "cold ms", "schedule");
    }

    Json results = Json::array();
    int status = 0;
    for (const Case& item : selected) {
        const Size& size = small ? item.small : item.full;
        if (options.json && !options.quiet) fmt::print(stderr, "measuring {}\n", item.name);
        try {
            const Device used = item.default_limits ? with_default_limits(device_options) : device;
            const Measurement result = bench::measure(used, item, size, options);
            results.push_back(describe(item, size, result));
            if (!options.json) print_result(item, size, result);
        } catch (const Error& error) {
            fmt::print(stderr, "{} failed: {}\n", item.name, error.what());
            results.push_back(describe(item, size));
            results.back()["error"] = error.what();
            status = 1;
        }
        device.trim();
    }
    if (options.json) {
        const Json machine{
            {"name", adapter.name}, {"driver", adapter.driver}, {"kind", to_string(adapter.kind)}};
        fmt::print("{}\n", Json{{"adapter", machine}, {"small", small}, {"cases", results}}.dump());
    }
    return status;
}
