#include <fmt/format.h>

#include <algorithm>

#include "io/png.hpp"

namespace widegrid::io {

FileInfo png_form(const std::filesystem::path& path, const FileInfo& array, std::string_view others) {
    constexpr uint64_t max_side = INT32_MAX;
    const auto [shape, type] = flattened(array);
    if (type != Scalar::u8 && type != Scalar::unorm8 && type != Scalar::u16 && type != Scalar::boolean) {
        throw BadOutput(
            path,
            fmt::format(
                "PNG cannot hold {}; convert to u8, u16 or bool (or unorm8, for "
                "values from 0 to 1), or write {}. To draw any numbers, render them, as 'widegrid view' does",
                to_string(type), others));
    }
    const uint64_t channels = shape.size() == 3 ? shape[2] : 1;
    if (shape.size() < 2 || shape.size() > 3 || channels > 4 || cell_count(shape) == 0 ||
        std::max(shape[0], shape[1]) > max_side) {
        throw BadOutput(path,
                        fmt::format("PNG cannot hold the shape {}, only HxW or HxWxC with 1 to 4 channels "
                                    "and 1 to {} pixels a side; write {}",
                                    format_shape(shape), max_side, others));
    }
    return {shape, type};
}

}  // namespace widegrid::io
