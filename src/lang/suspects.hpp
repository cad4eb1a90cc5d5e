// Code that is valid, but rarely what its author meant.
#pragma once

#include <vector>

#include "lang/source.hpp"
#include "lang/syntax.hpp"

namespace widegrid::lang {

/// The first few in a resolved file.
std::vector<Mistake> find_suspects(const File& file);

}  // namespace widegrid::lang
