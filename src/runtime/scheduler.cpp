#include "runtime/scheduler.hpp"

#include <algorithm>
#include <chrono>

#include "runtime/run.hpp"

namespace widegrid::runtime {
namespace {

constexpr size_t max_tuners = 256;

double seconds_since(std::chrono::steady_clock::time_point& start) {
    const auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now - std::exchange(start, now)).count();
}

}  // namespace

Tuner& Scheduler::tuner(const Extent& grid, uint64_t steps) {
    steps = std::min(steps, many_steps);
    return tuners_.try_emplace({grid, steps}, passes_, grid, steps).first->second;
}

std::vector<Round> Scheduler::rounds_of(const Schedule& schedule, const Extent& grid, uint64_t steps,
                                        bool forced) {
    std::vector<Round> result{passes_.round(schedule, grid)};
    // Without an exchange, one shader takes any number of steps.
    if (const auto rest = static_cast<uint32_t>(steps % schedule.steps);
        rest != 0 && schedule.exchange != Exchange::memory) {
        Schedule last = schedule;
        last.steps = rest;
        if (!forced) {
            // A few single steps cost less than compiling another fused shader.
            const Candidate& single = tuner(grid, 1).best(Tuning::never);
            const double whole = tuner(grid, steps).best(Tuning::never).seconds * static_cast<double>(steps);
            if (rest == 1 || single.seconds * rest < 0.01 * whole) last = single.schedule;
        }
        if (steps < schedule.steps) result.clear();
        result.push_back(passes_.round(last, grid));
    }
    for (const Round& round : result) passes_.compile(round);
    return result;
}

std::vector<Round> Scheduler::rounds(const Extent& grid, uint64_t steps, const RunOptions& options) {
    if (options.schedule) return rounds_of(*options.schedule, grid, steps, true);
    const Schedule schedule = tuner(grid, steps).best(options.tuning).schedule;
    try {
        return rounds_of(schedule, grid, steps, false);
    } catch (const codegen::UnfitSchedule&) {
        // The subgroups turned out narrower than planned, so the ranking is out of date.
        if (schedule.exchange != Exchange::subgroup || schedule.lanes <= passes_.context().subgroup_size)
            throw;
        tuners_.erase({grid, std::min(steps, many_steps)});
        return rounds(grid, steps, options);
    }
}

RunReport Scheduler::run(const Call& call, const Excerpt& excerpt, const RunOptions& options) {
    if (tuners_.size() > max_tuners) tuners_.clear();
    const Extent grid = fold(excerpt.grids.front().shape());
    const bool tunes = !options.schedule && options.tuning != Tuning::never;
    Run run(passes_, call, excerpt);
    RunReport report;
    uint64_t done = 0;
    std::vector<Round> plan;
    auto clock = std::chrono::steady_clock::now();
    while (done < options.step_count()) {
        const uint64_t left = options.step_count() - done;
        if ((tunes && tuner(grid, options.step_count()).tune(run, options.tuning)) || plan.empty()) {
            plan = rounds(grid, left, options);
            try {
                run.prepare(plan);
            } catch (const OutOfMemory& error) {
                if (done == 0) throw NoRoom(error.what());
                throw;
            }
            if (done < left) report.schedule = plan.front().schedule;
            seconds_since(clock);
        }
        const Round& round = left >= plan.front().schedule.steps ? plan.front() : plan.back();
        const auto steps = static_cast<uint32_t>(std::min<uint64_t>(left, round.schedule.steps));
        double share = 0;
        std::function<void(double)> advance;
        if (options.progress) {
            advance = [&](double part) {
                share += part;
                if (share > 1 - 1e-9) share = 1;  // The parts are rounded, and callers wait for exactly 1.
                options.progress(std::min(
                    (static_cast<double>(done) + (share * steps)) / static_cast<double>(options.step_count()),
                    1.0));
            };
        }
        run.advance(round, steps, options.first_step + done, left - steps, advance);
        done += steps;
        report.passes += round.passes.size();
        if (tunes) {
            // Short calls return before their work is done, so the model's time is the floor.
            Tuner& own = tuner(grid, options.step_count());
            own.earn(std::max(seconds_since(clock), own.best(options.tuning).seconds * steps));
        }
    }
    report.pages = static_cast<uint64_t>(run.paging().pages());
    report.steps = done;
    return report;
}

}  // namespace widegrid::runtime
