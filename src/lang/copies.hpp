// Arrays that a @kernel function only fills with another's cells, as in `before = p`.
#pragma once

#include <cstdint>
#include <map>

#include "lang/syntax.hpp"

namespace widegrid::lang {

/// For each such array, the one whose cell it ends up with, as that was before the function. Both are places
/// among the function's parameters. It may miss some, but those that it finds hold on every path.
std::map<uint32_t, uint32_t> find_copies(const Global& kernel);

}  // namespace widegrid::lang
