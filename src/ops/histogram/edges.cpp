#include "ops/histogram/edges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "layout/cast.hpp"
#include "widegrid/error.hpp"
#include "widegrid/histogram.hpp"

namespace widegrid::ops {
namespace {

double cast_and_back(double value, Scalar type) {
    std::array<std::byte, 4> narrow{};
    auto* wide = reinterpret_cast<std::byte*>(&value);
    if (cast_scalars({Scalar::f64, wide, 0}, {type, narrow.data(), 0}, 1).done == 0)
        return std::copysign(std::numeric_limits<double>::infinity(), value);
    cast_scalars({type, narrow.data(), 0}, {Scalar::f64, wide, 0}, 1);
    return value;
}

// A double has enough spare bits that rounding its sum, product or quotient gives the narrow type's own.
double rounded(double value, Scalar type) {
    if (type == Scalar::f64) return value;
    if (type == Scalar::f32 && std::abs(value) <= std::numeric_limits<float>::max())
        return static_cast<float>(value);
    return cast_and_back(value, type);
}

}  // namespace

Scalar edge_type_for(Scalar cell) {
    if (cell == Scalar::f16 || cell == Scalar::f32) return cell;
    return cell == Scalar::unorm8 ? Scalar::f32 : Scalar::f64;
}

void check_bins(uint64_t bins) {
    if (bins < 1 || bins > max_bins)
        throw InputError(fmt::format("a histogram has from 1 to {} bins, not {}", max_bins, bins));
}

void check_edges(std::span<const double> edges) {
    if (edges.size() < 2)
        throw InputError(fmt::format("a histogram needs at least 2 edges, not {}", edges.size()));
    check_bins(edges.size() - 1);
    for (size_t i = 0; i < edges.size(); ++i) {
        if (std::isnan(edges[i])) throw InputError(fmt::format("edge {} of the histogram is NaN", i));
        if (i > 0 && edges[i] < edges[i - 1]) {
            throw InputError(fmt::format("a histogram's edges must not decrease, but {} follows {}", edges[i],
                                         edges[i - 1]));
        }
    }
}

std::vector<double> equal_edges(std::pair<double, double> range, uint64_t bins, Scalar arithmetic,
                                Scalar type) {
    const auto in_steps = [arithmetic](double value) { return rounded(value, arithmetic); };
    auto [low, high] = range;
    if (!std::isfinite(low) || !std::isfinite(high) || low > high) {
        throw InputError(
            fmt::format("a histogram's range must be finite and in order, not from {} to {}", low, high));
    }
    if (low == high) {
        low = in_steps(low - 0.5);
        high = in_steps(high + 0.5);
    }
    const double step = in_steps(in_steps(high - low) / in_steps(static_cast<double>(bins)));
    std::vector<double> edges(bins + 1);
    // Two loops, so that no compiler fuses the product with the sum.
    for (size_t i = 0; i < bins; ++i) edges[i] = in_steps(in_steps(static_cast<double>(i)) * step);
    for (double& edge : edges) edge = rounded(in_steps(edge + low), type);
    edges.back() = rounded(high, type);

    if (!std::isfinite(step) || !std::isfinite(edges.front()) || !std::isfinite(edges.back())) {
        throw InputError(
            fmt::format("the range from {} to {} is too wide for edges of {}; give the edges themselves", low,
                        high, to_string(type)));
    }
    if (std::ranges::adjacent_find(edges, [](double a, double b) { return !(a < b); }) != edges.end()) {
        throw InputError(fmt::format("too many bins: {} cannot tell {} edges from {} to {} apart",
                                     to_string(type), bins + 1, low, high));
    }
    return edges;
}

}  // namespace widegrid::ops
