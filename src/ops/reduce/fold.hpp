// One round of a reduction, on one box.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ops/reduce/lines.hpp"
#include "ops/reduce/monoid.hpp"

namespace widegrid::ops {

/// How a round cuts each line; see reduce_fold.wgsl.
struct Cut {
    int64_t lanes = 1;
    int64_t turns = 1;
    int64_t tiles = 1;
    bool team = false;
    bool packs = false;

    /// The Accs that a line gives.
    [[nodiscard]] int64_t partials() const { return tiles * (team ? 1 : lanes); }
};

/// The most Accs in one block.
int64_t most_partials(const Operation& operation);

/// A cut that fills the device, with no more than most_partials(). Unless `ordered` is set, the cells of a
/// partial need not be adjacent.
Cut choose_cut(const Operation& operation, const Strided& box, size_t axis, bool ordered = false);

struct Fold {
    const Strided& box;  ///< Of the monoid's cells, or of Accs.
    size_t axis = 0;
    Cut cut;
    /// Receives the Accs, as a dense box that has cut.partials() along the axis.
    const Block& partials;
    bool merge = false;             ///< Whether to combine them with those that are there.
    const Block* result = nullptr;  ///< Receives the results in their place.
    int64_t count = 0;              ///< The cells behind each result.
    /// The position of the first cell, and its growth from slice to slice and from row to row.
    std::array<int64_t, 3> index{};
};

void run(const Operation& operation, const Monoid& monoid, const Fold& fold);

/// The monoid's shader with `entry`, for a box of cells or Accs, and with or without a result.
Shader shader_for(const Operation& operation, const Monoid& monoid, std::string_view entry,
                  const Strided& box, bool finish);

}  // namespace widegrid::ops
