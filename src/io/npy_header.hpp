// The start of a .npy file, in versions 1 to 3.
#pragma once

#include <cstdint>
#include <string>

#include "io/dtype.hpp"
#include "io/file.hpp"
#include "widegrid/io.hpp"

namespace widegrid::io {

struct NpyHeader {
    Dtype dtype;
    Shape shape;
    bool fortran_order = false;
    uint64_t data_offset = 0;
};

/// Throws InputError unless `bytes` holds all the cells that the header describes.
NpyHeader read_npy_header(Bytes& bytes);

/// The same bytes, with the vectors and arrays of the type as last axes.
FileInfo flattened(const FileInfo& array);

/// What precedes the array's packed cells.
std::string format_npy_header(const FileInfo& array);

}  // namespace widegrid::io
