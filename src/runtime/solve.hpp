// Running a kernel until its residual meets a condition.
#pragma once

#include <functional>
#include <vector>

#include "runtime/call.hpp"

namespace widegrid::runtime {

/// Adds the next stretch of a run to its report. The first, which is the longest, gives the schedule and the
/// slabs.
void add_report(RunReport& total, const RunReport& next);

/// The parameter that `options.until` watches. Throws InputError unless it is an accum of one cell.
size_t residual_of(const std::vector<Parameter>& parameters, const Call& call, const RunOptions& options);

/// `run` runs `call`, as it is at that moment, for a plain number of steps.
RunReport solve(const std::vector<Parameter>& parameters, Call& call, const RunOptions& options,
                const std::function<RunReport(const RunOptions&)>& run);

}  // namespace widegrid::runtime
