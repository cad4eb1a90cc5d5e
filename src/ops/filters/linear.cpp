// The filters that are weighted sums.
#include <algorithm>
#include <cmath>

#include "filter_correlate.wgsl.hpp"
#include "filter_fold.wgsl.hpp"
#include "filter_laplace.wgsl.hpp"
#include "filter_ordered.wgsl.hpp"
#include "lang/bounds.hpp"
#include "layout/rounding.hpp"
#include "ops/filters/chain.hpp"
#include "ops/filters/weights.hpp"

namespace widegrid {
namespace {

using namespace ops::filters;

constexpr uint64_t max_order = 64;

template <class T>
Array table_of(const Device& device, const std::vector<double>& weights) {
    Array table(device, {weights.size() / 4}, Type::vector(type_of<T>().scalar(), 4), Storage::buffer);
    table.write(std::vector<T>(weights.begin(), weights.end()));
    return table;
}

// SciPy's one-axis filters multiply by zero weights, and its others skip them, with any NaN that they cover.
void add_correlation(Chain& chain, Placed window, bool skips_zeros) {
    const bool line = !skips_zeros;
    const int symmetry = line ? symmetry_of(window.values) : 0;
    const double gain =
        window.values.empty() ? static_cast<double>(volume(window.size)) : gain_of(window.values);
    const Extent size = loop_size(window);
    const int64_t pitch = round_up(size[2], 4);
    std::vector<double> weights(size[0] * size[1] * pitch);
    for (int64_t cell = 0; cell < volume(size); ++cell)
        weights[(cell / size[2] * pitch) + (cell % size[2])] =
            window.values.empty() ? 1 : window.values[cell];
    skips_zeros = skips_zeros && window.count() < volume(size);
    window.values.clear();  // They are no footprint, and must not reach the kernel's text.
    Stage stage = chain.computing(wgsl::filter_correlate, window, gain);
    stage.declarations =
        fmt::format("const SKIPS_ZEROS$ = {};",
                    skips_zeros && (seen_as(stage.from) == Scalar::f32 || stage.from == Scalar::f64));
    if (is_whole(stage.to) && stage.acc == Scalar::f64) {
        stage.wgsl = wgsl::filter_ordered;
        stage.rounds = false;
        // Converting to f64 is slow, so narrow integers are paired first.
        const bool narrow = is_whole(stage.from) && size_of(stage.from) < 4;
        stage.declarations += fmt::format("\nconst LINE$ = {};\nconst SYMMETRY$ = {};\nalias Pair$ = {};",
                                          line, symmetry, narrow ? "i32" : "f64");
    }
    if (volume(size) > lang::short_loop_reads) {
        stage.weights_type = "table<vec4<Acc$>>";
        stage.arguments.emplace_back("weights", stage.acc == Scalar::f64
                                                    ? table_of<double>(chain.device(), weights)
                                                    : table_of<float>(chain.device(), weights));
    } else {
        std::vector<std::array<double, 4>> fours(weights.size() / 4);
        for (size_t i = 0; i < weights.size(); ++i) fours[i / 4][i % 4] = weights[i];
        stage.weights_type = fmt::format("array<vec4<Acc$>, {}>", fours.size());
        stage.arguments.emplace_back("weights", fours);
    }
    chain.add(std::move(stage));
}

Placed weighted_line(const Axes& axes, size_t index, const std::vector<double>& weights) {
    Placed line = axes.line(index, weights.size());
    line.values = weights;
    return line;
}

Array correlated(const Array& input, const Placed& window, bool skips_zeros, const FilterOptions& options) {
    Chain chain(input, options);
    add_correlation(chain, window, skips_zeros);
    return chain.run();
}

Placed along(const Array& input, const std::vector<double>& weights, int64_t axis, FilterOptions options) {
    if (options.axes) throw InputError("a filter along one axis takes no list of axes");
    options.axes = {axis};
    return Axes(input, options).place({{weights.size()}, weights}, "weights");
}

Array gradient(const Array& input, int64_t axis, double middle, const FilterOptions& options) {
    const Axes axes(input, options);
    axes.refuse_origin("a gradient");
    const size_t derived = ops::checked_axis(axis, input.shape()) + 3 - input.shape().size();
    // Between the axes, SciPy keeps the whole byte of a bool.
    const bool to_bool = options.output.value_or(input.type().scalar()) == Scalar::boolean;
    FilterOptions between = options;
    if (to_bool) between.output = Scalar::u8;
    Chain chain(input, between);
    for (size_t index = 0; index < axes.size(); ++index) {
        if (axes[index] == derived) add_correlation(chain, weighted_line(axes, index, {-1, 0, 1}), false);
    }
    if (chain.latest() == 0)
        throw InputError(fmt::format("the axis {} is not among the filtered axes", axis));
    for (size_t index = 0; index < axes.size(); ++index) {
        if (axes[index] != derived) add_correlation(chain, weighted_line(axes, index, {1, middle, 1}), false);
    }
    return to_bool ? Chain(chain.run(), {.output = Scalar::boolean}).run() : chain.run();
}

}  // namespace

Array correlate(const Array& input, const Window& weights, const FilterOptions& options) {
    return correlated(input, Axes(input, options).place(weights, "weights"), true, options);
}

Array convolve(const Array& input, const Window& weights, const FilterOptions& options) {
    return correlated(input, Axes(input, options).place(weights, "weights").reflected(), true, options);
}

Array correlate1d(const Array& input, const std::vector<double>& weights, int64_t axis,
                  const FilterOptions& options) {
    return correlated(input, along(input, weights, axis, options), false, options);
}

Array convolve1d(const Array& input, const std::vector<double>& weights, int64_t axis,
                 const FilterOptions& options) {
    return correlated(input, along(input, weights, axis, options).reflected(), false, options);
}

Array gaussian_filter(const Array& input, const Gaussian& gaussian, const FilterOptions& options) {
    const Axes axes(input, options);
    axes.refuse_origin("a Gaussian filter");
    const auto sigmas = axes.each(gaussian.sigma, "sigma");
    const auto orders = axes.each(gaussian.order, "order");
    const auto radii = axes.each(gaussian.radius, "radius");
    if (!(gaussian.truncate >= 0))
        throw InputError(fmt::format("truncate must be 0 or more, not {}", gaussian.truncate));
    Chain chain(input, options);
    for (size_t index = 0; index < axes.size(); ++index) {
        const double sigma = sigmas[index];
        if (!(sigma >= 0) || std::isinf(sigma))
            throw InputError(fmt::format("sigma must be finite, and 0 or more, not {}", sigma));
        if (orders[index] > max_order)
            throw InputError(fmt::format("the order must be at most {}, not {}", max_order, orders[index]));
        if (sigma <= 1e-15) continue;
        const std::optional<uint64_t>& given = radii[index];
        const double radius =
            given ? static_cast<double>(*given) : std::floor((gaussian.truncate * sigma) + 0.5);
        if (2 * radius >= max_window)
            throw InputError(
                fmt::format("a Gaussian's radius must be below {}, not {}", max_window / 2, radius));
        const std::vector<double> weights =
            gaussian_weights(sigma, orders[index], static_cast<int64_t>(radius), gaussian.exp);
        add_correlation(chain, weighted_line(axes, index, weights), false);
    }
    return chain.run();
}

Array uniform_filter(const Array& input, const Shape& size, const FilterOptions& options) {
    const Axes axes(input, options);
    const Shape lengths = axes.each(size, "size");
    Chain chain(input, options);
    for (size_t index = 0; index < axes.size(); ++index) {
        if (lengths[index] == 1) continue;
        Stage stage = chain.computing(wgsl::filter_fold, axes.line(index, lengths[index]),
                                      static_cast<double>(lengths[index]));
        stage.divisor = volume(stage.window.size);
        chain.add_fold(std::move(stage));
    }
    return chain.run();
}

Array sobel(const Array& input, int64_t axis, const FilterOptions& options) {
    return gradient(input, axis, 2, options);
}

Array prewitt(const Array& input, int64_t axis, const FilterOptions& options) {
    return gradient(input, axis, 1, options);
}

Array laplace(const Array& input, const FilterOptions& options) {
    const Axes axes(input, options);
    axes.refuse_origin("the Laplace filter");
    Chain chain(input, options);
    if (axes.size() == 0) return chain.run();
    Stage stage = chain.computing(wgsl::filter_laplace, axes.place({{3}}, "window"),
                                  4 * static_cast<double>(axes.size()));
    stage.rounds = false;
    chain.add(std::move(stage));
    return chain.run();
}

}  // namespace widegrid
