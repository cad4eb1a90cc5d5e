// Histograms, with the edges and the counts of numpy.histogram. Cells are single numbers of any type.
//
// A bin holds the cells from its lower edge up to, but without, its upper one; the last bin includes both.
// NaN and the cells outside the edges are not counted. Counts are exact, and need no optional feature.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "widegrid/array.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid {

inline constexpr uint64_t max_bins = uint64_t{1} << 27;

struct Histogram {
    Array counts;                    ///< An i64 for each bin.
    std::vector<double> edges;       ///< One more than the bins.
    Scalar edge_type = Scalar::f64;  ///< NumPy's type for the edges, which holds them exactly.
};

struct HistogramOptions {
    uint64_t bins = 10;
    /// The first and the last edge. Unset: the least and the greatest cell, which must be finite.
    /// Two that are equal move apart by 0.5 each.
    std::optional<std::pair<double, double>> range;
    Progress progress;
};

/// Bins of equal width. The edges are rounded to the cells' type if that is a float, and it is an InputError
/// if two of them then coincide.
Histogram histogram(const Array& array, const HistogramOptions& options = {});

/// Bins between at least two edges, which may repeat or be infinite, but not decrease. Cells are compared
/// with them as f64.
Histogram histogram(const Array& array, std::span<const double> edges, const Progress& progress = {});

}  // namespace widegrid
