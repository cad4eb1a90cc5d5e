// The choice of a schedule for one job, size and number of steps.
//
// It starts with the cost model's choice. Trying another costs a compilation, so trials are paid for out of a
// share of the time that the job has run.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/cost_model.hpp"
#include "runtime/run.hpp"
#include "runtime/tuning_cache.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::runtime {

class Tuner {
public:
    Tuner(Passes& passes, const Extent& grid, uint64_t steps);

    [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }
    [[nodiscard]] const Candidate& best(Tuning tuning) const;

    /// Books time spent on the job.
    void earn(double seconds) { earned_ += seconds; }
    /// Times the candidates that are due, and says whether there were any. `run` must then be prepared again.
    bool tune(Run& run, Tuning tuning);

private:
    Passes& passes_;
    Extent grid_;
    std::vector<Candidate> candidates_;
    TuningCache cache_;
    Timings timings_;
    size_t tried_ = 0;
    double earned_ = 0;
    double spent_ = 0;
    double last_trial_ = 0.3;
};

}  // namespace widegrid::runtime
