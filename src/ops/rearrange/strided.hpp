// The strided copy between arrays.
//
// Plain pages are bound as they are. Other arrays pass through scratch memory, in tiles whose rows are long
// on both sides. Both functions advance the operation by the cells that they write.
#pragma once

#include <span>

#include "ops/operation.hpp"
#include "ops/rearrange/selection.hpp"

namespace widegrid::ops {

/// The selections have one shape, and the arrays one type and no memory in common.
void copy_selection(Operation& operation, const Array& source, const Selection& from, const Array& target,
                    const Selection& to);

/// `cell` is packed.
void fill_selection(Operation& operation, std::span<const std::byte> cell, const Array& target,
                    const Selection& to);

}  // namespace widegrid::ops
