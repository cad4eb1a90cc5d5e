#include "runtime/cost_model.hpp"

#include <algorithm>
#include <cmath>

#include "layout/rounding.hpp"
#include "runtime/candidates.hpp"
#include "runtime/probes.hpp"
#include "runtime/strips.hpp"

namespace widegrid::runtime {
namespace {

// Fitted to an H100. On other GPUs only their ratios matter, and tuning corrects what is left.
constexpr double bytes_per_second = 3.0e12;
constexpr double instructions_per_second = 3.3e13;
constexpr double instructions_per_operation = 0.75;  // Some pairs fuse into one multiply-add.
constexpr double turn_instructions = 20;
constexpr double barrier_penalty = 1.2;
constexpr double cpu_barrier_penalty = 8;
constexpr double narrow_penalty = 1.1;  // For fewer than four cells an invocation.
constexpr double texture_penalty =
    1.7;  // For the traffic of a pass that stores one row of a texture at a time.
constexpr double strided_penalty = 2;  // For that of invocations that each own whole rows.
constexpr double dispatch_seconds = 4e-6;
constexpr double least_saving = 10 * dispatch_seconds;
constexpr double lone_instruction_seconds = 1.2e-9;  // For an invocation that has a core to itself.
constexpr double load_seconds = 0.6e-6;
constexpr size_t fused_finalists = 6;
// A thin pass has no loop, so more code than this would compile slowly and miss the instruction cache.
constexpr double most_thin_operations = 5000;
constexpr double call_operations = 12;

double direct_seconds(const PassState& pass, double cells, double steps) {
    const double instructions = pass.operations * instructions_per_operation * steps;
    return cells * std::hypot(pass.bytes / bytes_per_second, instructions / instructions_per_second);
}

// Many registers leave room for few invocations, and too many spill to memory.
double register_penalty(const codegen::Outline& outline, AdapterKind kind) {
    const double needed = outline.registers + (3.0 * outline.cells) + 34;
    const double available =
        std::min(kind == AdapterKind::discrete ? 246.0 : 128.0, 65536.0 / outline.invocations);
    return (1 + (std::max(0.0, needed - 170) / 250)) * (1 + (0.03 * std::max(0.0, needed - available)));
}

double fused_seconds(const PassState& pass, const Paging& paging, AdapterKind kind) {
    const codegen::Outline& outline = pass.outline;
    const Schedule& schedule = pass.pass.schedule;
    const Strips strips = plan_strips(outline, paging, 0);
    const std::optional<size_t> walk = outline.walk;
    auto computed = static_cast<double>(paging.pages());
    double turns = 1;
    for (size_t axis = 0; axis < 3; ++axis) {
        const int64_t tile = axis == walk ? strips.length : outline.tile[axis];
        const auto span =
            static_cast<double>(tile + outline.overlap[axis] + (axis == walk ? schedule.prefetch : 0));
        computed *= static_cast<double>(ceil_div(paging.core[axis], tile)) * span;
        if (axis == walk) turns = span;
    }
    const double block = outline.cells;
    const double exchanges = outline.fetches * (schedule.exchange == Exchange::subgroup ? 2.0 : 4.0);
    const double moves = outline.registers / std::min(1.0 * schedule.unroll, 4.0);
    const double turn = (pass.operations * instructions_per_operation * schedule.steps * block) + exchanges +
                        moves + turn_instructions;
    const double idle_lanes = kind == AdapterKind::cpu ? 1
                                                       : round_up(outline.invocations, 32) /
                                                             static_cast<double>(outline.invocations);
    const double bytes = pass.bytes * (outline.writes_texture() ? texture_penalty : 1) *
                         (pass.pass.held[x_axis] > 0 ? strided_penalty : 1) *
                         (computed + static_cast<double>(volume(paging.grid))) / 2;
    const double busy =
        std::hypot(bytes / bytes_per_second, computed / block * turn * idle_lanes / instructions_per_second);
    const double alone =
        turns * std::max(turn * lone_instruction_seconds, load_seconds / std::max(schedule.prefetch, 1U));
    return std::max(busy * (schedule.width < 4 ? narrow_penalty : 1), alone) *
           register_penalty(outline, kind) *
           (outline.workgroup_bytes == 0 ? 1
            : kind == AdapterKind::cpu   ? cpu_barrier_penalty
                                         : barrier_penalty);
}

double step_seconds(const Round& round, const Paging& paging, uint64_t steps, AdapterKind kind) {
    const auto fused =
        static_cast<double>(std::min<uint64_t>(round.schedule.steps, std::max<uint64_t>(steps, 1)));
    double seconds = 0;
    for (const PassState* pass : round.passes) {
        seconds += round.schedule.exchange == Exchange::memory
                       ? direct_seconds(*pass, static_cast<double>(volume(paging.grid)), fused)
                       : fused_seconds(*pass, paging, kind);
        seconds +=
            dispatch_seconds * static_cast<double>((3 * paging.pages()) - 2);  // With two halos a seam.
    }
    return seconds / fused;
}

// A fused shader takes longer to compile, so it must save something noticeable. On a CPU, barriers save
// nothing.
bool is_worth_compiling(const Candidate& fused, double direct_step, const Extent& grid, uint64_t steps,
                        AdapterKind kind) {
    if (kind != AdapterKind::cpu)
        return (direct_step - fused.seconds) * static_cast<double>(steps) > least_saving;
    constexpr double cpu_cell_steps = 3e7;
    return fused.schedule.exchange == Exchange::subgroup &&
           static_cast<double>(volume(grid)) * static_cast<double>(steps) > cpu_cell_steps;
}

class Ranking {
public:
    Ranking(Passes& passes, const Extent& grid, uint64_t steps)
        : passes_(passes), context_(passes.context()), grid_(grid), steps_(steps) {}

    std::vector<Candidate> direct() {
        std::vector<Candidate> found;
        // Large blocks take longer to compile, which a small array does not repay.
        const bool large_blocks = gpu::is_swiftshader(context_.device.adapter()) && volume(grid_) >= 1 << 20;
        const std::vector<Schedule> schedules =
            direct_candidates(passes_.job(), grid_, steps_, context_.limits(), large_blocks);
        for (const Schedule& schedule : schedules) {
            if (const auto candidate = assess(schedule)) found.push_back(*candidate);
        }
        if (found.empty())
            choose_paging(grid_, passes_.round(schedules.back(), grid_).needs, context_.limits());  // Throws.
        return found;
    }

    // The best number of steps for each of the best tiles.
    std::vector<Candidate> fused(double direct_step) {
        const codegen::Job& job = passes_.job();
        std::vector<Candidate> found;
        // A single step gains only if its phases would take several trips.
        const bool single = steps_ == 1 && job.direct_passes().size() > 1 && direct_step > least_saving;
        if ((steps_ < 2 && !single) || job.cells_are_independent()) return found;
        for (const Schedule& tile : fused_tiles(job, grid_, subgroup_size(context_), context_.limits())) {
            std::optional<Candidate> best;
            for (const uint32_t count : {1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 24, 32}) {
                if (count == 1 && !single) continue;
                if (count == 7 && steps_ != 7) continue;  // It takes the overlap of 8.
                auto candidate = count <= steps_ ? assess_fused(with_steps(job, tile, count)) : std::nullopt;
                if (!candidate) break;
                if (steps_ < many_steps && steps_ % count != 0) {
                    // The steps left over take a pass of their own.
                    const auto whole = static_cast<double>(steps_ - (steps_ % count));
                    const double last =
                        std::max(direct_step, candidate->seconds * static_cast<double>(steps_ % count));
                    candidate->seconds = ((candidate->seconds * whole) + last) / static_cast<double>(steps_);
                }
                if (!best || candidate->seconds < 0.98 * best->seconds) best = candidate;
                if (candidate->seconds > 1.5 * best->seconds) break;
            }
            if (best) found.push_back(*best);
        }
        std::ranges::stable_sort(found, {}, &Candidate::seconds);
        found.resize(std::min(found.size(), fused_finalists));
        if (!found.empty() && job.rank > 1 && found.front().schedule.thin == 0) add_variations(found);
        return found;
    }

private:
    std::optional<Candidate> assess(const Schedule& schedule) {
        try {
            const Round round = passes_.round(schedule, grid_);
            const auto paging = try_paging(grid_, round.needs, context_.limits());
            if (!paging) return std::nullopt;
            return Candidate{schedule, step_seconds(round, *paging, steps_, context_.device.adapter().kind)};
        } catch (const codegen::UnfitSchedule&) {
            return std::nullopt;
        }
    }

    // Shared rows shorten a turn, which leaves room to unroll more of them.
    std::optional<Candidate> assess_fused(Schedule schedule) {
        constexpr double most_operations = 3000;
        const std::optional<Candidate> plain = assess(schedule);
        if (!plain || schedule.unroll >= 3) return plain;
        const PassState& pass = *passes_.round(schedule, grid_).passes.front();
        const double calls = pass.outline.cells * schedule.steps;
        if (schedule.thin != 0 && calls * (pass.operations + call_operations) > most_thin_operations)
            return std::nullopt;
        if (pass.outline.spared == 0) return plain;
        const double turn = pass.operations * schedule.steps * schedule.width * schedule.height;
        schedule.unroll =
            static_cast<uint32_t>(std::clamp(most_operations / turn, 1.0 * schedule.unroll, 3.0));
        const std::optional<Candidate> unrolled = assess(schedule);
        return unrolled ? unrolled : plain;
    }

    void add_variations(std::vector<Candidate>& found) {
        const Candidate best = found.front();
        const Round round = passes_.round(best.schedule, grid_);
        const Paging paging = choose_paging(grid_, round.needs, context_.limits());
        std::vector<Candidate> added;
        for (const Schedule& schedule :
             variations(best.schedule, plan_strips(round.passes.front()->outline, paging, 0).length)) {
            if (schedule != best.schedule && assess(schedule)) added.push_back({schedule, best.seconds});
        }
        found.insert(found.begin() + 1, added.begin(), added.end());
    }

    Passes& passes_;
    Context& context_;
    Extent grid_;
    uint64_t steps_;
};

}  // namespace

std::vector<Candidate> rank_schedules(Passes& passes, const Extent& grid, uint64_t steps) {
    Ranking ranking(passes, grid, steps);
    std::vector<Candidate> ranked = ranking.direct();
    const double direct_step = ranked.front().seconds;
    const std::vector<Candidate> fused = ranking.fused(direct_step);
    // The tiles of a volume overlap too much for the phases of one step to be a safe bet.
    const bool worth_it =
        !fused.empty() && (steps > 1 || passes.job().rank < 3) &&
        is_worth_compiling(fused.front(), direct_step, grid, steps, passes.context().device.adapter().kind);
    ranked.insert(worth_it ? ranked.begin() : ranked.end(), fused.begin(), fused.end());
    return ranked;
}

}  // namespace widegrid::runtime
