// Filters with the meanings of scipy.ndimage, for arrays of single numbers with 1 to 3 axes.
//
// Each gives a new array, leaves its input as it is, and throws InputError before any work.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "widegrid/array.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid {

/// Weights, or a footprint, which covers the cells that are not zero.
struct Window {
    /// A length for each filtered axis. Without values, one length serves all axes.
    Shape shape;
    std::vector<double> values;  ///< In row-major order. None: all ones.
};

/// Here and in Gaussian, a list has one item for all the filtered axes, or one for each.
struct FilterOptions {
    std::vector<Mode> mode{Mode::reflect};
    double cval = 0;  ///< What lies outside, where the mode is `constant`.
    /// Shifts the window toward lower indices. Gaussian, Sobel, Prewitt and Laplace filters take only 0.
    std::vector<int64_t> origin{0};
    std::optional<std::vector<int64_t>> axes;  ///< Those to filter. Unset: all.
    /// Unset: the input's type. Integers are truncated toward zero, and wrap.
    std::optional<Scalar> output;
    Progress progress;
};

struct Gaussian {
    std::vector<double> sigma;                                  ///< An axis with 0 is left alone.
    std::vector<uint64_t> order{0};                             ///< Of the derivative.
    double truncate = 4;                                        ///< The radius, in sigmas.
    std::vector<std::optional<uint64_t>> radius{std::nullopt};  ///< In cells. Overrides `truncate`.
    /// Replaces std::exp. The weights' last bits can decide an integer result, and NumPy's exp may differ in
    /// them.
    std::function<double(double)> exp;
};

// These compute in f32, or in f64 for an input of i32, u32 or 64 bits and for an output of 64 bits. A device
// without float64 refuses those. A filter that works axis by axis casts to the output type after each.
// An integer output is rounded as SciPy's is, in f64 where f32 is not exact and the device has it.

Array correlate(const Array& input, const Window& weights, const FilterOptions& options = {});
Array convolve(const Array& input, const Window& weights, const FilterOptions& options = {});
/// These two take their axis as an argument, not as an option.
Array correlate1d(const Array& input, const std::vector<double>& weights, int64_t axis = -1,
                  const FilterOptions& options = {});
Array convolve1d(const Array& input, const std::vector<double>& weights, int64_t axis = -1,
                 const FilterOptions& options = {});
Array gaussian_filter(const Array& input, const Gaussian& gaussian, const FilterOptions& options = {});
Array uniform_filter(const Array& input, const Shape& size, const FilterOptions& options = {});
/// The derivative along `axis`, smoothed along the other filtered axes.
Array sobel(const Array& input, int64_t axis = -1, const FilterOptions& options = {});
Array prewitt(const Array& input, int64_t axis = -1, const FilterOptions& options = {});
Array laplace(const Array& input, const FilterOptions& options = {});

// These are exact, for every type on every device. A window that holds a NaN gives an unspecified result.

Array minimum_filter(const Array& input, const Window& footprint, const FilterOptions& options = {});
Array maximum_filter(const Array& input, const Window& footprint, const FilterOptions& options = {});
/// Of an even number of cells, the upper of the middle two.
Array median_filter(const Array& input, const Window& footprint, const FilterOptions& options = {});
/// Rank 0 is the minimum, and -1 the maximum.
Array rank_filter(const Array& input, int64_t rank, const Window& footprint,
                  const FilterOptions& options = {});

/// A cell of the input or the mask is true unless it is zero.
struct MorphologyOptions {
    std::optional<Window> structure;  ///< Unset: a cell and those that share a face with it.
    int64_t iterations = 1;           ///< Below 1: until nothing changes, which waits for the device.
    std::optional<Array> mask;        ///< Only its true cells may change.
    bool border_value = false;
    std::vector<int64_t> origin{0};
    std::optional<std::vector<int64_t>> axes;
    Scalar output = Scalar::boolean;
    Progress progress;
};

Array binary_erosion(const Array& input, const MorphologyOptions& options = {});
Array binary_dilation(const Array& input, const MorphologyOptions& options = {});

}  // namespace widegrid
