// The terms that the formats have in common.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "io/file.hpp"
#include "io/npy_header.hpp"
#include "widegrid/error.hpp"
#include "widegrid/io.hpp"

namespace widegrid::io {

/// The most bytes that one byte of a deflate stream can stand for.
inline constexpr uint64_t best_deflate_ratio = 1032;

/// An opened file. Whatever its format, its cells lie in `bytes` as those of a .npy file would.
struct Stored {
    std::unique_ptr<Bytes> bytes;
    NpyHeader layout;
    std::string format;
    std::string compression = "none";
    Metadata metadata;
};

/// Scalars in row-major order, with no gaps.
NpyHeader plain_layout(const Shape& shape, Scalar scalar, bool big_endian = false, uint64_t offset = 0);

/// An output that cannot be written as it is asked for.
class BadOutput : public InputError {
public:
    BadOutput(const std::filesystem::path& path, std::string_view why);
};

}  // namespace widegrid::io
