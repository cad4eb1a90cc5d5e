// How a job that does not fit the device is cut into slabs.
//
// A visit takes every slab in turn to the device, with a halo that is good for several steps, and brings back
// what it owns. Slabs are cut as pages are, with the memory budget in the place of the binding limit.
#pragma once

#include <cstdint>
#include <optional>

#include "codegen/job.hpp"
#include "layout/paging.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::runtime {

/// More than this does not make streaming faster.
inline constexpr uint64_t most_stream_bytes = uint64_t{12} << 30;

struct StreamPlan {
    Paging slabs;
    uint64_t steps = 1;  ///< Of a full visit.
    Traffic traffic;
};

/// How far around a cell the phases must be computed for its value to be right a step later.
Extent spread_of(const codegen::Job& job, codegen::Phases phases);

/// The parts of a step that each need a visit: all of it, or each phase if an array is both changed and
/// looked up.
std::vector<codegen::Phases> visits_of_a_step(const codegen::Job& job);

/// `step_seconds` is what one step of one cell takes. Throws OutOfMemory if `bytes` hold no cell with its
/// reach.
StreamPlan plan_stream(const codegen::Job& job, const Shape& shape, uint64_t steps, uint64_t bytes,
                       double step_seconds, bool on_disk);

}  // namespace widegrid::runtime
