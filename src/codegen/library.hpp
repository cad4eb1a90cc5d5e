#pragma once

#include <string>
#include <string_view>

namespace widegrid::codegen {

/// The declarations of library.wgsl and lookups.wgsl that `shader` uses, directly or through one another.
std::string library_for(std::string_view shader);

}  // namespace widegrid::codegen
