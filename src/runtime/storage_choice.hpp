// What Storage::automatic stands for on a device.
#pragma once

#include <string>

#include "widegrid/device.hpp"

namespace widegrid::runtime {

struct StorageChoice {
    Storage storage = Storage::buffer;
    std::string reason;
};

StorageChoice choose_storage(const DeviceOptions& options, const AdapterInfo& adapter);

}  // namespace widegrid::runtime
