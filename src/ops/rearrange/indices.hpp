// Arrays of indices into `length` positions. Negative ones count from the end.
#pragma once

#include <string_view>
#include <vector>

#include "ops/block.hpp"
#include "ops/shader.hpp"

namespace widegrid::ops {

/// Throws InputError unless the cells are integers.
void require_integers(const Array& indices);

/// Throws InputError for the first index that is out of range for `what`, as in "axis 1". Advances the
/// operation by the indices.
void check_indices(Operation& operation, const Array& indices, int64_t length, std::string_view what);

/// Adds rearrange_indices.wgsl.
Shader& with_indices(Shader& shader, const Array& indices);

/// The positions that a run of checked indices names.
std::vector<int64_t> positions_on_host(const Array& indices, const Run& run, int64_t length);

}  // namespace widegrid::ops
