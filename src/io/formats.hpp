// Picks a file's format by its extension.
#pragma once

#include <filesystem>
#include <memory>

#include "io/slabs.hpp"

namespace widegrid::io {

/// By its name.
bool is_npy(const std::filesystem::path& path);

std::unique_ptr<Source> open_source(const std::filesystem::path& path);
std::unique_ptr<Sink> open_sink(const std::filesystem::path& path, const FileInfo& array,
                                const Metadata& metadata = {});

}  // namespace widegrid::io
