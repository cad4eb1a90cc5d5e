// How the shader finds a cell's bin exactly, with 32-bit arithmetic alone.
//
// Edges become keys (see scalar.wgsl), which compare as the cells do. A linear guess in f32 names a window of
// bins that is sure to hold the cell's, and a binary search among the window's keys finds it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "widegrid/type.hpp"

namespace widegrid::ops {

/// The window starts at the bin `floor((cell - origin) * scale - lead)`.
struct BinGuess {
    float origin = 0;
    float scale = 0;
    float lead = 0;
};

struct BinSearch {
    /// The least key of each bin, without those at the end that no cell can reach. May be empty.
    std::vector<uint64_t> keys;
    uint64_t last_key = 0;          ///< The greatest that is counted.
    std::optional<BinGuess> guess;  ///< Without one, the window starts at the first bin.
    int64_t steps = 0;              ///< The window has 2^steps bins.
};

/// `closed` says whether a cell on the last edge counts.
BinSearch plan_search(Scalar cell, std::span<const double> edges, bool closed);

}  // namespace widegrid::ops
