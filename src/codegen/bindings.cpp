#include "codegen/bindings.hpp"

#include <algorithm>

namespace widegrid::codegen {
namespace {

std::vector<Binding> one_binding_each(const Job& job, const Pass& pass) {
    const size_t grids = job.grids.size();
    std::vector<bool> loaded(grids);
    std::vector<bool> shared(grids);
    std::vector<bool> written(grids);
    for (const lang::Phase& phase : job.phases(pass.phases)) {
        for (const lang::Tap& tap : phase.taps) {
            const uint32_t grid = job.grid_of(tap);
            if (written[grid]) continue;
            loaded[grid] = true;
            // Fused tiles overlap, so they read one another's cells even at offset zero.
            if (tap.offset != lang::Offset{} || pass.schedule.exchange != Exchange::memory)
                shared[grid] = true;
        }
        for (const uint32_t parameter : phase.writes) written[job.uses[parameter].grid] = true;
    }
    std::vector<Binding> bindings;
    for (uint32_t grid = 0; grid < grids; ++grid) {
        if (loaded[grid] && (!written[grid] || shared[grid]))
            bindings.push_back({.ports = {{grid, true, shared[grid]}}});
        if (written[grid])
            bindings.push_back({.writes = true, .ports = {{grid, loaded[grid] && !shared[grid]}}});
    }
    return bindings;
}

}  // namespace

uint32_t cell_bytes(const Job& job, const Binding& binding) {
    uint32_t bytes = 0;
    for (const Port& port : binding.ports) bytes += job.grids[port.grid].type.size();
    return bytes;
}

std::vector<Binding> assign_bindings(const Job& job, const Pass& pass, const Limits& limits) {
    std::vector<Binding> bindings = one_binding_each(job, pass);
    // Grids that share a binding are copied in and out, so the smallest share first.
    while (bindings.size() > limits.max_storage_buffers_per_shader_stage) {
        std::ranges::stable_sort(bindings, {},
                                 [&](const Binding& binding) { return cell_bytes(job, binding); });
        // Of any three, two are alike in whether they are written.
        const size_t keep =
            bindings[0].writes == bindings[1].writes || bindings[0].writes == bindings[2].writes ? 0 : 1;
        const auto drop = bindings.begin() + (bindings[0].writes == bindings[1].writes ? 1 : 2);
        bindings[keep].ports.insert(bindings[keep].ports.end(), drop->ports.begin(), drop->ports.end());
        bindings.erase(drop);
    }
    return bindings;
}

}  // namespace widegrid::codegen
