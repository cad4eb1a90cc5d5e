// Turning sorted words into the cells of a result.
#pragma once

#include <cstdint>
#include <vector>

#include "ops/block.hpp"

namespace widegrid::ops::sorting {

/// An array that a sort fills.
struct Target {
    Target(const Operation& operation, const Array& filled, int64_t most_cells);

    /// The one of `runs` that holds a cell.
    [[nodiscard]] std::vector<Run>::const_iterator run_at(int64_t cell) const;

    Array array;
    std::vector<Run> runs;
};

/// How a word becomes an i64: modulo `period` unless that is zero, plus `base`.
struct Widening {
    int64_t period = 0;
    int64_t base = 0;
};

/// Writes a block to a run. Words are narrowed or widened if the target's cells have another size.
void deliver(const Target& target, const Run& run, const Block& block, const Widening& widening = {});

/// Sets the first `count` cells of `to` to those of `from` that `order` names.
void gather(runtime::Context& context, const Block& order, int64_t count, const Block& from, const Block& to);

}  // namespace widegrid::ops::sorting
