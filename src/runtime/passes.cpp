#include "runtime/passes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codegen/bindings.hpp"
#include "runtime/candidates.hpp"
#include "runtime/compile_error.hpp"
#include "runtime/probes.hpp"

namespace widegrid::runtime {

namespace {

gpu::Interface interface_of(const codegen::Job& job, const codegen::Outline& outline) {
    using gpu::Access;
    gpu::Interface interface{.uniform_bytes = outline.uniform_bytes,
                             .workgroup_bytes = outline.workgroup_bytes};
    for (const codegen::Binding& binding : outline.bindings) {
        const bool only_writes = binding.format != nullptr && !binding.ports.front().reads;
        interface.storage.push_back({!binding.writes ? Access::read
                                     : only_writes   ? Access::write
                                                     : Access::read_write,
                                     binding.format});
    }
    for (const uint32_t index : outline.tables) {
        const codegen::Table& table = job.tables[index];
        interface.storage.insert(interface.storage.end(), table.slots,
                                 {table.accum ? Access::read_write : Access::read, table.form.format});
    }
    if (outline.logs) interface.storage.push_back({Access::read_write});
    return interface;
}

}  // namespace

Passes::Passes(Context& context, lang::Module module, codegen::Job job)
    : context_(context),
      module_(std::move(module)),
      job_(std::move(job)),
      reach_(job_.reach(job_.all())),
      direct_passes_(job_.direct_passes()) {}

PassState& Passes::state_of(const codegen::Pass& pass) {
    if (const auto found = states_.find(pass); found != states_.end()) return found->second;
    PassState state{.pass = pass,
                    .outline = codegen::outline(job_, pass, context_.limits()),
                    .unbounded = job_.any(pass.phases, &lang::Phase::unbounded)};
    if (state.outline.uniform_bytes > context_.queue.max_uniform_bytes()) {
        throw InputError(fmt::format(
            "the kernel's values take {} bytes of uniforms, past the limit of {}; make the large ones @const",
            state.outline.uniform_bytes, context_.queue.max_uniform_bytes()));
    }
    for (const lang::Phase& phase : job_.phases(pass.phases))
        state.operations += static_cast<double>(phase.operations);
    state.operations -= std::min(state.operations, static_cast<double>(state.outline.spared));
    for (const codegen::Binding& binding : state.outline.bindings) {
        for (const codegen::Port& port : binding.ports) {
            // A grid in a scratch buffer is copied, which reads and writes it once more.
            const int trips = ((port.reads ? 1 : 0) + (binding.writes ? 1 : 0)) * (binding.scratch ? 3 : 1);
            state.bytes += trips * static_cast<double>(job_.grids[port.grid].form.cell_bytes());
        }
    }
    // A lookup may miss the cache.
    constexpr double lookup_bytes = 32;
    state.bytes += lookup_bytes * static_cast<double>(state.outline.tables.size()) *
                   (pass.schedule.exchange == Exchange::memory ? 1 : pass.schedule.steps);
    return states_.emplace(pass, std::move(state)).first->second;
}

Round Passes::round(const Schedule& schedule, const Extent& grid) {
    Round round{.schedule = schedule};
    codegen::Pass pass{.phases = job_.all(), .schedule = schedule};
    if (schedule.strip <= codegen::max_strip) pass.schedule.strip = 0;  // Any strip runs on the same shader.
    for (size_t axis = 0; axis < 3 && (schedule.exchange != Exchange::memory || schedule.thin != 0); ++axis) {
        if (grid[axis] <= reach_[axis])
            throw codegen::UnfitSchedule(schedule, "the array is no longer than the reach");
    }
    if (schedule.exchange == Exchange::memory) {
        for (const codegen::Phases& phases : direct_passes_) {
            pass.phases = phases;
            round.passes.push_back(&state_of(pass));
        }
    } else {
        if (schedule.exchange == Exchange::subgroup && schedule.lanes > subgroup_size(context_)) {
            throw codegen::UnfitSchedule(
                schedule, fmt::format("the device's subgroups have {} lanes", subgroup_size(context_)));
        }
        if (schedule.thin != 0) pass.held[shorter_axis(grid)] = grid[shorter_axis(grid)];
        if (schedule.width > 0 && pass.held[x_axis] == 0)
            pass.ragged = static_cast<uint32_t>(grid[x_axis] % schedule.width);
        round.passes.push_back(&state_of(pass));
    }
    // A pass that stores nothing has no effect.
    std::erase_if(round.passes, [&](const PassState* state) {
        return !job_.accumulates(state->pass.phases) &&
               std::ranges::none_of(state->outline.bindings, &codegen::Binding::writes);
    });
    for (const PassState* state : round.passes) round.needs.add(state->outline.needs);
    return round;
}

void Passes::compile(const Round& round) {
    for (PassState* state : round.passes) {
        if (state->pipeline) continue;
        const codegen::Shader shader = codegen::generate(job_, state->pass, context_.limits());
        std::shared_ptr<const gpu::Pipeline> pipeline;
        try {
            pipeline =
                context_.compile(shader.wgsl, codegen::entry_point, interface_of(job_, state->outline));
        } catch (const gpu::ShaderError& error) {
            throw_compile_error(module_, shader, error);
        }
        if (round.schedule.exchange == Exchange::subgroup && !shuffles_work(context_, *pipeline)) {
            context_.subgroup_size = round.schedule.lanes / 2;
            throw codegen::UnfitSchedule(round.schedule, "the driver compiled it for narrower subgroups");
        }
        state->pipeline = std::move(pipeline);
    }
}

}  // namespace widegrid::runtime
