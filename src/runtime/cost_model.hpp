// Choosing schedules without running them.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/passes.hpp"

namespace widegrid::runtime {

struct Candidate {
    Schedule schedule;
    double seconds = 0;  ///< For one step, on a fast GPU.
};

/// Schedules that can run calls of `steps` steps, the likely fastest first. The last fuses nothing.
/// Throws InputError if the limits allow none.
std::vector<Candidate> rank_schedules(Passes& passes, const Extent& grid, uint64_t steps);

/// The strip that gives enough workgroups to fill a GPU, with as little overlap as that allows.
int64_t fitting_strip(const codegen::Outline& outline, const Paging& paging);

}  // namespace widegrid::runtime
