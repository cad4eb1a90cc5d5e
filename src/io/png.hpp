// PNG, through libpng.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "io/slabs.hpp"
#include "io/stored.hpp"

namespace widegrid::io {

/// The array as scalars of the shape HxW or HxWxC. Throws if PNG cannot hold it, and suggests the `others`.
FileInfo png_form(const std::filesystem::path& path, const FileInfo& array, std::string_view others);

Stored open_png(const std::filesystem::path& path);
std::unique_ptr<Sink> write_png(const std::filesystem::path& path, const FileInfo& array);

}  // namespace widegrid::io
