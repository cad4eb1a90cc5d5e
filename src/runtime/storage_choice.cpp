#include "runtime/storage_choice.hpp"

#include <fmt/format.h>

#include "runtime/storage_record.hpp"

namespace widegrid::runtime {

StorageChoice choose_storage(const DeviceOptions& options, const AdapterInfo& adapter) {
    // Buffers have atomics and cheaper transfers, so textures must win by more than the noise.
    constexpr double clear_win = 1.1;
    if (options.storage != Storage::automatic) return {options.storage, "it was asked for"};
    const std::optional<StorageRecord> record = load_storage_record(options, adapter);
    if (!record)
        return {Storage::buffer,
                "buffers are the default until 'widegrid bench storage' has measured this adapter"};
    const bool textures = record->streaming >= clear_win && record->stencil >= clear_win;
    return {textures ? Storage::texture : Storage::buffer,
            fmt::format(
                "on this adapter, textures ran at {:.0f}% of buffers' speed for streaming and {:.0f}% for "
                "stencils; they are chosen from {:.0f}% in both",
                100 * record->streaming, 100 * record->stencil, 100 * clear_win)};
}

}  // namespace widegrid::runtime
