#include "codegen/locate.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

namespace widegrid::codegen {
namespace {

constexpr int64_t many_numbers = 6;

void locate_in_line(const Job& job, const Outline& outline, Writer& out) {
    const int64_t width = outline.tile[2];
    std::string id = fmt::format("(turned.x + turned.y * groups.x) * {}u + lane", outline.invocations);
    const auto folded = [](const Grid& grid) { return grid.form.medium == Medium::folded; };
    if (outline.writes_texture() && std::ranges::any_of(job.grids, folded)) {
        id = fmt::format("wg_pair_rows({}, u32(wg_frame.high[2] - wg_frame.low[2]) / {}u, {}u)", id, width,
                         texture_row_lanes);
    }
    out.line("let x = wg_frame.low[2] + i32({}) * {};", id, width);
    out.line("if (x >= wg_frame.high[2]) {{ return; }}");
}

}  // namespace

bool mostly_streams(const Job& job, Phases range) {
    std::map<std::pair<uint32_t, uint32_t>, std::set<lang::Offset>> rows;  // By grid and leaf.
    for (const lang::Tap& tap : job.loads(range)) {
        const lang::Offset row{tap.offset[0], tap.offset[1], 0};
        if (row != lang::Offset{}) rows[{job.grid_of(tap), tap.leaf}].insert(row);
    }
    const int64_t moved =
        std::ranges::count_if(rows, [](const auto& leaf) { return leaf.second.size() == 1; });
    return moved >= many_numbers && 2 * moved > std::ssize(rows) && job.tables_of(range).empty() &&
           !job.needs_real_cells(range);
}

void emit_location(const Job& job, const Pass& pass, const Outline& outline, Writer& out) {
    out.line("let turned = select(group, groups - 1u - group, wg_frame.backward != 0u);");
    if (outline.axes == 1) {
        locate_in_line(job, outline, out);
        return;
    }
    out.line("let lanes = wg_lane_place(lane);");
    out.line("if (lanes[0] >= wg_frame.lanes[0]) {{ return; }}");
    const bool in_order = mostly_streams(job, pass.phases) && !outline.writes_texture();
    if (in_order) {
        out.line("let block = wg_block_in_order(turned, groups.x, lanes, {}u);", outline.tile[2]);
    } else {
        out.line("let block = turned.zyx * wg_frame.lanes + lanes;");
    }
    out.line("let at = wg_frame.low + vec3<i32>(block) * vec3({});", fmt::join(outline.tile, ", "));
    out.line("if (any(at{0} >= wg_frame.high{0})) {{ return; }}", in_order ? ".xy" : "");
    for (size_t axis = 3 - outline.axes; axis < 3; ++axis)
        out.line("let {} = at[{}];", axis_names[axis], axis);
}

std::vector<Place> emit_thin_places(const Job& job, uint32_t width, Writer& out) {
    std::vector<Place> places(width);
    std::string last;
    for (Place& place : places) {
        last = out.let("place", last.empty() ? fmt::format("wg_place_of(u32(x), {})", job.rank == 3)
                                             : fmt::format("wg_next_place({}, {})", last, job.rank == 3));
        for (size_t axis = 3 - job.rank; axis < 3; ++axis) place[axis] = fmt::format("{}[{}]", last, axis);
    }
    return places;
}

}  // namespace widegrid::codegen
