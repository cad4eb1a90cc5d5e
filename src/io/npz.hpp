// NumPy's .npz format: a zip archive of .npy files.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "io/file.hpp"

namespace widegrid::io {

/// The .npy file of one key, or of the only one. The first read that does not follow the one before unpacks
/// it to a scratch file.
std::unique_ptr<Bytes> open_npz_entry(const std::filesystem::path& path,
                                      const std::optional<std::string>& key);

}  // namespace widegrid::io
