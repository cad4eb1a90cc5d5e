#include "runtime/tuning_cache.hpp"

#include "widegrid/error.hpp"

namespace widegrid::runtime {

TuningCache::TuningCache(const std::optional<std::filesystem::path>& folder, std::string_view key)
    : file_(folder, key) {}

Timings TuningCache::load() const {
    Timings timings;
    try {
        for (const auto& [text, seconds] : file_.load()) timings[Schedule::parse(text)] = seconds;
    } catch (const InputError&) {
        return {};
    }
    return timings;
}

void TuningCache::store(const Timings& timings) const {
    CacheFile::Numbers numbers;
    for (const auto& [schedule, seconds] : timings) numbers[to_string(schedule)] = seconds;
    static_cast<void>(file_.store(numbers));
}

}  // namespace widegrid::runtime
