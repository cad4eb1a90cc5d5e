// Which block of cells an invocation of the direct shader owns.
#pragma once

#include <array>
#include <vector>

#include "codegen/shader.hpp"
#include "codegen/site.hpp"
#include "codegen/writer.hpp"

namespace widegrid::codegen {

inline constexpr std::array<const char*, 3> axis_names{"z", "y", "x"};

/// Whether cells have many numbers that each come from one other row, as in a lattice method. Caches then
/// save little, and memory is fastest when it is read in long runs.
bool mostly_streams(const Job& job, Phases range);

/// Declares the block's first cell, by the names of the shader's axes. An invocation without a block returns.
void emit_location(const Job& job, const Pass& pass, const Outline& outline, Writer& out);

/// Where each cell of a thin block is. Such a block is located in one axis, as cells in the order of memory.
std::vector<Place> emit_thin_places(const Job& job, uint32_t width, Writer& out);

}  // namespace widegrid::codegen
