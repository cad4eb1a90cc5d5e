#include "ops/filters/weights.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace widegrid::ops::filters {
namespace {

// In NumPy's order, so that a Gaussian's weights have SciPy's bits.
double pairwise_sum(std::span<const double> terms) {  // NOLINT(misc-no-recursion)
    if (terms.size() > 128) {
        const size_t half = terms.size() / 16 * 8;
        return pairwise_sum(terms.first(half)) + pairwise_sum(terms.subspan(half));
    }
    std::array<double, 8> lanes{};
    const size_t whole = terms.size() / 8 * 8;
    for (size_t i = 0; i < whole; ++i) lanes[i % 8] += terms[i];
    const double sum =
        ((lanes[0] + lanes[1]) + (lanes[2] + lanes[3])) + ((lanes[4] + lanes[5]) + (lanes[6] + lanes[7]));
    const auto rest = terms.subspan(whole);
    return std::accumulate(rest.begin(), rest.end(), sum);
}

}  // namespace

// The Gaussian times a polynomial, which each derivative takes from q to q' - q x / sigma^2.
std::vector<double> gaussian_weights(double sigma, uint64_t order, int64_t radius,
                                     const std::function<double(double)>& exp) {
    std::vector<double> polynomial{1};
    for (uint64_t done = 0; done < order; ++done) {
        std::vector<double> next(polynomial.size() + 1);
        for (size_t power = 0; power < polynomial.size(); ++power) {
            if (power > 0) next[power - 1] += static_cast<double>(power) * polynomial[power];
            next[power + 1] -= polynomial[power] / (sigma * sigma);
        }
        polynomial = std::move(next);
    }
    std::vector<double> weights;
    std::vector<double> bells;
    for (int64_t offset = radius; offset >= -radius; --offset) {
        const auto x = static_cast<double>(offset);
        const double power = -0.5 / (sigma * sigma) * (x * x);
        const double bell = exp ? exp(power) : std::exp(power);
        bells.push_back(bell);
        weights.push_back(bell *
                          std::accumulate(polynomial.rbegin(), polynomial.rend(), 0.0,
                                          [&](double higher, double own) { return (higher * x) + own; }));
    }
    const double sum = pairwise_sum(bells);
    for (double& weight : weights) weight /= sum;
    return weights;
}

int symmetry_of(std::span<const double> weights) {
    if (weights.size() % 2 == 0) return 0;
    const auto half = weights.first(weights.size() / 2);
    for (const int sign : {1, -1}) {
        const auto mirrors = [&](double a, double b) {
            return std::abs(a - (sign * b)) <= std::numeric_limits<double>::epsilon();
        };
        if (std::equal(half.begin(), half.end(), weights.rbegin(), mirrors)) return sign;
    }
    return 0;
}

double gain_of(std::span<const double> weights) {
    double gain = 0;
    for (const double weight : weights) {
        if (weight != std::trunc(weight)) return std::numeric_limits<double>::infinity();
        gain += std::abs(weight);
    }
    return gain;
}

}  // namespace widegrid::ops::filters
