#include "widegrid/histogram.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ops/histogram/count.hpp"
#include "ops/histogram/edges.hpp"
#include "ops/operation.hpp"
#include "ops/reduce/number.hpp"
#include "widegrid/error.hpp"
#include "widegrid/reduce.hpp"

namespace widegrid {
namespace {

// Without a range there are three passes: for the least cell, the greatest, and the counts.
Progress third_of(const Progress& progress, int pass) {
    if (!progress) return {};
    return [&progress, pass](double fraction) { progress((pass + fraction) / 3); };
}

double extreme(const Array& array, Reduction reduction, const Progress& progress) {
    const Array result = reduce(array, reduction, {.progress = progress});
    const double value = ops::number_in(result);
    if (!std::isfinite(value)) {
        throw InputError(fmt::format("the array holds {}, so its histogram needs a range",
                                     std::isnan(value) ? "NaN" : "an infinity"));
    }
    return result.type().scalar() == Scalar::unorm8 ? static_cast<float>(value) : value;
}

}  // namespace

Histogram histogram(const Array& array, const HistogramOptions& options) {
    const Scalar type = ops::edge_type_for(ops::scalar_of(array, "histogram"));
    ops::check_bins(options.bins);
    std::vector<double> edges;
    Progress progress = options.progress;
    if (options.range || array.size() == 0) {
        edges =
            ops::equal_edges(options.range.value_or(std::pair(0.0, 1.0)), options.bins, Scalar::f64, type);
    } else {
        const double low = extreme(array, Reduction::min, third_of(options.progress, 0));
        const double high = extreme(array, Reduction::max, third_of(options.progress, 1));
        // NumPy computes in the type of the range, which is now that of the edges.
        edges = ops::equal_edges({low, high}, options.bins, type, type);
        progress = third_of(options.progress, 2);
    }
    return {ops::count_bins(array, edges, progress), std::move(edges), type};
}

Histogram histogram(const Array& array, std::span<const double> edges, const Progress& progress) {
    ops::scalar_of(array, "histogram");
    ops::check_edges(edges);
    return {ops::count_bins(array, edges, progress), {edges.begin(), edges.end()}};
}

}  // namespace widegrid
