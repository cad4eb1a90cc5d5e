// Tuned schedules on disk: one small JSON file for each key.
//
// Files are replaced whole, so processes can share a folder. A file that cannot be read or written only costs
// the time to tune again.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string_view>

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
    std::filesystem::path file_;
};

}  // namespace widegrid::runtime
