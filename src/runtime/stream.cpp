#include "runtime/stream.hpp"

#include <algorithm>

#include "runtime/array_state.hpp"
#include "runtime/stream_plan.hpp"
#include "runtime/visit.hpp"

namespace widegrid::runtime {
namespace {

StreamPlan plan_for(Scheduler& scheduler, const Shape& shape, uint64_t steps, uint64_t bytes, bool on_disk) {
    const Extent grid = fold(shape);
    // Times in the cost model are those of a fast GPU.
    const AdapterKind kind = scheduler.context().device.adapter().kind;
    const double slowness = kind == AdapterKind::discrete ? 1 : kind == AdapterKind::cpu ? 400 : 30;
    const double seconds = slowness * scheduler.tuner(grid, steps).best(Tuning::never).seconds /
                           static_cast<double>(volume(grid));
    return plan_stream(scheduler.job(), shape, steps, bytes, seconds, on_disk);
}

}  // namespace

Traffic preview_stream(Scheduler& scheduler, const Shape& shape, uint64_t steps, uint64_t bytes,
                       bool on_disk) {
    return plan_for(scheduler, shape, steps, bytes, on_disk).traffic;
}

RunReport stream(Scheduler& scheduler, const Call& call, const RunOptions& options) {
    const codegen::Job& job = scheduler.job();
    const std::vector<codegen::Phases> parts = visits_of_a_step(job);
    const bool on_disk =
        std::ranges::any_of(std::span(call.arrays).first(call.grids),
                            [](const Array& array) { return array.state().store->data() == nullptr; });
    // Tables that stream too, and the log of their reads, take the other half.
    const bool paged_tables = std::ranges::any_of(job.tables, &codegen::Table::streamed);
    uint64_t bytes = std::min(scheduler.context().memory.room(), most_stream_bytes) / (paged_tables ? 2 : 1);
    StreamPlan plan = plan_for(scheduler, call.grid_shape(), options.step_count(), bytes, on_disk);
    RunReport report;
    RunOptions visit = options;
    visit.tuning = Tuning::never;  // Trials need memory that the slabs have taken.
    size_t part = 0;
    while (report.steps < options.step_count()) {
        const uint64_t left = options.step_count() - report.steps;
        visit.steps = std::min(plan.steps, left);
        visit.first_step = options.first_step + report.steps;
        if (options.progress) {
            visit.progress = [&](double share) {
                const double steps = (static_cast<double>(part) + share) / static_cast<double>(parts.size()) *
                                     static_cast<double>(visit.step_count());
                options.progress((static_cast<double>(report.steps) + steps) /
                                 static_cast<double>(options.step_count()));
            };
        }
        try {
            const RunReport done = visit_slabs(scheduler, call, plan.slabs, parts[part], visit,
                                               part + 1 == parts.size() ? left - visit.step_count() : left);
            if (report.steps == 0) report.schedule = done.schedule;
            report.pages = done.pages;
            report.passes += done.passes;
        } catch (const NoRoom&) {
            bytes = bytes / 4 * 3;
            plan = plan_for(scheduler, call.grid_shape(), left, bytes, on_disk);
            continue;
        }
        if (report.traffic.visits == 0) report.traffic = plan.traffic;
        part = (part + 1) % parts.size();
        if (part == 0) report.steps += visit.step_count();
    }
    return report;
}

}  // namespace widegrid::runtime
