// Copies to and from textures.
//
// WebGPU copies whole texels, and into buffers only rows that start on 256 bytes. So a region travels inside
// its hull, a slightly larger one that meets those rules, through a scratch buffer where cells can be picked
// out.
#pragma once

#include "runtime/copy.hpp"

namespace widegrid::runtime {

/// copy_cells, for views of which at least one is a texture and neither is for staging.
void copy_texture_cells(Context& context, const View& from, const View& to, const Region& region);

}  // namespace widegrid::runtime
