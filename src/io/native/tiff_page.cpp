#include "io/native/tiff_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/stored.hpp"
#include "layout/cast.hpp"
#include "layout/rounding.hpp"

namespace widegrid::io {
namespace {

struct Compression {
    uint16_t code;
    std::string_view name;
    uint64_t best_ratio;
};

// For codecs that can describe a blank image of any size in a few bytes.
constexpr uint64_t assumed_ratio = uint64_t{1} << 16;

constexpr auto compressions = std::to_array<Compression>({
    {COMPRESSION_NONE, "none", 1},
    {COMPRESSION_PACKBITS, "PackBits", 64},
    {COMPRESSION_LZW, "LZW", 2731},
    {COMPRESSION_ADOBE_DEFLATE, "deflate", best_deflate_ratio},
    {COMPRESSION_DEFLATE, "deflate", best_deflate_ratio},
    {COMPRESSION_LZMA, "LZMA", 8192},
    {COMPRESSION_ZSTD, "Zstandard", 32768},
    {COMPRESSION_JPEG, "JPEG", assumed_ratio},
    {COMPRESSION_WEBP, "WebP", assumed_ratio},
    {COMPRESSION_LERC, "LERC", assumed_ratio},
    {COMPRESSION_CCITTRLE, "CCITT RLE", assumed_ratio},
    {COMPRESSION_CCITTFAX3, "CCITT Group 3", assumed_ratio},
    {COMPRESSION_CCITTFAX4, "CCITT Group 4", assumed_ratio},
});

const Compression& read_compression(const TiffFile& file) {
    const auto code = file.tag<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    const auto found = std::ranges::find(compressions, code, &Compression::code);
    if (found == compressions.end())
        file.refuse(fmt::format("its compression, number {}, is not read", code));
    if (TIFFIsCODECConfigured(code) == 0)
        file.refuse(fmt::format("its compression, {}, is not in this build of libtiff", found->name));
    return *found;
}

Scalar read_scalar(const TiffFile& file, uint32_t bits) {
    using enum Scalar;
    auto format = file.tag<uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (format == SAMPLEFORMAT_VOID) format = SAMPLEFORMAT_UINT;
    if (format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP)
        file.refuse("it holds complex numbers, which no array can");
    if (format == SAMPLEFORMAT_UINT && bits >= 1 && bits < 16)
        return bits == 1 ? boolean : bits <= 8 ? u8 : u16;
    for (const Scalar scalar : {u16, u32, u64, i8, i16, i32, i64, f16, f32, f64}) {
        if (sample_format(scalar) == format && size_of(scalar) * 8 == bits) return scalar;
    }
    file.refuse(fmt::format("its {}-bit {} samples are not read", bits,
                            format == SAMPLEFORMAT_IEEEFP ? "float" : "integer"));
}

void undo_subsampling(TiffFile& file, const TiffPage& page, const Compression& compression) {
    if (file.tag<uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) != PHOTOMETRIC_YCBCR) return;
    if (compression.code == COMPRESSION_JPEG && page.planes == 1) {
        file.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        return;
    }
    uint16_t across = 0;
    uint16_t down = 0;
    TIFFGetFieldDefaulted(file.get(), TIFFTAG_YCBCRSUBSAMPLING, &across, &down);
    if (across != 1 || down != 1) file.refuse("subsampled YCbCr is read only with JPEG compression");
}

// Returns the fewest bytes that the blocks can take.
uint64_t check_blocks(const TiffFile& file, const TiffPage& page, uint64_t best_ratio) {
    const std::string_view noun = page.tiled ? "tile" : "strip";
    const uint64_t down = ceil_div<uint64_t>(page.rows, page.block_rows);
    const uint32_t count = page.tiled ? TIFFNumberOfTiles(file.get()) : TIFFNumberOfStrips(file.get());
    if (count == 0) file.refuse(fmt::format("it is damaged: it claims too many {}s", noun));
    uint64_t least = 0;
    for (uint32_t block = 0; block < count && least <= file.size(); ++block) {
        const uint64_t offset = TIFFGetStrileOffset(file.get(), block);
        const uint64_t bytes = TIFFGetStrileByteCount(file.get(), block);
        if (offset == 0 || bytes == 0)
            file.refuse(fmt::format("it is damaged or sparse: {} {} has no data", noun, block));
        if (offset > file.size() || bytes > file.size() - offset)
            file.refuse(fmt::format("it is truncated: {} {} lies past the end of the file", noun, block));
        const uint64_t rows =
            page.tiled ? page.block_rows
                       : std::min<uint64_t>(page.block_rows, page.rows - (block % down * page.block_rows));
        if (page.block_row_bytes() > bytes * best_ratio / rows) {
            file.refuse(
                fmt::format("it is damaged: {} {} claims {}x{} pixels, more than its {} bytes can hold", noun,
                            block, rows, page.block_columns, bytes));
        }
        least += ceil_div(page.block_row_bytes() * rows, best_ratio);
    }
    return least;
}

}  // namespace

Shape TiffPage::shape() const {
    if (planes > 1) return {planes, rows, columns};
    if (samples > 1) return {rows, columns, samples};
    return {rows, columns};
}

uint16_t sample_format(Scalar scalar) {
    if (is_float(scalar)) return SAMPLEFORMAT_IEEEFP;
    return is_signed_integer(scalar) ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
}

TiffPage read_page(TiffFile& file) {
    TiffPage page;
    page.rows = file.tag<uint32_t>(TIFFTAG_IMAGELENGTH, 0);
    page.columns = file.tag<uint32_t>(TIFFTAG_IMAGEWIDTH, 0);
    const bool planar =
        file.tag<uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    (planar ? page.planes : page.samples) = file.tag<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
    page.bits = file.tag<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    page.scalar = read_scalar(file, page.bits);
    page.tiled = TIFFIsTiled(file.get()) != 0;
    page.block_rows = page.tiled ? file.tag<uint32_t>(TIFFTAG_TILELENGTH, 0)
                                 : std::min(page.rows, file.tag<uint32_t>(TIFFTAG_ROWSPERSTRIP, page.rows));
    page.block_columns = page.tiled ? file.tag<uint32_t>(TIFFTAG_TILEWIDTH, 0) : page.columns;
    if (std::min({page.planes, page.rows, page.columns, page.samples, page.block_rows, page.block_columns}) ==
        0)
        file.refuse("it is damaged: a page or a tile has no pixels");
    if (file.tag<uint32_t>(TIFFTAG_IMAGEDEPTH, 1) != 1 || file.tag<uint32_t>(TIFFTAG_TILEDEPTH, 1) != 1)
        file.refuse("volumes within one page (ImageDepth) are not read; store a page for each slice");

    const Compression& compression = read_compression(file);
    page.compression = compression.name;
    undo_subsampling(file, page, compression);
    const uint64_t given = page.tiled ? TIFFTileRowSize64(file.get()) : TIFFScanlineSize64(file.get());
    if (given != page.block_row_bytes()) file.refuse("it is damaged: its tags disagree on the size of a row");
    page.least_file_bytes = check_blocks(file, page, compression.best_ratio);
    return page;
}

}  // namespace widegrid::io
