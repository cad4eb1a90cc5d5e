#pragma once

#include <optional>
#include <vector>

#include "codegen/job.hpp"
#include "runtime/call.hpp"

namespace widegrid::runtime {

/// The part of a call's grids that a run works on: all of them, or one slab with its halo.
struct Excerpt : Bounds {
    std::vector<Array> grids;             ///< On the device.
    std::vector<Array> tables;            ///< By Job::tables. Always whole.
    std::optional<codegen::Phases> only;  ///< Run these phases alone.

    static Excerpt whole(const codegen::Job& job, const Call& call) {
        Excerpt excerpt{call.bounds(), {call.arrays.begin(), call.arrays.begin() + call.grids}};
        for (const codegen::Table& table : job.tables) excerpt.tables.push_back(call.arrays[table.array]);
        return excerpt;
    }
};

}  // namespace widegrid::runtime
