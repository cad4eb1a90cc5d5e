// Making and classifying the weights of linear filters.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace widegrid::ops::filters {

/// For correlation. An empty `exp` is std::exp.
std::vector<double> gaussian_weights(double sigma, uint64_t order, int64_t radius,
                                     const std::function<double(double)>& exp);

/// 1 if the weights mirror about a middle one, -1 if they do with the other sign, and else 0.
int symmetry_of(std::span<const double> weights);

/// The sum of the magnitudes if all are whole numbers, and else infinity.
double gain_of(std::span<const double> weights);

}  // namespace widegrid::ops::filters
