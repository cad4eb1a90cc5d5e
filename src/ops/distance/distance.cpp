#include "widegrid/distance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "ops/distance/transform.hpp"

namespace widegrid {
namespace {

using ops::distance::Problem;

constexpr uint64_t most_side = std::numeric_limits<int32_t>::max();
// These keep every distance, and every squared spacing beside the largest, in the normal range of f32.
constexpr double least_spacing = 1e-18;
constexpr double most_spacing = 1e18;
constexpr double most_spacing_ratio = 1e12;

// The first axis is best for the marks, since the lines of the last pass then lie in the result as they are.
// But an axis much longer than the others takes its place: marks suit any length, and lines stay short.
size_t mask_axis_of(const Extent& grid) {
    constexpr int64_t much = 64;
    Extent sorted = grid;
    std::ranges::sort(sorted);
    const int64_t least = sorted[2] > much * sorted[1] || sorted[2] == 1 ? sorted[2] : 2;
    return std::ranges::find_if(grid, [&](int64_t side) { return side >= least; }) - grid.begin();
}

Problem problem_of(const Array& mask, const DistanceOptions& options) {
    ops::scalar_of(mask, "a distance transform");
    check_distance(mask.shape(), options);
    Problem problem{.grid = fold(mask.shape()), .type = options.type};
    problem.mask_axis = mask_axis_of(problem.grid);
    problem.middle_axis = problem.mask_axis == 0 ? 1 : 0;
    problem.last_axis = problem.mask_axis == 2 ? 1 : 2;
    if (problem.grid[problem.last_axis] == 1) std::swap(problem.middle_axis, problem.last_axis);
    if (!options.sampling.empty()) {
        problem.spacing.fill(options.sampling.front());
        std::ranges::copy_backward(options.sampling, problem.spacing.end());
    }
    return problem;
}

}  // namespace

void check_distance(const Shape& shape, const DistanceOptions& options) {
    if (shape.empty() || shape.size() > 3) {
        throw InputError(
            fmt::format("a distance transform takes 1 to 3 axes, but the mask is {}", format_shape(shape)));
    }
    if (std::ranges::max(shape) > most_side) {
        throw InputError(fmt::format("a distance transform takes sides of up to {} cells, but the mask is {}",
                                     most_side, format_shape(shape)));
    }
    if (options.type != Scalar::f64 && options.type != Scalar::f32)
        throw InputError(fmt::format("distances are f64 or f32, not {}", to_string(options.type)));
    const std::vector<double>& sampling = options.sampling;
    if (sampling.empty()) return;
    if (sampling.size() != 1 && sampling.size() != shape.size()) {
        throw InputError(
            fmt::format("sampling has {} spacings, but the mask is {}: give one, or one for each axis",
                        sampling.size(), format_shape(shape)));
    }
    for (const double spacing : sampling) {
        if (spacing >= least_spacing && spacing <= most_spacing) continue;
        throw InputError(
            fmt::format("sampling must be from {} to {}, not {}", least_spacing, most_spacing, spacing));
    }
    if (const auto [least, most] = std::ranges::minmax(sampling); most > least * most_spacing_ratio) {
        throw InputError(
            fmt::format("sampling has the spacings {} and {}, which differ by more than a factor of {:g}",
                        least, most, most_spacing_ratio));
    }
}

Array distance_transform(const Array& mask, const DistanceOptions& options) {
    const Problem problem = problem_of(mask, options);
    ops::Operation operation("a distance transform", {mask}, options.progress);
    const Array distances = operation.allocate(mask.shape(), options.type);
    operation.expect(static_cast<double>(mask.size()));
    if (mask.size() > 0) transform(operation, problem, mask, false, distances);
    return operation.finish(distances);
}

NearestSites nearest_sites(const Array& mask, const DistanceOptions& options) {
    Problem problem = problem_of(mask, options);
    problem.indices = std::ssize(mask.shape());
    Shape shape = mask.shape();
    shape.insert(shape.begin(), shape.size());
    ops::Operation operation("a distance transform", {mask}, options.progress);
    const Array distances = operation.allocate(mask.shape(), options.type);
    const Array indices = operation.allocate(shape, Scalar::i32);
    operation.expect(static_cast<double>(mask.size()));
    if (mask.size() > 0) transform(operation, problem, mask, false, distances, indices);
    return {operation.finish(distances), indices};
}

Array signed_distance(const Array& mask, const DistanceOptions& options) {
    Problem problem = problem_of(mask, options);
    ops::Operation operation("a distance transform", {mask}, options.progress);
    const Array distances = operation.allocate(mask.shape(), options.type);
    if (mask.size() == 0) return operation.finish(distances);
    operation.expect(2 * static_cast<double>(mask.size()));
    transform(operation, problem, mask, true, distances);
    problem.negative = true;
    transform(operation, problem, mask, false, distances);
    return operation.finish(distances);
}

}  // namespace widegrid
