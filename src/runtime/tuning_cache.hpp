// Tuned schedules on disk.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string_view>

#include "runtime/cache_file.hpp"
#include "widegrid/schedule.hpp"

namespace widegrid::runtime {

/// The seconds that each schedule took for a step.
using Timings = std::map<Schedule, double>;

class TuningCache {
public:
    /// `folder` is DeviceOptions::cache.
    TuningCache(const std::optional<std::filesystem::path>& folder, std::string_view key);

    [[nodiscard]] Timings load() const;
    void store(const Timings& timings) const;

private:
    CacheFile file_;
};

}  // namespace widegrid::runtime
