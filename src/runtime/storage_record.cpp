#include "runtime/storage_record.hpp"

#include <fmt/format.h>

#include "runtime/cache_file.hpp"

namespace widegrid::runtime {
namespace {

CacheFile file_of(const DeviceOptions& options, const AdapterInfo& adapter) {
    return {options.cache, fmt::format("storage\n{}\n{}\n{}", adapter.name, adapter.backend, adapter.driver)};
}

}  // namespace

std::optional<StorageRecord> load_storage_record(const DeviceOptions& options, const AdapterInfo& adapter) {
    CacheFile::Numbers numbers = file_of(options, adapter).load();
    const StorageRecord record{numbers["streaming"], numbers["stencil"]};
    if (record.streaming <= 0 || record.stencil <= 0) return std::nullopt;
    return record;
}

std::optional<std::filesystem::path> save_storage_record(const DeviceOptions& options,
                                                         const AdapterInfo& adapter,
                                                         const StorageRecord& record) {
    const CacheFile file = file_of(options, adapter);
    if (!file.store({{"streaming", record.streaming}, {"stencil", record.stencil}})) return std::nullopt;
    return file.path();
}

}  // namespace widegrid::runtime
