// Finding adapters, and translating their limits and features.
#pragma once

#include <string_view>
#include <vector>

#include "gpu/handle.hpp"
#include "widegrid/device.hpp"

namespace widegrid::gpu {

struct Adapter {
    Handle<WGPUAdapter> handle;
    AdapterInfo info;
};

/// Best first.
std::vector<Adapter> find_adapters();

/// The best adapter that `wanted` describes. Throws InputError if none does, DeviceError if there are none.
Adapter choose_adapter(std::string_view wanted);

/// With the limits and features that the device was given. `adapter` may be null.
AdapterInfo describe(WGPUDevice device, WGPUAdapter adapter);

/// A request for `limits`, with the default for every limit that widegrid does not plan by.
WGPULimits to_request(const Limits& limits);
std::vector<WGPUFeatureName> to_request(const Features& features);

}  // namespace widegrid::gpu
