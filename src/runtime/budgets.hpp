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

/// A discrete GPU gets nine tenths of what it has free, or of 4 GiB if that is unknown. Any other device
/// takes its memory from the host, and gets half of that.
Budgets budgets_for(const DeviceOptions& options, const AdapterInfo& adapter);

}  // namespace widegrid::runtime
