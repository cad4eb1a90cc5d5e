#include "runtime/tuning_cache.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

#include "widegrid/error.hpp"

namespace widegrid::runtime {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t max_file_bytes = 16384;

fs::path default_folder() {
    if (const char* own = std::getenv("WIDEGRID_CACHE")) return own;
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != 0)
        return fs::path(cache) / "widegrid";
    if (const char* home = std::getenv("HOME")) return fs::path(home) / ".cache" / "widegrid";
    return {};
}

}  // namespace

TuningCache::TuningCache(const std::optional<fs::path>& folder, std::string_view key)
    : file_(folder ? *folder : default_folder()) {
    if (!file_.empty()) file_ /= fmt::format("{:016x}.json", std::hash<std::string_view>{}(key));
}

Timings TuningCache::load() const {
    std::error_code error;
    if (fs::file_size(file_, error) > max_file_bytes || error) return {};
    Timings timings;
    try {
        for (const auto& [text, seconds] :
             nlohmann::json::parse(std::ifstream(file_)).get<std::map<std::string, double>>()) {
            timings[Schedule::parse(text)] = seconds;
        }
    } catch (const nlohmann::json::exception&) {
        return {};
    } catch (const InputError&) {
        return {};
    }
    return timings;
}

void TuningCache::store(const Timings& timings) const {
    if (file_.empty()) return;
    nlohmann::json json;
    for (const auto& [schedule, seconds] : timings) json[to_string(schedule)] = seconds;
    std::error_code error;
    fs::create_directories(file_.parent_path(), error);
    const fs::path temporary = fs::path(file_).concat(fmt::format(".{:08x}", std::random_device{}()));
    std::ofstream stream(temporary);
    stream << json.dump(1) << '\n';
    stream.close();
    if (stream) fs::rename(temporary, file_, error);
    fs::remove(temporary, error);
}

}  // namespace widegrid::runtime
