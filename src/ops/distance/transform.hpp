// Cuts a distance transform into blocks.
#pragma once

#include <optional>

#include "ops/distance/line_pass.hpp"

namespace widegrid::ops::distance {

/// Fills `distances` and `indices`, and advances the operation by the number of cells.
void transform(Operation& operation, const Problem& problem, const Array& mask, bool inverted,
               const Array& distances, const std::optional<Array>& indices = {});

}  // namespace widegrid::ops::distance
