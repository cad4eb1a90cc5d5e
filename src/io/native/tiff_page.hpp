// One image of a TIFF file. Its samples are stored in blocks, which are strips or tiles.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/native/tiff_file.hpp"
#include "widegrid/shape.hpp"
#include "widegrid/type.hpp"

namespace widegrid::io {

struct TiffPage {
    uint32_t planes = 1;  ///< More than one if a pixel's samples are stored apart.
    uint32_t rows = 0;
    uint32_t columns = 0;
    uint32_t samples = 1;  ///< Of a pixel, in one plane.
    Scalar scalar = Scalar::u8;
    uint32_t bits = 8;  ///< Of a stored sample.

    bool tiled = false;
    uint32_t block_rows = 0;
    uint32_t block_columns = 0;
    std::string_view compression;
    uint64_t least_file_bytes = 0;  ///< What the blocks would take at the codec's greatest ratio.

    [[nodiscard]] Shape shape() const;
    /// Of packed cells.
    [[nodiscard]] uint64_t row_bytes() const { return uint64_t{columns} * samples * size_of(scalar); }
    [[nodiscard]] uint64_t bytes() const { return row_bytes() * rows * planes; }
    /// Of one row of a block, as the codec gives it.
    [[nodiscard]] uint64_t block_row_bytes() const {
        return ((uint64_t{block_columns} * samples * bits) + 7) / 8;
    }
};

/// The current page, made ready to decode. Throws unless the file can hold all that the page claims.
TiffPage read_page(TiffFile& file);

/// The value of the SampleFormat tag.
uint16_t sample_format(Scalar scalar);

}  // namespace widegrid::io
