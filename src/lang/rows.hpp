// Finds the helpers that a @kernel function calls for several rows. See RowHelper.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "lang/compilation.hpp"

namespace widegrid::lang {

/// Copies of a helper that differ only in the row that they read.
struct RowFamily {
    std::map<uint32_t, int32_t> rows;  ///< By declaration.
    std::set<Tap> taps;                ///< Of the first.
};

struct RowFamilies {
    std::vector<RowFamily> families;
    std::set<Tap> other_taps;  ///< Those that the function reads apart from its calls of the families.
};

RowFamilies find_row_families(const Compilation& compilation, uint32_t function);

}  // namespace widegrid::lang
