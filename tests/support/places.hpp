// Coordinates into a table or an accum, inside it and far outside.
#pragma once

#include <cstdint>
#include <vector>

#include "support/grid.hpp"
#include "widegrid/parameter.hpp"

namespace widegrid::test {

struct Places {
    Grid grid;    ///< Signed or unsigned coordinates; at rank 1, maybe in the form of index64().
    Codes cells;  ///< The flat index that each of them names, or `outside`.
};

/// One place in `target` for each cell of `shape`. `modes` holds one boundary, or one per axis.
Places random_places(Random& random, const Shape& shape, const Shape& target, const std::vector<Mode>& modes);

}  // namespace widegrid::test
