// How much memory widegrid allows itself.
#pragma once

#include <cstdint>

#include "widegrid/device.hpp"

namespace widegrid::runtime {

struct Budgets {
    uint64_t device = 0;  ///< For arrays and their spares.
    uint64_t parcel = 0;  ///< For one transfer. The device also holds a few scratch buffers of this size.
    uint64_t host = 0;    ///< For arrays that do not fit the device.
};

/// WebGPU does not report free memory. A discrete GPU refuses an allocation that it has no room for, so it
/// gets no bound. Any other grants everything and takes it from the host, so it gets half of the host's
/// memory.
Budgets budgets_for(const DeviceOptions& options, AdapterKind kind);

}  // namespace widegrid::runtime
