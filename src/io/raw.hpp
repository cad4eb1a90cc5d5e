// Files of cells and nothing else.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "io/slabs.hpp"
#include "io/stored.hpp"

namespace widegrid::io {

/// `form` is "SHAPE:TYPE", with ":be" after it for big-endian cells.
Stored open_raw(const std::filesystem::path& path, std::string_view form);
std::unique_ptr<Sink> write_raw(const std::filesystem::path& path);

}  // namespace widegrid::io
