// What other programs keep in a TIFF file's tags: the shape of a stack, and its place on a map.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/native/tiff_file.hpp"
#include "widegrid/io.hpp"

namespace widegrid::io {

struct Stack {
    Shape shape;
    bool may_omit_pages = false;  ///< The first page may stand for all, with the others' cells after its own.
};

/// What ImageJ or tifffile wrote in the current page's description.
std::optional<Stack> read_stack(const TiffFile& file, const Shape& page_shape);
/// Records a shape as tifffile does.
void write_stack(TiffFile& file, const Shape& shape);

std::vector<Metadata::Tag> read_geo_tags(const TiffFile& file);
void write_geo_tags(TiffFile& file, const std::vector<Metadata::Tag>& tags);

}  // namespace widegrid::io
