// What `widegrid bench storage` found out about an adapter, kept in the cache folder.
#pragma once

#include <filesystem>
#include <optional>

#include "widegrid/device.hpp"

namespace widegrid::runtime {

/// The speed in textures over that in buffers.
struct StorageRecord {
    double streaming = 1;
    double stencil = 1;
};

/// Nothing if there is no record, or a corrupt one.
std::optional<StorageRecord> load_storage_record(const DeviceOptions& options, const AdapterInfo& adapter);

/// Returns the file, or nothing if it cannot be written. Devices that are made from now on follow the record.
std::optional<std::filesystem::path> save_storage_record(const DeviceOptions& options,
                                                         const AdapterInfo& adapter,
                                                         const StorageRecord& record);

}  // namespace widegrid::runtime
