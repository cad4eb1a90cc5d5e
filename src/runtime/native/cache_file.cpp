#include "runtime/cache_file.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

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

CacheFile::CacheFile(const std::optional<fs::path>& folder, std::string_view key)
    : path_(folder ? *folder : default_folder()) {
    if (!path_.empty()) path_ /= fmt::format("{:016x}.json", std::hash<std::string_view>{}(key));
}

CacheFile::Numbers CacheFile::load() const {
    std::error_code error;
    if (fs::file_size(path_, error) > max_file_bytes || error) return {};
    try {
        return nlohmann::json::parse(std::ifstream(path_)).get<Numbers>();
    } catch (const nlohmann::json::exception&) {
        return {};
    }
}

bool CacheFile::store(const Numbers& numbers) const {
    if (path_.empty()) return false;
    std::error_code error;
    fs::create_directories(path_.parent_path(), error);
    const fs::path temporary = fs::path(path_).concat(fmt::format(".{:08x}", std::random_device{}()));
    std::ofstream stream(temporary);
    stream << nlohmann::json(numbers).dump(1) << '\n';
    stream.close();
    if (stream) fs::rename(temporary, path_, error);
    const bool stored = stream && !error;
    fs::remove(temporary, error);
    return stored;
}

}  // namespace widegrid::runtime
