#pragma once

#include <array>
#include <optional>
#include <vector>

#include "codegen/job.hpp"
#include "runtime/call.hpp"

namespace widegrid::runtime {

/// The part of a call's grids that a run works on: all of them, or one slab with its halo.
struct Excerpt {
    std::vector<Array> grids;   ///< On the device.
    std::vector<Array> tables;  ///< By Job::tables. Always whole.
    Extent offset{};            ///< Where the grids' first cell is in the call's arrays.
    Region filled;              ///< The cells of `grids` that hold values.
    Region own;                 ///< Those that must be right in the end, and that count toward accums.
    std::array<bool, 3> cut{};  ///< The axes of which it has only a part.
    std::optional<codegen::Phases> only;  ///< Run these phases alone.

    static Excerpt whole(const codegen::Job& job, const Call& call) {
        Excerpt excerpt{.grids = {call.arrays.begin(), call.arrays.begin() + call.grids},
                        .filled = {.high = fold(call.shape)},
                        .own = {.high = fold(call.shape)}};
        for (const codegen::Table& table : job.tables) excerpt.tables.push_back(call.arrays[table.array]);
        return excerpt;
    }
};

}  // namespace widegrid::runtime
