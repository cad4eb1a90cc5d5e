#include "io/stored.hpp"

#include <fmt/format.h>

namespace widegrid::io {

NpyHeader plain_layout(const Shape& shape, Scalar scalar, bool big_endian, uint64_t offset) {
    return {.dtype = {scalar, size_of(scalar), {{0, big_endian}}}, .shape = shape, .data_offset = offset};
}

BadOutput::BadOutput(const std::filesystem::path& path, std::string_view why)
    : InputError(fmt::format("cannot write {}: {}", path.string(), why)) {}

}  // namespace widegrid::io
