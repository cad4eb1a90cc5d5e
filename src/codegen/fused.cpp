#include "codegen/fused.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "codegen/leaf.hpp"
#include "codegen/turn.hpp"
#include "codegen/wavefront.hpp"
#include "layout/rounding.hpp"

namespace widegrid::codegen {
namespace {

// Stores are whole groups, so along the last axis the overlap is whole groups too.
Extent in_groups(const Wavefront& wave, Extent overlap) {
    overlap[x_axis] = round_up(overlap[x_axis], wave.width);
    return overlap;
}

void emit_probe(const Job& job, const Wavefront& wave, Access& access, Writer& out) {
    out.open("if (wg_frame.steps == 0u)");
    out.line("let leader = subgroupBroadcastFirst(lane);");
    out.open(
        fmt::format("if (subgroup_size < {}u || lane % subgroup_size != member || leader != lane - member)",
                    wave.held == x_axis ? wave.lanes[1] : wave.lanes[2]));
    const uint32_t grid = wave.streams[wave.results.front()].grid;
    Cell ones;
    for (const Leaf& leaf : job.grids[grid].form.type.leaves())
        ones.push_back(fmt::format("{}(1)", carrier(leaf.scalar)));
    access.store(grid, {"", "", "0"}, std::vector<Cell>(wave.width, ones));
    out.close();
    out.line("return;");
    out.close();
}

void emit_position(const Wavefront& wave, const Outline& outline, Writer& out) {
    std::array<std::string, 3> low{"0", "0", "0"};
    std::array<std::string, 3> high{"1", "1", "1"};
    for (size_t axis = 3 - outline.axes; axis < 3; ++axis) {
        const std::string number =
            outline.axes > 1 ? fmt::format("group[{}]", 2 - axis) : "group.x + group.y * groups.x";
        const auto start = [&](const std::string& tile) {
            return axis == wave.walk ? fmt::format("wg_strip_start({}, groups[{}])", tile, 2 - axis)
                                     : fmt::format("i32({}) * {}", tile, outline.tile[axis]);
        };
        low[axis] = start(number);
        high[axis] = start(number + " + 1u");
    }
    out.line("let tile_low = wg_frame.low + vec3({});", fmt::join(low, ", "));
    out.line("let tile_high = min(wg_frame.low + vec3({}), wg_frame.high);", fmt::join(high, ", "));
    out.line("let corner = tile_low - vec3({});", fmt::join(in_groups(wave, wave.before), ", "));
    out.line("let at = corner + vec3(0, i32(lane / {0}u) * {1}, i32(lane % {0}u) * {2});", wave.lanes[2],
             wave.block[1], wave.block[2]);
}

// Whether no cell of the tile, its overlap included, has a neighbour past an edge across the walk.
std::string is_inner(const Job& job, const Wavefront& wave) {
    const Extent reach = job.reach(job.all());
    std::vector<std::string> tests{"true"};
    for (size_t axis = wave.first_across; axis < 3; ++axis) {
        if (reach[axis] == 0) continue;
        tests.push_back(
            fmt::format("corner[{0}] - {1} >= wg_frame.first[{0}] && corner[{0}] + {2} <= wg_frame.end[{0}]",
                        axis, reach[axis], (int64_t{wave.lanes[axis]} * wave.block[axis]) + reach[axis]));
    }
    return fmt::format("{}", fmt::join(std::span(tests).subspan(tests.size() > 1 ? 1 : 0), " && "));
}

// Unrolled turns run while no stage is near an end of the walk, and single careful ones in between.
void emit_walk(const Job& job, const Pass& pass, const Wavefront& wave, size_t axis, Turns& turns,
               Writer& out) {
    int64_t start = 0;
    int32_t stop = 0;
    int32_t longest_lag = 0;
    int32_t shortest_lag = 0;
    for (const Stream& stream : wave.streams) {
        start = std::min(start, stream.lag - stream.before[axis]);
        longest_lag = std::max(longest_lag, stream.lag);
        shortest_lag = std::min(shortest_lag, stream.lag);
    }
    for (const uint32_t result : wave.results) stop = std::max(stop, wave.streams[result].lag);
    const int64_t reach = job.reach(job.all())[axis];
    const uint32_t unroll = pass.schedule.unroll;
    out.line("let stop = {};", plus(fmt::format("tile_high[{}]", axis), stop));
    out.line("let clear_from = {};", plus(fmt::format("wg_frame.first[{}]", axis), longest_lag + reach));
    out.line("let clear_to = min(stop, {});",
             plus(fmt::format("wg_frame.end[{}]", axis), shortest_lag - reach - unroll + 1));
    out.line("var turn = {};", plus(fmt::format("tile_low[{}]", axis), start));
    const auto unrolled = [&](Edges edges) {
        out.open(fmt::format("for (; turn < clear_to; turn += {})", unroll));
        turns.emit(unroll, edges);
        out.close();
    };
    out.open("loop");
    out.open("if (turn >= clear_from)");
    // A few selects cost less than a second copy of the loop, but loading cell by cell does not.
    if (wave.ragged_images()) {
        out.open("if (" + is_inner(job, wave) + ")");
        unrolled({});
        out.otherwise();
    }
    unrolled({.across = true});
    if (wave.ragged_images()) out.close();
    out.close();
    out.line("if (turn >= stop) {{ break; }}");
    turns.emit(1, {.across = true, .along = true});
    out.line("turn++;");
    out.close();
}

}  // namespace

void outline_fused(const Job& job, const Pass& pass, const Limits& limits, Outline& outline) {
    const Wavefront wave(job, pass, limits);
    outline.overlap = in_groups(wave, wave.before) + in_groups(wave, wave.after);
    for (size_t axis = 3 - job.rank; axis < 3; ++axis) {
        if (axis == wave.walk) continue;
        outline.tile[axis] = (int64_t{wave.lanes[axis]} * wave.block[axis]) - outline.overlap[axis];
        if (outline.tile[axis] <= 0) throw UnfitSchedule(pass.schedule, "its tiles are all overlap");
    }
    // No page has room for a halo as long as the array, so the held axis is never cut.
    outline.needs.halo = widest(widest(wave.before, wave.after), pass.held);
    outline.walk = wave.walk;
    outline.cells = static_cast<uint32_t>(wave.cells.size());
    outline.invocations = wave.lanes[1] * wave.lanes[2];
    outline.workgroup_bytes = uint64_t{2} * wave.slots * outline.invocations * 4;
    for (const auto& [channel, ages] : wave.channels) outline.registers += ages.oldest - ages.youngest;
    for (size_t grid = 0; wave.held && grid < job.grids.size(); ++grid)
        outline.registers += outline.cells * job.grids[grid].form.type.leaves().size();
    for (const Stage& stage : wave.stages) {
        outline.fetches += static_cast<uint32_t>(stage.fetches.size());
        for (const SharedRows& rows : wave.shared[stage.phase]) {
            outline.registers += (rows.last - rows.first) * rows.helper->leaves * wave.cells.size();
            if (stage.step == 0) outline.spared += (rows.helper->rows.size() - 1) * rows.helper->operations;
        }
    }
}

void emit_fused(const Job& job, const Pass& pass, const Limits& limits, const Outline& outline,
                Access& access, Writer& out) {
    const Wavefront wave(job, pass, limits);
    if (pass.schedule.exchange == Exchange::subgroup) emit_probe(job, wave, access, out);
    emit_position(wave, outline, out);
    Turns turns(job, wave, access, out);
    turns.prepare();
    if (wave.walk) {
        emit_walk(job, pass, wave, *wave.walk, turns, out);
        return;
    }
    // A copy for inner tiles would gain little, and double the time to compile.
    turns.emit(1, {.across = true});
}

}  // namespace widegrid::codegen
