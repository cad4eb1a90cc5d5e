// Draws kernel calls.
#pragma once

#include <cstdint>
#include <vector>

#include "support/model.hpp"
#include "support/random.hpp"

namespace widegrid::test {

/// What to draw from. Each list gives equal chances to its entries.
struct Profile {
    std::vector<uint32_t> ranks{1, 2, 2, 3};
    uint64_t most_cells = 20000;
    /// If given, these take the place of the two above. Each axis grows by up to a quarter.
    std::vector<Shape> shapes{};
    /// How far offsets go, drawn anew for each side of each axis. With only zeros, no offsets are written.
    std::vector<int32_t> reaches{0, 1, 1, 1, 2};
    std::vector<Scalar> scalars{Scalar::u32, Scalar::i32, Scalar::f32};
    uint32_t composite_percent = 0;
    std::vector<uint32_t> grids{1, 1, 2};
    std::vector<uint32_t> phases{1};
    std::vector<uint64_t> steps{1, 2, 3, 5, 7};
    uint32_t terms = 4;                ///< Cells read for each stored scalar.
    uint32_t coordinate_percent = 30;  ///< Calls that use index(), shape(), index64() or iteration().
    bool alias = false;                ///< Whether the first array is also passed as one more `in`.
    /// Whether cells are long arrays, with each leaf read from one row only, as in a lattice method.
    bool streams = false;
};

/// One mode or one for each axis, and a fill.
Edge random_edge(Random& random, size_t rank, const Type& type);
Model random_model(Random& random, const Profile& profile);
/// One that may or may not suit a call.
Schedule random_schedule(Random& random, Exchange exchange, bool thin = false);

}  // namespace widegrid::test
