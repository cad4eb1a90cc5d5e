// The rows of a rank's part whose next steps depend on other ranks.
//
// Each *rim* is a slab as streaming has them: some rows, with a halo that is good for several steps. The rest
// of the part, its interior, runs in place meanwhile, and the rims' rows are then copied over it.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/call.hpp"
#include "runtime/team/split.hpp"

namespace widegrid::runtime {

/// How far a call's steps reach along the split axis.
struct Spread {
    int64_t rows = 0;  ///< In one step.
    bool periodic = false;
};

/// The steps between two exchanges. Every rank gets the same answer.
uint64_t steps_per_exchange(const Shape& shape, uint32_t ranks, const Spread& spread, bool streams);

struct Rim {
    Rows result;  ///< The rank's rows that it gives.
    Rows held;    ///< Those and their halo. Along a periodic axis they may reach past the edges.
    /// Where a halo would wrap around more than once, a rim holds and computes the whole array instead.
    bool whole = false;
};

struct Sections {
    Rows interior;
    std::vector<Rim> rims;  ///< At most two.
};

/// `halo` is a multiple of row_unit().
Sections sections_of(const Shape& shape, const Rows& own, int64_t halo, bool periodic);

/// The shape of a rim's arrays.
Shape shape_of(const Shape& shape, const Rim& rim);

/// Where arrays that hold the rows `held` lie, when they must give the rows `result`.
Bounds bounds_of(const Shape& shape, const Rows& held, const Rows& result);
Bounds bounds_of(const Shape& shape, const Rim& rim);

/// Rows of the array that a rim needs from elsewhere, and the rim's row at which they start.
struct Import {
    Rows rows;
    int64_t place = 0;
};

/// Always four, of which some are empty: the halo on each side of the rank's rows, and its periodic images.
std::vector<Import> imports_of(const Shape& shape, const Rows& own, const Rim& rim);

}  // namespace widegrid::runtime
