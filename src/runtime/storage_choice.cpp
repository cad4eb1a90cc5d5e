#include "runtime/storage_choice.hpp"

namespace widegrid::runtime {

StorageChoice choose_storage(const DeviceOptions& options, const AdapterInfo& /*adapter*/) {
    if (options.storage != Storage::automatic) return {options.storage, "it was asked for"};
    return {Storage::buffer, "buffers are the default"};
}

}  // namespace widegrid::runtime
