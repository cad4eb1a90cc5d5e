#include "io/raw.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/output_file.hpp"

namespace widegrid::io {
namespace {

class RawSink final : public Sink {
public:
    explicit RawSink(const std::filesystem::path& path) : file_(path) {}

    void append(std::span<const std::byte> cells) override { file_.append(cells); }
    void finish() override { file_.commit(); }

private:
    OutputFile file_;
};

NpyHeader parse_form(std::string_view form, const std::filesystem::path& path) {
    const bool big_endian = form.ends_with(":be");
    if (big_endian || form.ends_with(":le")) form.remove_suffix(3);
    const size_t colon = form.find(':');
    if (colon == std::string_view::npos) {
        throw InputError(
            fmt::format("a raw file needs its shape and type, as in {}:100x512x512:u16", path.string()));
    }
    const FileInfo array =
        flattened({parse_shape(form.substr(0, colon)), Type::parse(form.substr(colon + 1))});
    return plain_layout(array.shape, array.type.scalar(), big_endian);
}

void check_size(const NpyHeader& layout, uint64_t size) {
    const uint64_t cells = cell_count(layout.shape);
    if (size % layout.dtype.size == 0 && size / layout.dtype.size == cells) return;
    throw InputError(fmt::format("it has {} bytes, but {} of {} takes {:.0f}", size,
                                 format_shape(layout.shape), to_string(layout.dtype.type),
                                 static_cast<double>(cells) * layout.dtype.size));
}

}  // namespace

Stored open_raw(const std::filesystem::path& path, std::string_view form) {
    Stored file{.bytes = std::make_unique<InputFile>(path), .format = "raw"};
    try {
        file.layout = parse_form(form, path);
        check_size(file.layout, file.bytes->size());
    } catch (const InputError& error) {
        throw BadFile(path, error.what());
    }
    return file;
}

std::unique_ptr<Sink> write_raw(const std::filesystem::path& path) {
    return std::make_unique<RawSink>(path);
}

}  // namespace widegrid::io
