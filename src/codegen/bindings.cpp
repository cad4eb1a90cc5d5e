#include "codegen/bindings.hpp"

#include <algorithm>
#include <utility>

namespace widegrid::codegen {
namespace {

std::vector<Binding> one_binding_each(const Job& job, const Pass& pass, std::span<const Handover> handovers) {
    const size_t grids = job.grids.size();
    const std::vector<bool> loaded = job.loaded(pass.phases);
    std::vector<bool> written = job.written(pass.phases);
    for (const Handover& handover : handovers) written[handover.to] = false;
    std::vector<bool> halo(grids);
    std::vector<bool> looked_up(grids);
    for (const lang::Tap& tap : job.loads(pass.phases)) {
        // Fused tiles overlap, so they read one another's cells even at offset zero.
        if (tap.offset != lang::Offset{} || pass.schedule.exchange != Exchange::memory)
            halo[job.grid_of(tap)] = true;
    }
    for (const uint32_t table : job.tables_of(pass.phases)) {
        if (job.tables[table].array < grids) looked_up[job.tables[table].array] = true;
    }
    std::vector<Binding> bindings;
    for (uint32_t grid = 0; grid < grids; ++grid) {
        const Form& form = job.grids[grid].form;
        const bool apart =
            halo[grid] || looked_up[grid] || (loaded[grid] && (!form.read_write || pass.schedule.sweeps > 1));
        if (loaded[grid] && (!written[grid] || apart)) {
            bindings.push_back(
                {.format = form.format, .ports = {{.grid = grid, .reads = true, .halo = halo[grid]}}});
        }
        if (!written[grid]) continue;
        bindings.push_back({.writes = true,
                            .format = form.format,
                            .ports = {{.grid = grid, .reads = loaded[grid] && !apart, .spare = apart}}});
    }
    return bindings;
}

}  // namespace

std::vector<Handover> find_handovers(const Job& job, const Pass& pass) {
    std::vector<Handover> found;
    if (pass.schedule.exchange != Exchange::memory || pass.phases.count != 1 || !job.whole || job.borrows ||
        !job.tables.empty())
        return found;
    const lang::Phase& phase = job.phases(pass.phases).front();
    const auto goes_to_spare = [&](uint32_t grid) {
        const auto computes = [&](uint32_t parameter) {
            return job.uses[parameter].grid == grid && !phase.copies.contains(parameter);
        };
        const auto reaches = [&](const lang::Tap& tap) {
            return job.grid_of(tap) == grid && tap.offset != lang::Offset{};
        };
        return std::ranges::any_of(phase.writes, computes) && std::ranges::any_of(phase.taps, reaches);
    };
    // A store may change a narrow number: it saturates an infinite f16, for one.
    const auto is_narrow = [](const Leaf& leaf) { return size_of(leaf.scalar) < 4; };
    for (const auto& [to, from] : phase.copies) {
        const Handover handover{.from = job.uses[from].grid, .to = job.uses[to].grid};
        const Form& form = job.grids[handover.from].form;
        if (goes_to_spare(handover.from) && form == job.grids[handover.to].form &&
            std::ranges::none_of(form.type.leaves(), is_narrow) &&
            !std::ranges::contains(found, handover.from, &Handover::from))
            found.push_back(handover);
    }
    return found;
}

uint32_t cell_bytes(const Job& job, const Binding& binding) {
    uint32_t bytes = 0;
    for (const Port& port : binding.ports) bytes += job.grids[port.grid].form.cell_bytes();
    return bytes;
}

std::vector<Binding> assign_bindings(const Job& job, const Pass& pass, std::span<const Handover> handovers,
                                     const Limits& limits) {
    uint64_t buffers = limits.max_storage_buffers_per_shader_stage - (job.logs(pass.phases) ? 1 : 0);
    uint64_t sampled = limits.max_sampled_textures_per_shader_stage;
    uint64_t stored = limits.max_storage_textures_per_shader_stage;
    for (const uint32_t index : job.tables_of(pass.phases)) {
        const Table& table = job.tables[index];
        (table.form.format != nullptr ? sampled : buffers) -= table.slots;
    }
    std::vector<Binding> textures;
    std::vector<Binding> bindings;
    for (Binding& binding : one_binding_each(job, pass, handovers)) {
        uint64_t& left = binding.writes ? stored : sampled;
        if (binding.format != nullptr && left > 0) {
            --left;
            textures.push_back(binding);
            continue;
        }
        binding.scratch = std::exchange(binding.format, nullptr) != nullptr;
        bindings.push_back(binding);
    }
    // Grids that share a binding are copied in and out, so the smallest share first. Of any three, two are
    // alike in whether they are written.
    while (bindings.size() > std::max<uint64_t>(buffers, 2)) {
        std::ranges::stable_sort(bindings, {},
                                 [&](const Binding& binding) { return cell_bytes(job, binding); });
        Binding& keep =
            bindings[bindings[0].writes == bindings[1].writes || bindings[0].writes == bindings[2].writes
                         ? 0
                         : 1];
        const auto drop = bindings.begin() + (bindings[0].writes == bindings[1].writes ? 1 : 2);
        keep.scratch = true;
        keep.ports.insert(keep.ports.end(), drop->ports.begin(), drop->ports.end());
        bindings.erase(drop);
    }
    bindings.insert(bindings.end(), textures.begin(), textures.end());
    return bindings;
}

}  // namespace widegrid::codegen
