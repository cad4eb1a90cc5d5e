#include "io/formats.hpp"

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "io/npy.hpp"
#include "io/npz.hpp"
#include "io/png.hpp"
#include "io/raw.hpp"
#include "io/tiff.hpp"
#include "layout/text.hpp"

namespace widegrid {
namespace io {
namespace {

namespace fs = std::filesystem;

enum class Format { unknown, npy, npz, tiff, png, raw };

constexpr auto extensions = std::to_array<std::pair<std::string_view, Format>>({
    {".npy", Format::npy},
    {".npz", Format::npz},
    {".tif", Format::tiff},
    {".tiff", Format::tiff},
    {".png", Format::png},
    {".raw", Format::raw},
    {".bin", Format::raw},
});
constexpr std::string_view unknown_extension =
    "the name must end in .npy, .npz, .tif, .tiff, .png, .raw or .bin";

Format format_of(const fs::path& path) {
    const std::string extension = lower_case(path.extension().string());
    for (const auto& [text, format] : extensions) {
        if (extension == text) return format;
    }
    return Format::unknown;
}

struct Name {
    fs::path file;
    Format format;
    std::optional<std::string> suffix;  ///< An archive's key, or the form of a raw file.
};

// A file that exists under the whole name wins, colons and all.
Name split_suffix(const fs::path& path) {
    const std::string text = path.string();
    std::error_code ignored;
    const size_t end = fs::exists(path, ignored) ? 0 : text.size();
    for (size_t at = end; at-- > 0;) {
        if (text[at] != ':') continue;
        const Format format = format_of(text.substr(0, at));
        if (format == Format::npz || format == Format::raw)
            return {text.substr(0, at), format, text.substr(at + 1)};
    }
    return {path, format_of(path), std::nullopt};
}

Stored open_stored(const fs::path& path) {
    const auto [file, format, suffix] = split_suffix(path);
    switch (format) {
        case Format::npy: {
            auto bytes = std::make_unique<InputFile>(file);
            NpyHeader layout = read_npy_layout(*bytes, path.string());
            return {std::move(bytes), std::move(layout), "npy"};
        }
        case Format::npz: return open_npz(file, suffix);
        case Format::tiff: return open_tiff(file);
        case Format::png: return open_png(file);
        case Format::raw: return open_raw(file, suffix.value_or(""));
        case Format::unknown: break;
    }
    regular_file_size(path);  // A wrong path matters more than its extension.
    throw BadFile(path, unknown_extension);
}

}  // namespace

bool is_npy(const fs::path& path) {
    return format_of(path) == Format::npy;
}

std::unique_ptr<Source> open_source(const fs::path& path) {
    Stored file = open_stored(path);
    return read_cells(std::move(file.bytes), std::move(file.layout));
}

std::unique_ptr<Sink> open_sink(const fs::path& path, const FileInfo& array, const Metadata& metadata) {
    switch (format_of(path)) {
        case Format::npy: return write_npy(path, array);
        case Format::npz: return write_npz(path, array);
        case Format::tiff: return write_tiff(path, array, metadata);
        case Format::png: return write_png(path, array);
        case Format::raw: return write_raw(path);
        case Format::unknown: break;
    }
    if (split_suffix(path).suffix)
        throw BadOutput(path, "an output takes no key, shape or type after its name");
    throw BadOutput(path, unknown_extension);
}

}  // namespace io

FileDescription describe(const std::filesystem::path& path) {
    FileDescription description;
    if (const io::Name name = io::split_suffix(path); name.format == io::Format::npz && !name.suffix) {
        description = io::describe_npz(path);
        if (description.keys.size() > 1) return description;
    }
    const io::Stored file = io::open_stored(path);
    return {file.format, file.compression, FileInfo{file.layout.shape, file.layout.dtype.type},
            description.keys, !file.metadata.geo_tags.empty()};
}

Metadata read_metadata(const std::filesystem::path& path) {
    return io::open_stored(path).metadata;
}

}  // namespace widegrid
