#include "io/formats.hpp"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>

#include "io/file.hpp"
#include "io/npy.hpp"
#include "io/npz.hpp"
#include "layout/text.hpp"
#include "widegrid/error.hpp"

namespace widegrid::io {
namespace {

std::string extension_of(const std::filesystem::path& path) {
    return lower_case(path.extension().string());
}

}  // namespace

std::unique_ptr<Source> open_source(const std::filesystem::path& path) {
    constexpr std::string_view before_key = ".npz:";
    const std::string name = path.string();
    std::error_code ignored;
    const size_t mark = lower_case(name).rfind(before_key);
    if (mark != std::string::npos && !std::filesystem::exists(path, ignored)) {
        const size_t key = mark + before_key.size();
        return read_npy(open_npz_entry(name.substr(0, key - 1), name.substr(key)), name);
    }
    if (extension_of(path) == ".npz") return read_npy(open_npz_entry(path, std::nullopt), name);
    auto file = std::make_unique<InputFile>(path);
    if (extension_of(path) == ".npy") return read_npy(std::move(file), name);
    throw BadFile(path, "the name must end in .npy or .npz");
}

std::unique_ptr<Sink> open_sink(const std::filesystem::path& path, const FileInfo& array) {
    if (extension_of(path) == ".npy") return write_npy(path, array);
    throw InputError(fmt::format("cannot write {}: the name must end in .npy", path.string()));
}

}  // namespace widegrid::io
