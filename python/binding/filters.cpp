// The filters and the distance transform, for widegrid.ndimage.
#include "widegrid/filters.hpp"

#include <nanobind/stl/function.h>

#include "binding.hpp"
#include "widegrid/distance.hpp"

namespace widegrid::python {
namespace {

using Integers = std::vector<int64_t>;

// Binds filter(input, own arguments..., options), where the options get the call's progress.
template <class Options, class... Own, class Filter>
void def_filter(nb::module_& module, const char* name, Filter filter) {
    module.def(name, [name, filter](const Array& input, const Own&... own, Options options) {
        return long_call(name, [&](const Progress& progress) {
            options.progress = progress;
            return filter(input, own..., options);
        });
    });
}

void bind_arguments(nb::module_& module) {
    nb::class_<Window>(module, "FilterWindow").def(nb::init<Shape, std::vector<double>>());
    nb::class_<Gaussian>(module, "Gaussian")
        .def(nb::init<std::vector<double>, std::vector<uint64_t>, double,
                      std::vector<std::optional<uint64_t>>, std::function<double(double)>>(),
             "sigma"_a, "order"_a, "truncate"_a, "radius"_a, "exp"_a);
    nb::class_<FilterOptions>(module, "FilterOptions")
        .def("__init__", [](FilterOptions* self, const std::vector<std::string>& names, double cval,
                            const Integers& origin, const Integers& axes, Scalar output) {
            std::vector<Mode> modes;
            modes.reserve(names.size());
            for (const std::string& name : names) {
                const std::optional<Mode> mode = find_mode(name);
                if (!mode) throw InputError("there is no mode " + name);
                modes.push_back(*mode);
            }
            new (self)
                FilterOptions{.mode = modes, .cval = cval, .origin = origin, .axes = axes, .output = output};
        });
    nb::class_<MorphologyOptions>(module, "MorphologyOptions")
        .def(nb::init<Window, int64_t, std::optional<Array>, bool, Integers, Integers, Scalar>(),
             "structure"_a, "iterations"_a, "mask"_a.none(), "border_value"_a, "origin"_a, "axes"_a,
             "output"_a);
    nb::class_<DistanceOptions>(module, "DistanceOptions").def(nb::init<std::vector<double>>());
}

// Takes the one axis from the options, as the other filters do.
template <auto Filter>
Array along_one_axis(const Array& input, const Window& weights, FilterOptions options) {
    const int64_t axis = options.axes.value_or(Integers{}).at(0);
    options.axes.reset();
    return Filter(input, weights.values, axis, options);
}

std::pair<Array, Array> distances_and_sites(const Array& mask, const DistanceOptions& options) {
    auto [distances, indices] = nearest_sites(mask, options);
    return {distances, indices};
}

}  // namespace

void bind_filters(nb::module_& module) {
    bind_arguments(module);
    def_filter<FilterOptions, Window>(module, "correlate", correlate);
    def_filter<FilterOptions, Window>(module, "convolve", convolve);
    def_filter<FilterOptions, Window>(module, "correlate1d", along_one_axis<correlate1d>);
    def_filter<FilterOptions, Window>(module, "convolve1d", along_one_axis<convolve1d>);
    def_filter<FilterOptions, Gaussian>(module, "gaussian_filter", gaussian_filter);
    def_filter<FilterOptions, Shape>(module, "uniform_filter", uniform_filter);
    def_filter<FilterOptions, int64_t>(module, "sobel", sobel);
    def_filter<FilterOptions, int64_t>(module, "prewitt", prewitt);
    def_filter<FilterOptions>(module, "laplace", laplace);
    def_filter<FilterOptions, Window>(module, "minimum_filter", minimum_filter);
    def_filter<FilterOptions, Window>(module, "maximum_filter", maximum_filter);
    def_filter<FilterOptions, int64_t, Window>(module, "rank_filter", rank_filter);
    def_filter<MorphologyOptions>(module, "binary_erosion", binary_erosion);
    def_filter<MorphologyOptions>(module, "binary_dilation", binary_dilation);
    def_filter<DistanceOptions>(module, "distance_transform", distance_transform);
    def_filter<DistanceOptions>(module, "nearest_sites", distances_and_sites);
}

}  // namespace widegrid::python
