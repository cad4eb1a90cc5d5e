// The formats whose libraries a browser build does not link.
#include "io/npz.hpp"
#include "io/png.hpp"
#include "io/tiff.hpp"

namespace widegrid::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view why = "a program built with Emscripten has only .npy and raw files";

}  // namespace

Stored open_npz(const fs::path& path, const std::optional<std::string>& /*key*/) {
    throw BadFile(path, why);
}

FileDescription describe_npz(const fs::path& path) {
    throw BadFile(path, why);
}

Stored open_png(const fs::path& path) {
    throw BadFile(path, why);
}

Stored open_tiff(const fs::path& path) {
    throw BadFile(path, why);
}

std::unique_ptr<Sink> write_npz(const fs::path& path, const FileInfo& /*array*/) {
    throw BadOutput(path, why);
}

std::unique_ptr<Sink> write_png(const fs::path& path, const FileInfo& /*array*/) {
    throw BadOutput(path, why);
}

std::unique_ptr<Sink> write_tiff(const fs::path& path, const FileInfo& /*array*/,
                                 const Metadata& /*metadata*/) {
    throw BadOutput(path, why);
}

}  // namespace widegrid::io
