#include "widegrid/histogram.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "layout/cast.hpp"
#include "ops/histogram/count.hpp"
#include "ops/histogram/edges.hpp"
#include "ops/operation.hpp"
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
    const Scalar type = result.type().scalar();
    std::array<std::byte, 8> cell{};
    result.read_bytes(result.box(), std::span(cell).first(size_of(type)));
    const auto value = read_as<double>(type, cell.data());
    if (!std::isfinite(value)) {
        throw InputError(fmt::format("the array holds {}, so its histogram needs a range",
                                     std::isnan(value) ? "NaN" : "an infinity"));
    }
    return type == Scalar::unorm8 ? static_cast<float>(value) : value;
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
