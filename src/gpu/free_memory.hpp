// How much memory a discrete GPU has free.
//
// WebGPU does not say, and waiting for an allocation to fail is not enough: on Vulkan, wgpu goes on
// allocating in host memory, across the bus, until the host runs out. So Vulkan is asked directly.
#pragma once

#include <cstdint>
#include <optional>

#include "widegrid/device.hpp"

namespace widegrid::gpu {

/// Unset unless the adapter runs on Vulkan.
std::optional<uint64_t> free_memory(const AdapterInfo& adapter);

}  // namespace widegrid::gpu
