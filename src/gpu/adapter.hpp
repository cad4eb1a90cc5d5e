// Finding adapters, and translating their limits and features.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "gpu/handle.hpp"
#include "widegrid/device.hpp"

namespace widegrid::gpu {

struct Adapter {
    Handle<WGPUAdapter> handle;
    AdapterInfo info;
};

/// Best first. Throws DeviceError if there is no WebGPU at all.
std::vector<Adapter> find_adapters();

/// What to do when there is none.
std::string_view adapter_advice();

/// The numbers of the adapters that `wanted` describes, as far as they are of the best kind among those.
/// Throws InputError if it describes none, and DeviceError if there are none.
std::vector<size_t> best_matches(std::span<const Adapter> found, std::string_view wanted);
/// The first of those.
Adapter choose_adapter(std::string_view wanted);

/// The browsers' CPU device, which runs both sides of a branch and is slow to start an invocation.
bool is_swiftshader(const AdapterInfo& adapter);

/// With the limits and features that the device was given. `adapter` may be null.
AdapterInfo describe(WGPUDevice device, WGPUAdapter adapter);

}  // namespace widegrid::gpu
