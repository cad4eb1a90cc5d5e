// The shader without an exchange. Each invocation loads all that its block of cells needs, so it runs any
// reach and any boundary.
#pragma once

#include "codegen/access.hpp"
#include "codegen/shader.hpp"
#include "codegen/writer.hpp"

namespace widegrid::codegen {

/// The axis along which a block is Schedule::height long: the one whose cells share more neighbours.
constexpr size_t row_axis(const Extent& reach) {
    return reach[0] > reach[1] ? 0 : 1;
}

/// Fills in the geometry of an outline. Throws UnfitSchedule.
void outline_direct(const Job& job, const Pass& pass, Outline& outline);

void emit_direct(const Job& job, const Pass& pass, const Outline& outline, Access& access, Writer& out);

}  // namespace widegrid::codegen
