#include "cases.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "add.wgsl.hpp"
#include "affine.wgsl.hpp"
#include "box.wgsl.hpp"
#include "copy.wgsl.hpp"
#include "gather.wgsl.hpp"
#include "gray_scott.wgsl.hpp"
#include "heat.wgsl.hpp"
#include "heat3d.wgsl.hpp"
#include "scatter_f32.wgsl.hpp"
#include "scatter_u32.wgsl.hpp"

namespace bench {
namespace {

namespace wgsl = widegrid::wgsl;
using widegrid::Scalar;
using widegrid::Storage;

Case heat(std::string_view group, std::string_view name, Size full, Size small, bool default_limits = false) {
    return {.group = group,
            .name = std::string(name),
            .work = "heat",
            .source = wgsl::heat,
            .fields = {{"u"}},
            .full = std::move(full),
            .small = std::move(small),
            .default_limits = default_limits};
}

Case copy(std::string_view name, Size full, Size small) {
    return {.group = "textures",
            .name = std::string(name),
            .work = "copy-kernel",
            .source = wgsl::copy,
            .fields = {{"a"}, {"b"}},
            .full = std::move(full),
            .small = std::move(small)};
}

Case add(std::string_view group, std::string_view name, Size full, Size small, bool default_limits = false) {
    return {.group = group,
            .name = std::string(name),
            .work = "add",
            .source = wgsl::add,
            .fields = {{"a"}, {"b"}, {"c"}},
            .cell_bytes = 12,
            .full = std::move(full),
            .small = std::move(small),
            .default_limits = default_limits};
}

Size random_access(uint64_t side, uint64_t table) {
    return {.shape = {side, side}, .calls = 3, .table = table};
}

Case gather(std::string_view name, uint64_t table) {
    return {.group = "gather",
            .name = std::string(name),
            .work = "gather",
            .source = wgsl::gather,
            .fields = {{"at", 0, Scalar::u32}, {"values"}, {"picked"}},
            .cell_bytes = 12,
            .full = random_access(16384, table),
            .small = random_access(1024, table / 256),
            .default_limits = true};
}

Case scatter(std::string_view name, std::string_view source, Scalar type) {
    const double scale = type == Scalar::u32 ? 1000 : 1;
    return {.group = "scatter",
            .name = std::string(name),
            .work = std::string(name),
            .source = source,
            .fields = {{"at", 0, Scalar::u32}, {"value", scale, type}, {"total", scale, type}},
            .cell_bytes = 16,
            .full = random_access(16384, uint64_t{4096} * 4096),
            .small = random_access(1024, uint64_t{256} * 256)};
}

Case stored_in(Storage storage, Case item) {
    item.storage = storage;
    return item;
}

Case transfer(std::string_view name, Action action) {
    return {.group = "transfer",
            .name = std::string(name),
            .action = action,
            .work = std::string(name),
            .cell_bytes = 4,
            .full = {{32768, 32768}},
            .small = {{8192, 8192}}};
}

Case streaming(std::string_view name, std::string_view work, std::string_view source, uint64_t steps,
               bool streamed) {
    const uint64_t budget = streamed ? uint64_t{4} << 30 : 0;
    return {.group = "streaming",
            .name = std::string(name),
            .work = std::string(work),
            .source = source,
            .fields = {{"u"}},
            .full = {.shape = {65536, 65536}, .steps = steps, .memory = budget},
            .small = {.shape = {2048, 2048}, .steps = std::min<uint64_t>(steps, 48), .memory = budget / 1024},
            .heavy = true};
}

std::vector<Case> kernel_cases() {
    const Size long_run{.shape = {16384, 16384}, .steps = 1000};
    const Size small_long_run{.shape = {1024, 1024}, .steps = 48};
    const Size single_steps{.shape = {16384, 16384}, .calls = 50};
    const Size small_single_steps{.shape = {2048, 2048}, .calls = 5};
    return {
        heat("heat", "heat-native", long_run, small_long_run),
        heat("heat", "heat-default", long_run, small_long_run, true),
        heat("heat", "heat-huge", {{40000, 40000}, 1000}, {{2500, 2500}, 48}),
        heat("heat", "heat-odd", {{10007, 9973}, 1000}, {{1009, 997}, 48}),
        {.group = "stencils",
         .name = "box",
         .work = "box",
         .source = wgsl::box,
         .fields = {{"u"}},
         .full = long_run,
         .small = small_long_run},
        {.group = "stencils",
         .name = "gray-scott",
         .work = "gray-scott",
         .source = wgsl::gray_scott,
         .fields = {{"u"}, {"v", 0.5}},
         .cell_bytes = 16,
         .full = long_run,
         .small = small_long_run},
        {.group = "stencils",
         .name = "heat-3d",
         .work = "heat-3d",
         .source = wgsl::heat3d,
         .fields = {{"u"}},
         .full = {{640, 640, 640}, 300},
         .small = {{96, 96, 96}, 24}},
        {.group = "bandwidth",
         .name = "copy",
         .action = Action::clone,
         .work = "copy",
         .full = single_steps,
         .small = small_single_steps},
        add("bandwidth", "add", single_steps, small_single_steps),
        heat("bandwidth", "one-step", single_steps, small_single_steps),
        transfer("upload", Action::upload),
        transfer("download", Action::download),
        heat("latency", "call", {.shape = {256, 256}, .calls = 1000}, {.shape = {256, 256}, .calls = 100}),
        stored_in(Storage::buffer, copy("copy-buffer", single_steps, small_single_steps)),
        stored_in(Storage::texture, copy("copy-texture", single_steps, small_single_steps)),
        stored_in(Storage::buffer, heat("textures", "heat-buffer", long_run, small_long_run)),
        stored_in(Storage::texture, heat("textures", "heat-texture", long_run, small_long_run)),
        add("limits", "add-native", single_steps, small_single_steps),
        add("limits", "add-default", single_steps, small_single_steps, true),
        gather("gather-1gib", uint64_t{1} << 28),
        gather("gather-8gib", uint64_t{1} << 31),
        scatter("scatter-u32", wgsl::scatter_u32, Scalar::u32),
        scatter("scatter-f32", wgsl::scatter_f32, Scalar::f32),
        streaming("heat-resident", "heat", wgsl::heat, 1000, false),
        streaming("heat-streamed", "heat", wgsl::heat, 1000, true),
        streaming("pass-streamed", "affine", wgsl::affine, 1, true),
    };
}

void add_family(std::vector<Case>& all, std::string_view group, const std::vector<Algorithm>& algorithms) {
    for (const Algorithm& algorithm : algorithms) {
        Case item{.group = group,
                  .name = algorithm.name,
                  .action = Action::algorithm,
                  .work = algorithm.name,
                  .cell_bytes = 0,
                  .full = {algorithm.shapes.full},
                  .small = {algorithm.shapes.small},
                  .algorithm = algorithm};
        bool wide = false;
        for (const Input& input : algorithm.inputs) {
            item.cell_bytes += input.shapes ? 0 : size_of(input.type);
            wide = wide || size_of(input.type) == 8;
        }
        all.push_back(item);
        // Kernels cannot make 64-bit inputs without optional features.
        if (wide) continue;
        item.name += "-default";
        item.default_limits = true;
        all.push_back(item);
    }
}

std::vector<Case> make_cases() {
    std::vector<Case> all = kernel_cases();
    add_family(all, "reduce", reduce_algorithms());
    add_family(all, "scan", scan_algorithms());
    add_family(all, "histogram", histogram_algorithms());
    add_family(all, "sort", sort_algorithms());
    add_family(all, "filter", filter_algorithms());
    add_family(all, "distance", distance_algorithms());
    add_family(all, "rearrange", rearrange_algorithms());
    add_family(all, "view", view_algorithms());
    std::ranges::move(life_cases(), std::back_inserter(all));
    std::ranges::move(particle_cases(), std::back_inserter(all));
    std::ranges::move(fluid_cases(), std::back_inserter(all));
    return all;
}

}  // namespace

std::span<const Case> cases() {
    static const std::vector<Case> all = make_cases();
    return all;
}

}  // namespace bench
