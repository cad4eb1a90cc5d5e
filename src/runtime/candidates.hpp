// The schedules that are worth considering for a job. The cost model ranks them.
#pragma once

#include <cstdint>
#include <vector>

#include "codegen/job.hpp"
#include "widegrid/limits.hpp"

namespace widegrid::runtime {

/// Of a plane.
constexpr size_t shorter_axis(const Extent& grid) {
    return grid[1] < grid[x_axis] ? 1 : x_axis;
}

/// The likely best first, and the one that asks least of a page last. `large_blocks` is for a device that is
/// slow to start an invocation.
std::vector<Schedule> direct_candidates(const codegen::Job& job, const Extent& grid, uint64_t steps,
                                        const Limits& limits, bool large_blocks);

/// Shapes of tiles. Each may fuse any number of steps; with_steps completes it.
std::vector<Schedule> fused_tiles(const codegen::Job& job, const Extent& grid, uint32_t subgroup,
                                  const Limits& limits);

/// A tile that fuses `steps` steps, unrolled and prefetched as far as the size of the code allows.
Schedule with_steps(const codegen::Job& job, Schedule tile, uint32_t steps);

/// Small changes to a good schedule, whose effect depends on the driver's compiler.
std::vector<Schedule> variations(const Schedule& schedule, int64_t strip);

}  // namespace widegrid::runtime
