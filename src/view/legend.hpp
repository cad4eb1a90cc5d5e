// The colour bar and its labels, drawn on the host: they depend on no cell.
#pragma once

#include <cstdint>
#include <vector>

#include "view/colormap.hpp"
#include "view/frame.hpp"
#include "view/scale.hpp"

namespace widegrid::view {

/// Pixels are opaque sRGB, with red in the lowest byte.
inline constexpr uint32_t background = 0xff1a1512;

/// The pixels of Frame::legend, row after row.
std::vector<uint32_t> draw_legend(const Frame& frame, const Scale& scale, const Palette& palette);

}  // namespace widegrid::view
