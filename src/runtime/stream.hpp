// Runs a call whose grids are on the host, slab by slab.
#pragma once

#include "runtime/call.hpp"
#include "runtime/scheduler.hpp"

namespace widegrid::runtime {

/// What streaming the scheduler's job within `bytes` of device memory would move.
Traffic preview_stream(Scheduler& scheduler, const Shape& shape, uint64_t steps, uint64_t bytes,
                       bool on_disk);

RunReport stream(Scheduler& scheduler, const Call& call, const RunOptions& options);

}  // namespace widegrid::runtime
