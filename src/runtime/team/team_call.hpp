// A kernel's call on split arrays, as calls on this rank's own.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "codegen/job.hpp"
#include "runtime/call.hpp"
#include "runtime/team/combine.hpp"
#include "runtime/team/rims.hpp"

namespace widegrid::runtime {

/// The kernel on the rank's own device.
struct LocalKernel {
    const std::vector<Parameter>& parameters;
    std::function<const codegen::Job&(Call&)> job;
    std::function<RunReport(Call&, const RunOptions&)> run;
};

/// Grids stay split. Every rank gets a whole copy of each table and accum.
class TeamCall {
public:
    /// `call` must outlive this. Throws InputError for what is not distributed.
    TeamCall(Team& team, LocalKernel kernel, const Arguments& arguments, const Call& call,
             const RunOptions& options);

    /// The call on this rank's parts alone.
    [[nodiscard]] Call own_call() const { return call_on(parts_, std::nullopt); }

    /// May be repeated, while the tables stay as they are.
    RunReport run(const RunOptions& options);

private:
    void refuse_entangled() const;
    [[nodiscard]] Call call_on(const std::vector<Array>& grids, const std::optional<Bounds>& bounds) const;
    [[nodiscard]] std::map<uint32_t, Merge> merges_of(const codegen::Job& job) const;
    RunReport run_steps(const codegen::Job& job, const RunOptions& options);

    Team& team_;
    LocalKernel kernel_;
    const Arguments& arguments_;
    const Call& call_;
    const RunOptions& options_;
    std::vector<Array> parts_;          // By grid.
    std::map<uint32_t, Array> copies_;  // By the call's arrays.
};

}  // namespace widegrid::runtime
