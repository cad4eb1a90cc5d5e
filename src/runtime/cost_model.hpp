// Choosing schedules without running them.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/passes.hpp"

namespace widegrid::runtime {

/// Calls with at least this many steps share one ranking.
inline constexpr uint64_t many_steps = 48;

struct Candidate {
    Schedule schedule;
    double seconds = 0;  ///< For one step, on a fast GPU.
};

/// Schedules that can run calls of `steps` steps, the likely fastest first.
/// Throws InputError if the limits allow none.
std::vector<Candidate> rank_schedules(Passes& passes, const Extent& grid, uint64_t steps);

}  // namespace widegrid::runtime
