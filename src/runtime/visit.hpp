// One visit of every slab. While the device computes a slab, the one before goes down and the next comes up.
#pragma once

#include "runtime/call.hpp"
#include "runtime/scheduler.hpp"

namespace widegrid::runtime {

/// Takes the call's grids, which are on the host, through `options.steps` steps of `phases`. `later` more
/// will follow; if none, results go to the arrays' destinations. Throws NoRoom, with nothing changed, if the
/// slabs do not fit the device.
RunReport visit_slabs(Scheduler& scheduler, const Call& call, const Paging& slabs, codegen::Phases phases,
                      const RunOptions& options, uint64_t later);

}  // namespace widegrid::runtime
