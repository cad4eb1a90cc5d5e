// TIFF and BigTIFF, through libtiff.
#pragma once

#include <filesystem>
#include <memory>

#include "io/slabs.hpp"
#include "io/stored.hpp"

namespace widegrid::io {

Stored open_tiff(const std::filesystem::path& path);
std::unique_ptr<Sink> write_tiff(const std::filesystem::path& path, const FileInfo& array,
                                 const Metadata& metadata);

}  // namespace widegrid::io
