// Turns a number of steps into rounds, and runs them.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "runtime/call.hpp"
#include "runtime/passes.hpp"
#include "runtime/tuner.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::runtime {

/// Serves all calls of one signature.
class Scheduler {
public:
    Scheduler(Context& context, lang::Module module, codegen::Job job)
        : passes_(context, std::move(module), std::move(job)) {}

    [[nodiscard]] const codegen::Job& job() const { return passes_.job(); }
    [[nodiscard]] Context& context() const { return passes_.context(); }
    Tuner& tuner(const Extent& grid, uint64_t steps);

    /// The compiled rounds for `steps` steps: one that repeats, then perhaps one for the steps left over.
    std::vector<Round> rounds(const Extent& grid, uint64_t steps, const RunOptions& options);

    /// Throws NoRoom if it cannot start.
    RunReport run(const Call& call, const Excerpt& excerpt, const RunOptions& options);

private:
    std::vector<Round> rounds_of(const Schedule& schedule, const Extent& grid, uint64_t steps, bool forced);

    Passes passes_;
    std::map<std::pair<Extent, uint64_t>, Tuner> tuners_;
};

}  // namespace widegrid::runtime
