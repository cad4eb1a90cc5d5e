#include "codegen/shader.hpp"

#include <algorithm>
#include <bit>

#include "codegen/access.hpp"
#include "codegen/bindings.hpp"
#include "codegen/direct.hpp"
#include "codegen/frame.hpp"
#include "codegen/fused.hpp"
#include "codegen/library.hpp"
#include "codegen/phase.hpp"
#include "codegen/roaming.hpp"
#include "codegen/tables.hpp"
#include "layout/rounding.hpp"
#include "layout/text.hpp"

namespace widegrid::codegen {
namespace {

uint32_t value_blocks(const Job& job) {
    return std::max(1U, ceil_div(job.value_words, 4));
}

void check_ranges(const Job& job, const Schedule& schedule) {
    const auto require = [&](bool holds, std::string_view reason) {
        if (!holds) throw UnfitSchedule(schedule, reason);
    };
    require(std::has_single_bit(schedule.width) && schedule.width <= 16,
            "the width must be 1, 2, 4, 8 or 16");
    require(schedule.lanes >= 1 && schedule.lanes <= 1024, "the lanes must be from 1 to 1024");
    require(std::has_single_bit(schedule.lanes) || schedule.exchange == Exchange::workgroup,
            "the lanes must be a power of two");
    require(schedule.steps >= 1 && schedule.steps <= 4096, "the steps must be from 1 to 4096");
    for (const uint32_t count : {schedule.height, schedule.rows, schedule.unroll}) {
        require(count >= 1 && count <= 64, "height, rows and unroll must be from 1 to 64");
    }
    require(schedule.sweeps == 1 || (job.swept_table() != nullptr && schedule.sweeps > 1 &&
                                     schedule.sweeps <= job.swept_table()->slots),
            "sweeps need one phase with no accum or loop of unknown length, and an unchanging table on the "
            "device with a page for each");
    require(schedule.sweeps == 1 || (schedule.exchange == Exchange::memory && schedule.steps == 1 &&
                                     schedule.width == 1 && schedule.height == 1),
            "sweeps take one cell and one step at a time");
    require(schedule.thin <= 1, "thin must be 0 or 1");
    require(schedule.prefetch <= 16, "the prefetch must be at most 16");
    require(schedule.strip <= max_strip, fmt::format("the strip must be at most {}", max_strip));
    for (const Grid& grid : job.grids) {
        require(schedule.width >= grid.form.least_width(),
                "an invocation must own whole words and texels, so the width is too small");
    }
}

void open_entry_point(const Pass& pass, const Outline& outline, Writer& out) {
    if (outline.workgroup_bytes > 0) {
        out.line("var<workgroup> wg_shared: array<array<array<u32, {}>, {}>, 2>;", outline.invocations,
                 outline.workgroup_bytes / 8 / outline.invocations);
    }
    out.line("");
    out.line("@compute @workgroup_size({})", outline.invocations);
    out.line("fn {}(", entry_point);
    out.line("    @builtin(workgroup_id) group: vec3<u32>,");
    out.line("    @builtin(num_workgroups) groups: vec3<u32>,");
    out.line("    @builtin(local_invocation_index) lane: u32,");
    if (pass.schedule.exchange == Exchange::subgroup) {
        out.line("    @builtin(subgroup_size) subgroup_size: u32,");
        out.line("    @builtin(subgroup_invocation_id) member: u32,");
    }
    out.open(")");
}

}  // namespace

UnfitSchedule::UnfitSchedule(const Schedule& schedule, std::string_view reason)
    : InputError(fmt::format("the schedule '{}' cannot run this call: {}", to_string(schedule), reason)) {}

bool Outline::writes_texture() const {
    return std::ranges::any_of(
        bindings, [](const Binding& binding) { return binding.writes && binding.format != nullptr; });
}

Outline outline(const Job& job, const Pass& pass, const Limits& limits) {
    check_ranges(job, pass.schedule);
    const std::vector<Handover> handovers = find_handovers(job, pass);
    Outline result{.bindings = assign_bindings(job, pass, handovers, limits),
                   .handovers = handovers,
                   .tables = job.tables_of(pass.phases),
                   .logs = job.logs(pass.phases),
                   .needs = {.alignment = pass.schedule.width},
                   .axes = std::clamp(job.rank, 1U, 3U),
                   .uniform_bytes = sizeof(Frame) + (uint64_t{16} * value_blocks(job))};
    for (const Binding& binding : result.bindings) {
        if (binding.scratch) result.needs.add({.cell_bytes = cell_bytes(job, binding)});
    }
    if (pass.schedule.exchange == Exchange::memory) {
        outline_direct(job, pass, result);
    } else {
        outline_fused(job, pass, limits, result);
    }
    for (const Grid& grid : job.grids) result.needs.add(grid.form.needs());
    if (result.invocations >
        std::min(limits.max_compute_invocations_per_workgroup, limits.max_compute_workgroup_size_x)) {
        throw UnfitSchedule(pass.schedule, "its workgroups are too large");
    }
    return result;
}

Shader generate(const Job& job, const Pass& pass, const Limits& limits) {
    const Outline shape = outline(job, pass, limits);
    Writer out;
    out.line("");
    out.line("// Schedule: {}", to_string(pass.schedule));
    out.line("const wg_value_blocks = {};", value_blocks(job));
    if (std::ranges::count(job.grids, Medium::folded, [](const Grid& grid) { return grid.form.medium; }) +
            std::ranges::count(job.tables, Medium::folded,
                               [](const Table& table) { return table.form.medium; }) >
        0) {
        out.line("const wg_fold_width = {}u;", fold_size(limits)[2]);
        out.line("const wg_fold_height = {}u;", fold_size(limits)[1]);
    }
    Access access(job, shape, pass.schedule.width, out);
    declare_tables(job, pass, shape, out);
    declare_roaming(job, pass.phases, access, out);
    open_entry_point(pass, shape, out);
    if (pass.schedule.exchange == Exchange::memory) {
        emit_direct(job, pass, shape, access, out);
    } else {
        emit_fused(job, pass, limits, shape, access, out);
    }
    out.close();

    Shader shader = declare_phases(job, pass);
    shader.wgsl += out.text();
    if (job.packs_f16) {
        replace_all(shader.wgsl, "wg_encode_f16(", "wg_pack_f16(");
        replace_all(shader.wgsl, "wg_round_f16(", "wg_repack_f16(");
    }
    shader.wgsl += "\n" + library_for(shader.wgsl);
    return shader;
}

}  // namespace widegrid::codegen
