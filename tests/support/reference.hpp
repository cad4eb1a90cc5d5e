// What a kernel call must give, computed one step and one function at a time on the host.
#pragma once

#include <vector>

#include "support/grid.hpp"
#include "support/model.hpp"

namespace widegrid::test {

inline constexpr int64_t outside = -1;

/// Brings a position into [0, size) by a boundary, or gives `outside`.
int64_t fold(int64_t i, int64_t size, Mode mode);

/// Each cell's neighbour at `offset`, with scipy.ndimage's boundaries. `modes` holds one, or one per axis.
Codes neighbours(const Codes& cells, const Shape& shape, const std::vector<int32_t>& offset,
                 const std::vector<Mode>& modes, int64_t fill = 0);

/// The arrays after the call.
std::vector<Grid> reference(const Model& model, std::vector<Grid> arrays);

}  // namespace widegrid::test
