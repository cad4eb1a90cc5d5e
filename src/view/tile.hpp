// Some pixels of the plane, and the bins that they show.
#pragma once

#include "ops/block.hpp"
#include "view/frame.hpp"
#include "view/scale.hpp"

namespace widegrid::view {

struct Tile {
    /// The longest side for which all that a tile needs fits bindings of this size.
    static int64_t side_within(int64_t bytes);

    /// With up to `halo` further bins on each side.
    Tile(runtime::Context& context, const Frame& frame, const Region& area, int64_t halo);

    [[nodiscard]] Region cells() const;
    /// The tallies of the bins, row after row: see view_tally.wgsl.
    [[nodiscard]] ops::Block average(const Subject& subject, const Pieces& pieces, const Scale& scale) const;

    Region pixels;
    Bins columns;
    Bins rows;
    /// The `Spot` of each column of pixels and of each row, then the `Edge` of each column and row of bins.
    ops::Block table;
};

}  // namespace widegrid::view
