#include "storage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>

#include "cases.hpp"
#include "layout/enum_names.hpp"
#include "measure.hpp"
#include "runtime/storage_choice.hpp"
#include "runtime/storage_record.hpp"

namespace bench {
namespace {

using namespace widegrid;
using Json = nlohmann::ordered_json;

struct Way {
    const char* name;
    Storage storage = Storage::buffer;
    bool paged = false;
    bool dynamic_offsets = true;
};

constexpr std::array<Way, 4> ways{{
    {"one binding"},
    {"dynamic offsets", Storage::buffer, true},
    {"bind group a page", Storage::buffer, true, false},
    {"textures", Storage::texture},
}};

// Few enough that a table's pages all get a binding under WebGPU's default limits.
constexpr uint64_t pages = 4;

DeviceOptions options_for(const Way& way, DeviceOptions options, uint64_t bytes) {
    options.storage = way.storage;
    options.on_note = [](std::string_view) {};
    // The margin leaves room for halos.
    if (way.paged)
        options.limit["maxStorageBufferBindingSize"] = std::max<uint64_t>(bytes / pages / 16 * 17, 4096);
    if (!way.dynamic_offsets) options.limit["maxDynamicStorageBuffersPerPipelineLayout"] = 0;
    return options;
}

/// Cells a second for each kind of access, on f32 arrays of `bytes`.
Json measure_way(const Device& device, uint64_t bytes, bool small, const BenchOptions& options) {
    const uint64_t cells = bytes / 4;
    const uint64_t columns = uint64_t{1} << (std::bit_width(cells) / 2);
    const Shape shape{cells / columns, columns};
    const auto rate = [&](std::string_view name, const Size& size) {
        const Case& item = *std::ranges::find(cases(), name, &Case::name);
        return cells_per_second(size, measure(device, item, size, options));
    };
    return {{"streaming", rate("copy-buffer", {.shape = shape, .calls = small ? 5U : 50U})},
            {"stencil", rate("heat-buffer", {.shape = shape, .steps = small ? 24U : 240U})},
            {"random", rate("gather-1gib", {.shape = shape, .calls = 3, .table = cells})}};
}

template <class... Cells>
void print_row(const Cells&... cells) {
    fmt::print("{:<18} {:>10} {:>10} {:>10}\n", cells...);
    std::fflush(stdout);
}

void print_rates(const Way& way, const Json& rates) {
    const auto giga = [&](const char* access) {
        return fmt::format("{:.2f}", rates.at(access).get<double>() / 1e9);
    };
    print_row(way.name, giga("streaming"), giga("stencil"), giga("random"));
}

/// Returns a sentence on what became of the results.
std::string record(const AdapterInfo& adapter, DeviceOptions device_options, const BenchOptions& options,
                   Json& json) {
    json["record"] = nullptr;
    const bool typical = device_options.limits == LimitSet::native && device_options.limit.empty() &&
                         !options.schedule && (!options.small || adapter.kind == AdapterKind::cpu);
    if (!typical)
        return "Not recorded: lowered limits, --small and --schedule do not show the adapter as it is.";
    const Json& buffers = json["cells_per_second"][ways.front().name];
    const Json& textures = json["cells_per_second"][ways.back().name];
    const auto ratio = [&](const char* access) {
        return textures.at(access).get<double>() / buffers.at(access).get<double>();
    };
    const auto file =
        runtime::save_storage_record(device_options, adapter, {ratio("streaming"), ratio("stencil")});
    if (!file) return "Not recorded: there is no cache folder that can be written; WIDEGRID_CACHE names one.";
    device_options.storage = Storage::automatic;
    const runtime::StorageChoice choice = runtime::choose_storage(device_options, adapter);
    const std::string_view storage = enum_name(choice.storage);
    json["record"] = {{"file", file->string()}, {"storage", storage}, {"reason", choice.reason}};
    return fmt::format("--storage auto now means {}: {}.\nRecorded in {}", storage, choice.reason,
                       file->string());
}

}  // namespace

Json compare_storages(const Device& device, const DeviceOptions& device_options,
                      const BenchOptions& options) {
    const bool small = uses_small_sizes(device, options);
    const Limits& limits = device.limits();
    const uint64_t bytes = std::bit_floor(std::min(
        {uint64_t{small ? 4U : 256U} << 20, limits.max_storage_buffer_binding_size, limits.max_buffer_size}));
    if (!options.json) {
        fmt::print("{} ({}). Gcell/s on f32 arrays of {}.\n", device.adapter().name, device.adapter().backend,
                   format_bytes(bytes));
        print_row("storage", "streaming", "stencil", "random");
    }
    Json json{{"bytes", bytes}};
    for (const Way& way : ways) {
        if (options.json && !options.quiet) fmt::print(stderr, "measuring {}\n", way.name);
        const Json rates =
            measure_way(Device(options_for(way, device_options, bytes)), bytes, small, options);
        if (!options.json) print_rates(way, rates);
        json["cells_per_second"][way.name] = rates;
    }
    const std::string outcome = record(device.adapter(), device_options, options, json);
    if (!options.json) fmt::print("{}\n", outcome);
    return json;
}

}  // namespace bench
