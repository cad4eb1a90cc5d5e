#include "io/npy_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "layout/convert.hpp"
#include "widegrid/error.hpp"

namespace widegrid::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view magic = "\x93NUMPY";
constexpr size_t length_offset = magic.size() + 2;
constexpr uint32_t max_header_bytes = uint32_t{1} << 20;

size_t text_offset(int version) {
    return length_offset + (version == 1 ? 2 : 4);
}

// Files that people mistake for .npy, by how they start.
std::string_view foreign_kind(std::string_view start) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kinds{{
        {"PK", "a zip archive; if NumPy wrote it, name it .npz"},
        {"\x80", "a Python pickle; save the array with numpy.save"},
        {"\x89PNG", "a PNG image"},
        {"\x89HDF", "an HDF5 file"},
        {"II*\0"sv, "a TIFF image"},
        {"MM\0*"sv, "a TIFF image"},
        {"\x1f\x8b", "compressed with gzip; unpack it first"},
        {"version http", "a Git LFS pointer; fetch the file with 'git lfs pull'"},
        {"\xef\xbf\xbdNUMPY", "one that was damaged by being saved as text"},
        {"\xc2\x93NUMPY", "one that was damaged by being saved as text"},
    }};
    for (const auto& [signature, kind] : kinds) {
        if (start.starts_with(signature)) return kind;
    }
    return {};
}

std::string read_part(Bytes& bytes, uint64_t offset, size_t size) {
    if (bytes.size() < offset + size) {
        throw InputError(
            fmt::format("it is truncated: it ends inside its header, after {} bytes", bytes.size()));
    }
    std::string text(size, '\0');
    bytes.read(offset, std::as_writable_bytes(std::span(text)));
    return text;
}

const Literal& entry(const Literal& dict, std::string_view key) {
    for (size_t i = 0; dict.kind == Literal::Kind::dict && i < dict.items.size(); i += 2) {
        if (dict.items[i].text == key) return dict.items[i + 1];
    }
    throw InputError(fmt::format("the header is damaged: it has no '{}'", key));
}

void check_length(const NpyHeader& header, uint64_t file_size) {
    const uint64_t cells = cell_count(header.shape);
    const uint64_t present = file_size - header.data_offset;
    if (cells <= present / header.dtype.size) return;
    throw InputError(
        fmt::format("it is truncated: {} cells of {} take {:.0f} bytes, but {} follow the header",
                    format_shape(header.shape), to_string(header.dtype.type),
                    static_cast<double>(cells) * header.dtype.size, present));
}

}  // namespace

NpyHeader read_npy_header(Bytes& bytes) {
    if (bytes.size() == 0) throw InputError("it is empty");
    // No valid header is shorter than this, and an archive's entry is fastest to read without going back.
    constexpr size_t start_size = 12;
    std::string text = read_part(bytes, 0, static_cast<size_t>(std::min<uint64_t>(start_size, bytes.size())));
    if (!magic.starts_with(text.substr(0, magic.size()))) {
        const std::string_view kind = foreign_kind(text);
        throw InputError(kind.empty() ? R"(it is not a .npy file: it does not start with \x93NUMPY)"
                                      : fmt::format("it is not a .npy file but {}", kind));
    }
    text += read_part(bytes, text.size(), start_size - text.size());
    const int version = static_cast<unsigned char>(text[magic.size()]);
    if (version < 1 || version > 3) {
        throw InputError(fmt::format("it has .npy version {}; versions 1 to 3 can be read", version));
    }
    uint32_t length = 0;
    std::memcpy(&length, &text[length_offset], text_offset(version) - length_offset);
    if (length > max_header_bytes) {
        throw InputError(fmt::format("its header claims {} bytes, past the limit of {}", length,
                                     format_bytes(max_header_bytes)));
    }
    const size_t end = text_offset(version) + length;
    text += read_part(bytes, start_size, std::max(end, start_size) - start_size);

    const Literal dict = parse_literal(std::string_view(text).substr(text_offset(version), length),
                                       version == 3 ? Encoding::utf8 : Encoding::latin1);
    const Literal& order = entry(dict, "fortran_order");
    if (order.kind != Literal::Kind::boolean) {
        throw InputError("the header is damaged: 'fortran_order' is not True or False");
    }
    NpyHeader header{parse_dtype(entry(dict, "descr")), parse_axes(entry(dict, "shape")), order.number != 0,
                     end};
    check_length(header, bytes.size());
    return header;
}

FileInfo flattened(const FileInfo& array) {
    const Items items = items_of(array.type);
    Shape shape = array.shape;
    shape.insert(shape.end(), items.axes.begin(), items.axes.end());
    return {shape, items.type};
}

std::string format_npy_header(const FileInfo& array) {
    const auto [shape, type] = flattened(array);
    if (shape.size() > max_rank) {
        throw InputError(fmt::format("a .npy file has at most {} axes, not {}", max_rank, shape.size()));
    }
    std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}",
                                   format_dtype(type), format_axes(shape));
    constexpr size_t alignment = 64;
    const bool ascii = std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
    const int version = !ascii ? 3 : text.size() + alignment > UINT16_MAX ? 2 : 1;
    text.append(alignment - 1 - ((text_offset(version) + text.size()) % alignment), ' ');
    text += '\n';

    std::string start(magic);
    start += {static_cast<char>(version), '\0'};
    for (size_t length = text.size(); start.size() < text_offset(version); length >>= 8) {
        start += static_cast<char>(length & 0xff);
    }
    return start + text;
}

}  // namespace widegrid::io
