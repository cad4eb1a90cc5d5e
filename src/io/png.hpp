// PNG, through libpng.
#pragma once

#include <filesystem>
#include <memory>

#include "io/slabs.hpp"
#include "io/stored.hpp"

namespace widegrid::io {

Stored open_png(const std::filesystem::path& path);
std::unique_ptr<Sink> write_png(const std::filesystem::path& path, const FileInfo& array);

}  // namespace widegrid::io
