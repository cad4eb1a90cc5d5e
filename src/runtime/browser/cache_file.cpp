// A page keeps no measurements: they last as long as its kernels do.
#include "runtime/cache_file.hpp"

namespace widegrid::runtime {

CacheFile::CacheFile(const std::optional<std::filesystem::path>& /*folder*/, std::string_view /*key*/) {}

CacheFile::Numbers CacheFile::load() const {
    return {};
}

bool CacheFile::store(const Numbers& /*numbers*/) const {
    return false;
}

}  // namespace widegrid::runtime
