// NumPy's .npz format: a zip archive of .npy files.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "io/slabs.hpp"
#include "io/stored.hpp"

namespace widegrid::io {

/// The .npy file of one key, or of the only one. The first read that does not follow the one before unpacks
/// it to a scratch file.
Stored open_npz(const std::filesystem::path& path, const std::optional<std::string>& key);
/// The archive as a whole: its keys, and no array.
FileDescription describe_npz(const std::filesystem::path& path);

/// One uncompressed array, under the key that numpy.savez gives its first.
std::unique_ptr<Sink> write_npz(const std::filesystem::path& path, const FileInfo& array);

}  // namespace widegrid::io
