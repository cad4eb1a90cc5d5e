// Finding out how invocations fall into subgroups, which WebGPU leaves to each shader's compilation.
#pragma once

#include <cstdint>

#include "runtime/context.hpp"

namespace widegrid::runtime {

/// The lanes that shuffles may be planned for; 0 if the device has no subgroups.
uint32_t subgroup_size(Context& context);

/// Asks a compiled shader whether its shuffles reach the lanes that it assumes.
bool shuffles_work(Context& context, const gpu::Pipeline& pipeline);

}  // namespace widegrid::runtime
