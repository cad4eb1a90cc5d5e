// The shaders of one job, each outlined and compiled at most once.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "codegen/shader.hpp"
#include "lang/module.hpp"
#include "runtime/context.hpp"

namespace widegrid::runtime {

struct PassState {
    codegen::Pass pass;
    codegen::Outline outline;
    double operations = 0;  ///< For a cell and a step.
    double bytes = 0;       ///< Read and written for a cell.
    bool unbounded = false;
    std::shared_ptr<const gpu::Pipeline> pipeline;  ///< Null until compiled.
};

/// The passes that take the arrays `schedule.steps` steps on.
struct Round {
    Schedule schedule;
    std::vector<PassState*> passes;
    PagingNeeds needs;
};

class Passes {
public:
    Passes(Context& context, lang::Module module, codegen::Job job);

    [[nodiscard]] const codegen::Job& job() const { return job_; }
    [[nodiscard]] Context& context() const { return context_; }

    /// Throws codegen::UnfitSchedule.
    Round round(const Schedule& schedule, const Extent& grid);
    /// Throws KernelError, or codegen::UnfitSchedule if the driver's subgroups are narrower than planned.
    void compile(const Round& round);

private:
    PassState& state_of(const codegen::Pass& pass);

    Context& context_;
    lang::Module module_;
    codegen::Job job_;
    Extent reach_;
    std::vector<codegen::Phases> direct_passes_;
    std::map<codegen::Pass, PassState> states_;
};

}  // namespace widegrid::runtime
