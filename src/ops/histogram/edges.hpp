// The edges of a histogram's bins.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "widegrid/type.hpp"

namespace widegrid::ops {

/// The float type that NumPy gives to equal bins over such cells.
Scalar edge_type_for(Scalar cell);

/// Throws InputError unless there are from 1 to max_bins.
void check_bins(uint64_t bins);
/// Throws InputError unless they are in order, with no NaN.
void check_edges(std::span<const double> edges);

/// What numpy.linspace gives when it computes in the type `arithmetic`, rounded to `type`. Throws InputError
/// unless the result is finite and strictly increases.
std::vector<double> equal_edges(std::pair<double, double> range, uint64_t bins, Scalar arithmetic,
                                Scalar type);

}  // namespace widegrid::ops
