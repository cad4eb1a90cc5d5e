#pragma once

#include <span>

#include "widegrid/array.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::ops {

/// The i64 counts of an array of single numbers between edges that have been checked. Bins that do not fit
/// one binding take a further pass over the array.
Array count_bins(const Array& array, std::span<const double> edges, const Progress& progress);

}  // namespace widegrid::ops
