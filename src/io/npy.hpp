// NumPy's .npy format.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "io/file.hpp"
#include "io/slabs.hpp"

namespace widegrid::io {

/// `name` is for messages.
std::unique_ptr<Source> read_npy(std::unique_ptr<Bytes> bytes, const std::string& name);
std::unique_ptr<Sink> write_npy(const std::filesystem::path& path, const FileInfo& array);

}  // namespace widegrid::io
