// What WebGPU leaves open about a device, found by trying.
#pragma once

#include <cstdint>

#include "runtime/context.hpp"

namespace widegrid::runtime {

/// The lanes that shuffles may be planned for; 0 if the device has no subgroups.
uint32_t subgroup_size(Context& context);

/// Asks a compiled shader whether its shuffles reach the lanes that it assumes.
bool shuffles_work(Context& context, const gpu::Pipeline& pipeline);

/// Whether pack2x16float rounds to nearest, ties to even, and keeps subnormals, infinities and NaNs.
bool packs_f16_exactly(Context& context);

}  // namespace widegrid::runtime
