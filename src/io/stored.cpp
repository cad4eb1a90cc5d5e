#include "io/stored.hpp"

#include <fmt/format.h>

#include "layout/convert.hpp"

namespace widegrid::io {

NpyHeader plain_layout(const Shape& shape, Scalar scalar, bool big_endian, uint64_t offset) {
    return {.dtype = {scalar, size_of(scalar), {{0, big_endian}}}, .shape = shape, .data_offset = offset};
}

FileInfo flattened(const FileInfo& array) {
    const Items items = items_of(array.type);
    Shape shape = array.shape;
    shape.insert(shape.end(), items.axes.begin(), items.axes.end());
    return {shape, items.type};
}

BadOutput::BadOutput(const std::filesystem::path& path, std::string_view why)
    : InputError(fmt::format("cannot write {}: {}", path.string(), why)) {}

}  // namespace widegrid::io
