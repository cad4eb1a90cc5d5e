// Measurements on disk: one small JSON file of named numbers for each key.
//
// Files are replaced whole, so processes can share a folder. A file that cannot be read or written only costs
// the time to measure again.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace widegrid::runtime {

class CacheFile {
public:
    using Numbers = std::map<std::string, double>;

    /// `folder` is DeviceOptions::cache.
    CacheFile(const std::optional<std::filesystem::path>& folder, std::string_view key);

    /// Empty when there is no cache folder.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Nothing if the file is absent or corrupt.
    [[nodiscard]] Numbers load() const;
    /// Whether the file was written.
    [[nodiscard]] bool store(const Numbers& numbers) const;

private:
    std::filesystem::path path_;
};

}  // namespace widegrid::runtime
