// Boxes of any rank as blocks, and the pages that need none.
#pragma once

#include "ops/block.hpp"

namespace widegrid::ops {

/// Whether the array's pages are buffers that hold cells as blocks do.
bool has_plain_pages(const Array& array);

/// For arrays without plain pages: a copy of a box, in scratch memory.
Block read_box(const Array& array, const Box& box);
void write_box(Array array, const Box& box, const Block& block);

}  // namespace widegrid::ops
