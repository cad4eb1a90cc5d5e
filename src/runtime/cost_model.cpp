#include "runtime/cost_model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "layout/planes.hpp"
#include "layout/rounding.hpp"
#include "runtime/subgroups.hpp"

namespace widegrid::runtime {
namespace {

constexpr double bytes_per_second = 2.8e12;
constexpr double operations_per_second = 2.4e13;
constexpr double dispatch_seconds = 4e-6;
constexpr double resident_invocations = 64e3;

uint32_t least_width(const codegen::Job& job) {
    uint32_t width = 1;
    for (const codegen::Grid& grid : job.grids) width = std::max(width, word_cells(grid.type));
    return width;
}

std::vector<Schedule> direct_schedules(const codegen::Job& job, const Extent& grid, uint64_t steps,
                                       const Limits& limits) {
    uint32_t widest_plane = 1;
    uint64_t values = 1;
    uint64_t operations = 1;
    for (const codegen::Grid& each : job.grids) {
        for (const Plane& plane : planes_of(each.type)) widest_plane = std::max(widest_plane, plane.size);
    }
    for (const lang::Phase& phase : job.program->phases) {
        values = std::max<uint64_t>(values, phase.taps.size());
        operations += phase.operations;
    }
    const Extent reach = job.reach(job.all());
    const bool unbounded = job.any(job.all(), &lang::Phase::unbounded);
    const uint32_t least = least_width(job);
    Schedule schedule{
        .width = std::max(least, std::bit_ceil(ceil_div(16U, widest_plane))),
        .lanes = static_cast<uint32_t>(std::bit_floor(std::min<uint64_t>(
            {128, limits.max_compute_invocations_per_workgroup, limits.max_compute_workgroup_size_x})))};
    while (schedule.width > least &&
           (unbounded || schedule.width * operations > 1024 || schedule.width * values > 256 ||
            (reach != Extent{} && schedule.width > grid[x_axis]))) {
        schedule.width /= 2;
    }
    if (reach[1] > 0 && !unbounded && grid[1] >= 4) {
        while (schedule.height < 4 &&
               schedule.height * schedule.width * std::max(operations / 2, values) <= 128)
            schedule.height *= 2;
    }
    if (steps > 1 && job.cells_are_independent() && !unbounded) {
        schedule.steps = static_cast<uint32_t>(std::clamp<uint64_t>(4096 / operations, 1, 256));
    }
    std::vector<Schedule> schedules{schedule};
    schedule.width = least;
    schedule.height = 1;
    if (schedule != schedules.front()) schedules.push_back(schedule);
    return schedules;
}

std::vector<Schedule> fused_schedules(const codegen::Job& job, uint64_t steps, uint32_t subgroup) {
    std::vector<Schedule> schedules;
    if (job.cells_are_independent()) return schedules;
    for (const uint32_t fused : {2, 3, 4, 6, 8, 12}) {
        if (fused > steps) break;
        for (const Exchange exchange : {Exchange::subgroup, Exchange::workgroup}) {
            Schedule schedule{.exchange = exchange,
                              .steps = fused,
                              .width = 4,
                              .lanes = exchange == Exchange::subgroup ? subgroup : 64,
                              .unroll = 3,
                              .prefetch = 1};
            if (job.rank == 3) {
                schedule.lanes = 16;
                schedule.rows = 16;
                schedule.height = 2;
            }
            schedules.push_back(schedule);
        }
    }
    return schedules;
}

double estimate(const Round& round, const Paging& paging) {
    double seconds = 0;
    const auto cells = static_cast<double>(volume(paging.grid));
    for (const PassState* pass : round.passes) {
        double waste = 1;
        for (size_t axis = 4 - pass->outline.axes; axis < 3; ++axis) {
            waste *= static_cast<double>(pass->outline.tile[axis] + pass->outline.overlap[axis]) /
                     static_cast<double>(pass->outline.tile[axis]);
        }
        if (pass->outline.registers > 128) waste *= 4;
        seconds += (cells * waste *
                    std::max(pass->bytes / bytes_per_second,
                             pass->operations * round.schedule.steps / operations_per_second)) +
                   (dispatch_seconds * static_cast<double>(paging.pages()));
    }
    return seconds / round.schedule.steps;
}

}  // namespace

int64_t fitting_strip(const codegen::Outline& outline, const Paging& paging) {
    if (outline.axes == 1) return 1;
    const size_t walk = 3 - outline.axes;
    int64_t across = outline.invocations;
    for (size_t axis = walk + 1; axis < 3; ++axis) across *= ceil_div(paging.core[axis], outline.tile[axis]);
    const auto strips =
        static_cast<int64_t>(std::ceil(4 * resident_invocations / static_cast<double>(across)));
    const int64_t strip =
        std::clamp(paging.core[walk] / strips, std::max<int64_t>(4 * outline.overlap[walk], 4), int64_t{512});
    return ceil_div(paging.core[walk], ceil_div(paging.core[walk], strip));
}

std::vector<Candidate> rank_schedules(Passes& passes, const Extent& grid, uint64_t steps) {
    Context& context = passes.context();
    const codegen::Job& job = passes.job();
    std::vector<Candidate> ranked;
    PagingNeeds needs;
    const auto consider = [&](const Schedule& schedule) {
        try {
            const Round round = passes.round(schedule, grid);
            needs = round.needs;
            if (const auto paging = try_paging(grid, needs, context.limits()))
                ranked.push_back({schedule, estimate(round, *paging)});
        } catch (const codegen::UnfitSchedule&) {
            return;
        }
    };
    for (const Schedule& schedule : direct_schedules(job, grid, steps, context.limits())) consider(schedule);
    if (ranked.empty()) choose_paging(grid, needs, context.limits());
    if (steps > 1 && context.device.adapter().kind != AdapterKind::cpu) {
        for (const Schedule& schedule : fused_schedules(job, steps, subgroup_size(context)))
            consider(schedule);
    }
    std::ranges::stable_sort(ranked, {}, &Candidate::seconds);
    return ranked;
}

}  // namespace widegrid::runtime
