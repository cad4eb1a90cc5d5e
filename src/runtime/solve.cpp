#include "runtime/solve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace widegrid::runtime {
namespace {

double read_number(const Array& array) {
    if (array.type().scalar() == Scalar::f32) return array.read<float>().front();
    if (array.type().scalar() == Scalar::i32) return array.read<int32_t>().front();
    return array.read<uint32_t>().front();
}

// Whether the kernel does nothing with the accum but add to it.
bool is_only_accumulated(const std::vector<Parameter>& parameters, const Call& call, size_t residual) {
    for (size_t i = 0; i < parameters.size(); ++i) {
        const bool same = call.signature.bindings[i].array == call.signature.bindings[residual].array;
        if (same && (parameters[i].cellwise || parameters[i].table)) return false;
    }
    return true;
}

}  // namespace

void add_report(RunReport& total, const RunReport& next) {
    if (total.steps == 0) {
        total = next;
        return;
    }
    total.traffic.visits += next.traffic.visits;
    total.traffic.bytes_up += next.traffic.bytes_up;
    total.traffic.bytes_down += next.traffic.bytes_down;
    total.passes += next.passes;
    total.steps += next.steps;
}

size_t residual_of(const std::vector<Parameter>& parameters, const Call& call, const RunOptions& options) {
    const std::string& name = options.until.value().accum;
    const size_t index = find_parameter(parameters, name);
    if (!parameters[index].accum)
        throw InputError(fmt::format("until watches an accum, and '{}' is not one", name));
    if (options.every == 0) throw InputError("every must be at least 1");
    if (call.arrays.empty()) return index;
    if (const Array& array = call.arrays[call.signature.bindings[index].array]; array.size() != 1) {
        throw InputError(fmt::format("until watches an accum of one cell, but '{}' has the shape {}", name,
                                     format_shape(array.shape())));
    }
    return index;
}

RunReport solve(const std::vector<Parameter>& parameters, Call& call, const RunOptions& options,
                const std::function<RunReport(const RunOptions&)>& run) {
    const size_t index = residual_of(parameters, call, options);
    Array residual = call.arrays[call.signature.bindings[index].array];
    RunReport total;
    RunOptions part = options;
    const auto run_part = [&](uint64_t steps) {
        part.steps = steps;
        part.first_step = options.first_step + total.steps;
        if (options.progress) {
            part.progress = [&](double share) {
                options.progress((static_cast<double>(total.steps) + (share * static_cast<double>(steps))) /
                                 static_cast<double>(options.step_count()));
            };
        }
        add_report(total, run(part));
    };
    // A NaN never goes away, so there is no point in going on.
    while (total.steps < options.step_count() && !total.converged && !std::isnan(total.residual)) {
        // What these steps add is about to be zeroed. Without it they can fuse.
        const uint64_t unwatched = std::min(options.every, options.step_count() - total.steps) - 1;
        call.signature.bindings[index].muted = is_only_accumulated(parameters, call, index);
        part.schedule = options.schedule;
        if (unwatched > 0) run_part(unwatched);
        call.signature.bindings[index].muted = false;
        part.schedule.reset();
        residual.write_bytes(residual.box(), std::array<std::byte, 4>{});
        run_part(1);
        total.residual = read_number(residual);
        total.converged = options.until.value().holds(total.residual);
    }
    return total;
}

}  // namespace widegrid::runtime
