// The last step: drafts to a Program.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "lang/compilation.hpp"
#include "lang/program.hpp"

namespace widegrid::lang {

/// A lowered @kernel function.
struct Entry {
    const Global* source = nullptr;
    uint32_t declaration = 0;
    std::vector<uint32_t> writes;
    std::map<uint32_t, uint32_t> copies;
};

/// Names and prints what the entries reach, and lists the taps that they read.
Program link(const Compilation& compilation, const std::vector<Entry>& entries);

}  // namespace widegrid::lang
