#include "runtime/team/team_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "layout/rounding.hpp"
#include "runtime/array_state.hpp"
#include "runtime/solve.hpp"
#include "runtime/stream_plan.hpp"
#include "runtime/team/fetch.hpp"
#include "runtime/team/halos.hpp"

namespace widegrid::runtime {

TeamCall::TeamCall(Team& team, LocalKernel kernel, const Arguments& arguments, const Call& call,
                   const RunOptions& options)
    : team_(team), kernel_(std::move(kernel)), arguments_(arguments), call_(call), options_(options) {
    if (call.shape.empty()) refuse_team(call.arrays.front().device(), "a kernel on arrays without axes");
    refuse_entangled();
    for (uint32_t grid = 0; grid < call.grids; ++grid) parts_.push_back(part_of(call.arrays[grid]).cells);
    for (size_t i = 0; i < kernel_.parameters.size(); ++i) {
        const Parameter& parameter = kernel_.parameters[i];
        const uint32_t index = call.signature.bindings[i].array;
        if (!(parameter.table || parameter.accum) || copies_.contains(index)) continue;
        const Array& array = call.arrays[index];
        copies_.emplace(index, parameter.table
                                   ? fetch_part(array, array.box()).cells
                                   : Array(*team.local, array.shape(), array.type(), Storage::buffer));
    }
}

// A copy would not see what other ranks write during the call.
void TeamCall::refuse_entangled() const {
    const std::vector<Parameter>& all = kernel_.parameters;
    for (size_t i = 0; i < all.size(); ++i) {
        const uint32_t index = call_.signature.bindings[i].array;
        for (size_t j = 0; j < all.size() && (all[i].table || all[i].accum); ++j) {
            if (all[j].kind != Parameter::Kind::array || call_.signature.bindings[j].array != index) continue;
            const char* clash = all[i].accum && (all[j].cellwise || all[j].table)
                                    ? "an accum that is also read or stored"
                                : all[i].table && all[j].output ? "a table that is also written"
                                : i == j && all[i].cellwise ? "a table in one function and a grid in another"
                                                            : nullptr;
            if (clash != nullptr)
                refuse_team(call_.arrays[index].device(), fmt::format("'{}', {},", all[i].name, clash));
        }
    }
}

Call TeamCall::call_on(const std::vector<Array>& grids, const std::optional<Bounds>& bounds) const {
    Arguments own = arguments_;
    for (Argument& argument : own) {
        const size_t i = find_parameter(kernel_.parameters, argument.name);
        const Parameter& parameter = kernel_.parameters[i];
        const uint32_t index = call_.signature.bindings[i].array;
        if (parameter.kind == Parameter::Kind::array)
            argument.value = parameter.cellwise ? grids[index] : copies_.at(index);
    }
    Call call = bind_call(*team_.local, kernel_.parameters, own, options_);
    for (size_t i = 0; i < call.signature.bindings.size(); ++i)
        call.signature.bindings[i].muted = call_.signature.bindings[i].muted;
    if (bounds) call.shape = call_.shape;
    call.within = bounds;
    return call;
}

std::map<uint32_t, Merge> TeamCall::merges_of(const codegen::Job& job) const {
    std::map<uint32_t, Merge> merges;
    for (const lang::Phase& phase : job.program->phases) {
        for (const lang::Lookup& lookup : phase.lookups) {
            const Signature::Binding& binding = call_.signature.bindings[lookup.parameter];
            if (!lookup.combine || binding.muted) continue;
            const Merge merge = lookup.combine == lang::Combine::add ? Merge::add : Merge::extremes;
            if (merges.try_emplace(binding.array, merge).first->second == merge) continue;
            refuse_team(call_.arrays[binding.array].device(),
                        fmt::format("'{}', an accum that takes add beside min or max,",
                                    job.uses[lookup.parameter].name));
        }
    }
    return merges;
}

RunReport TeamCall::run(const RunOptions& options) {
    Call own = own_call();
    const codegen::Job job = kernel_.job(own);
    if (cell_count(call_.shape) == 0 || options.step_count() == 0) return kernel_.run(own, options);
    const std::map<uint32_t, Merge> merges = merges_of(job);
    for (const auto& [index, merge] : merges) {
        const Array& array = call_.arrays[index];
        copies_.at(index) = merge == Merge::add
                                ? Array(*team_.local, array.shape(), array.type(), Storage::buffer)
                                : fetch_part(array, array.box()).cells;
    }
    const RunReport report = run_steps(job, options);
    for (const auto& [index, merge] : merges) combine(copies_.at(index), call_.arrays[index], merge);
    return report;
}

RunReport TeamCall::run_steps(const codegen::Job& job, const RunOptions& options) {
    const Shape& shape = call_.shape;
    const size_t axis = split_axis(shape);
    const bool alone = rows_of(shape, 0, team_.size()).count() == static_cast<int64_t>(shape.front());
    const Spread spread{alone ? 0 : std::max(spread_of(job, job.all())[axis], job.reach(job.all())[axis]),
                        job.periodic()[axis]};
    uint64_t depth = options.step_count();
    if (spread.rows > 0) {
        uint64_t bytes = 0;
        for (const Array& part : parts_) bytes += part.plan().device_bytes;
        const bool crowded = 2 * bytes > team_.local->context().memory.capacity();
        const bool streams = std::ranges::max(team_.gather(static_cast<uint8_t>(crowded))) != 0;
        depth = std::min(depth, steps_per_exchange(shape, team_.size(), spread, streams));
    }
    Halos halos(team_, job, std::span(call_.arrays).first(call_.grids),
                round_up(spread.rows * static_cast<int64_t>(spread.rows > 0 ? depth : 0), row_unit(shape)),
                spread.periodic);
    const Sections& sections = halos.sections();
    Call interior = call_on(parts_, bounds_of(shape, own_rows(team_, shape), sections.interior));
    std::vector<Call> rims;
    rims.reserve(sections.rims.size());
    for (size_t i = 0; i < sections.rims.size(); ++i)
        rims.push_back(call_on(halos.arrays(i), bounds_of(shape, sections.rims[i])));

    RunReport total;
    RunOptions round = options;
    const auto tell = [&](double share) {
        const double done =
            static_cast<double>(total.steps) + (share * static_cast<double>(round.step_count()));
        if (options.progress) options.progress(done / static_cast<double>(options.step_count()));
    };
    while (total.steps < options.step_count()) {
        round.steps = std::min(depth, options.step_count() - total.steps);
        round.first_step = options.first_step + total.steps;
        halos.start();
        // Halfway, the rows to send have long reached the host, and the device has work to go on with.
        round.progress = [&](double share) {
            if (share >= 0.5) halos.advance();
            tell(share);
        };
        RunReport report;
        if (sections.interior.count() > 0) report = kernel_.run(interior, round);
        halos.finish();
        round.progress = nullptr;
        for (Call& rim : rims) {
            const RunReport done = kernel_.run(rim, round);
            if (sections.interior.count() == 0) report = done;
        }
        halos.copy_back();
        if (sections.interior.count() == 0) tell(1);
        report.steps = round.step_count();
        add_report(total, report);
    }
    return total;
}

}  // namespace widegrid::runtime
