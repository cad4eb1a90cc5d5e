// NumPy's .npy format.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "io/file.hpp"
#include "io/npy_header.hpp"
#include "io/slabs.hpp"

namespace widegrid::io {

/// `name` is for messages.
NpyHeader read_npy_layout(Bytes& bytes, const std::string& name);
/// The cells that lie in `bytes` as `layout` says, whichever format gave it.
std::unique_ptr<Source> read_cells(std::unique_ptr<Bytes> bytes, NpyHeader layout);
std::unique_ptr<Sink> write_npy(const std::filesystem::path& path, const FileInfo& array);

}  // namespace widegrid::io
