#include "runtime/tuner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace widegrid::runtime {
namespace {

constexpr double tuning_share = 0.1;
// A schedule must win by this much to displace one that the model ranks higher; less may be noise.
constexpr double clear_win = 0.98;

// Sizes within about a fifth of each other share their timings.
std::string cache_key(const Passes& passes, const Extent& grid, const std::vector<Candidate>& candidates) {
    const Context& context = passes.context();
    const codegen::Job& job = passes.job();
    std::string key = context.device.adapter().name + context.device.adapter().driver;
    for (const LimitName& limit : limit_names()) key += fmt::format(" {}", context.limits().*limit.member);
    for (const int64_t length : grid)
        key += fmt::format(" {}", std::lround(4 * std::log2(static_cast<double>(length))));
    for (const Candidate& candidate : candidates) key += " " + to_string(candidate.schedule);
    for (const codegen::Grid& each : job.grids) key += fmt::format(" {}", static_cast<int>(each.form.medium));
    for (const codegen::Use& use : job.uses) {
        key += fmt::format(" {} {}", to_string(use.type), use.grid);
        for (const Mode mode : use.modes) key += to_string(mode);
    }
    for (const lang::Piece& piece : job.program->declarations) key += piece.text;
    for (const lang::Phase& phase : job.program->phases) {
        for (const lang::Piece& piece : phase.code) key += piece.text;
        for (const lang::Tap& tap : phase.taps)
            key += fmt::format(" {} {} {}", tap.parameter, tap.leaf, tap.offset);
    }
    return key;
}

}  // namespace

Tuner::Tuner(Passes& passes, const Extent& grid, uint64_t steps)
    : passes_(passes),
      grid_(grid),
      candidates_(rank_schedules(passes, grid, steps)),
      cache_(passes.context().options.cache, cache_key(passes, grid, candidates_)),
      timings_(cache_.load()) {
    // Trials run on arbitrary values, and must have no effect.
    if (candidates_.size() == 1 || passes.job().needs_real_cells(passes.job().all()))
        tried_ = candidates_.size();
}

const Candidate& Tuner::best(Tuning tuning) const {
    const Candidate* best = &candidates_.front();
    if (tuning == Tuning::never || !timings_.contains(best->schedule)) return *best;
    for (const Candidate& candidate : candidates_) {
        const auto timed = timings_.find(candidate.schedule);
        if (timed != timings_.end() && timed->second < clear_win * timings_.at(best->schedule))
            best = &candidate;
    }
    return *best;
}

bool Tuner::tune(Run& run, Tuning tuning) {
    bool any = false;
    for (; tried_ < candidates_.size() && tuning != Tuning::never; ++tried_) {
        const Schedule& schedule = candidates_[tried_].schedule;
        if (timings_.contains(schedule)) continue;
        if (tuning == Tuning::automatic && spent_ + last_trial_ > tuning_share * earned_) break;
        any = true;
        const auto start = std::chrono::steady_clock::now();
        try {
            const double seconds = run.time(passes_.round(schedule, grid_));
            timings_[schedule] = seconds;
            cache_.store(timings_);
        } catch (const codegen::UnfitSchedule&) {
            continue;
        } catch (const OutOfMemory&) {
            tried_ = candidates_.size();  // The call itself may need less than a trial does.
            break;
        }
        last_trial_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        spent_ += last_trial_;
    }
    return any;
}

}  // namespace widegrid::runtime
