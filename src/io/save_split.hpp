#pragma once

#include <filesystem>

#include "runtime/team/team.hpp"
#include "widegrid/io.hpp"

namespace widegrid::io {

/// Every rank writes its own part of a .npy file. Other formats pass through the first rank, a slab at a
/// time.
void save_split(runtime::Team& team, const Array& array, const std::filesystem::path& path,
                const Progress& progress, const Metadata& metadata);

}  // namespace widegrid::io
