#include "codegen/job.hpp"

#include <algorithm>
#include <cstdlib>

#include "layout/rounding.hpp"

namespace widegrid::codegen {
namespace {

bool reads_neighbours_of(const Job& job, const lang::Phase& phase, const std::vector<bool>& grids) {
    return std::ranges::any_of(phase.taps, [&](const lang::Tap& tap) {
        return tap.offset != lang::Offset{} && grids[job.grid_of(tap)];
    });
}

}  // namespace

uint32_t Use::word_of(uint32_t leaf) const {
    uint32_t word = first_word;
    for (const Leaf& earlier : type.leaves().first(leaf)) word += ceil_div(size_of(earlier.scalar), 4);
    return word;
}

std::span<const lang::Phase> Job::phases(Phases range) const {
    return std::span(program->phases).subspan(range.first, range.count);
}

bool Job::any(Phases range, bool lang::Phase::* property) const {
    return std::ranges::any_of(phases(range), property);
}

Extent Job::reach(Phases range) const {
    Extent farthest{};
    for (const lang::Phase& phase : phases(range)) {
        for (const lang::Tap& tap : phase.taps) {
            farthest =
                widest(farthest, {std::abs(tap.offset[0]), std::abs(tap.offset[1]), std::abs(tap.offset[2])});
        }
    }
    return farthest;
}

std::array<bool, 3> Job::periodic() const {
    std::array<bool, 3> axes{};
    for (const lang::Phase& phase : program->phases) {
        for (const lang::Tap& tap : phase.taps) {
            for (size_t axis = 0; axis < 3; ++axis) {
                if (tap.offset[axis] != 0 && uses[tap.parameter].modes[axis] == Mode::wrap) axes[axis] = true;
            }
        }
    }
    return axes;
}

std::vector<bool> Job::written(Phases range) const {
    std::vector<bool> result(grids.size());
    for (const lang::Phase& phase : phases(range)) {
        for (const uint32_t parameter : phase.writes) result[uses[parameter].grid] = true;
    }
    return result;
}

bool Job::cells_are_independent() const {
    const std::vector<bool> changing = written(all());
    return std::ranges::none_of(program->phases, [&](const lang::Phase& phase) {
        return reads_neighbours_of(*this, phase, changing);
    });
}

std::vector<Phases> Job::direct_passes() const {
    std::vector<Phases> passes;
    for (uint32_t phase = 0; phase < program->phases.size(); ++phase) {
        if (passes.empty() || reads_neighbours_of(*this, program->phases[phase], written(passes.back()))) {
            passes.push_back({phase, 0});
        }
        ++passes.back().count;
    }
    return passes;
}

}  // namespace widegrid::codegen
