// The shader that fuses steps by exchanging neighbours between invocations. See wavefront.hpp.
//
// WebGPU does not say how invocations fall into subgroups. A shader that shuffles, dispatched with
// Frame::steps = 0, only checks its assumption, and stores ones at the start of a page if it does not hold.
#pragma once

#include "codegen/access.hpp"
#include "codegen/shader.hpp"
#include "codegen/writer.hpp"

namespace widegrid::codegen {

/// Fills in the geometry of an outline. Throws UnfitSchedule.
void outline_fused(const Job& job, const Pass& pass, const Limits& limits, Outline& outline);

void emit_fused(const Job& job, const Pass& pass, const Limits& limits, const Outline& outline,
                Access& access, Writer& out);

}  // namespace widegrid::codegen
