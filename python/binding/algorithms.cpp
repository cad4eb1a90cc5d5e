// Reductions, scans, histograms, sorts, transposes and random numbers.
#include <nanobind/stl/tuple.h>

#include "binding.hpp"
#include "widegrid/generate.hpp"
#include "widegrid/histogram.hpp"
#include "widegrid/rearrange.hpp"
#include "widegrid/reduce.hpp"
#include "widegrid/scan.hpp"
#include "widegrid/sort.hpp"

namespace widegrid::python {
namespace {

using Axis = std::optional<int64_t>;
using Axes = std::vector<int64_t>;

void bind_reductions(nb::module_& module) {
    bind_enum<Reduction>(module, "Reduction");
    module.def("reduce", [](const Array& array, Reduction reduction, const Axes& axes) {
        return long_call("reducing", [&](const Progress& progress) {
            return reduce_axes(array, reduction, axes, progress);
        });
    });
    module.def("reduce", [](const Array& array, const std::string& combine, const Axes& axes) {
        return long_call("reducing", [&](const Progress& progress) {
            return reduce_axes(array, Operator{combine}, axes, progress);
        });
    });
    module.def(
        "scan",
        [](const Array& array, Axis axis, bool exclusive) {
            return long_call("summing", [&](const Progress& progress) {
                return scan(array, {axis, exclusive, progress});
            });
        },
        "array"_a, "axis"_a.none(), "exclusive"_a);
    // Gives the counts, the edges, and the bytes of the edges' float type.
    module.def(
        "histogram",
        [](const Array& array, uint64_t bins, std::optional<std::pair<double, double>> range) {
            Histogram result = long_call("counting", [&](const Progress& progress) {
                return histogram(array, HistogramOptions{bins, range, progress});
            });
            return std::tuple(result.counts, std::move(result.edges), size_of(result.edge_type));
        },
        "array"_a, "bins"_a, "range"_a.none());
    module.def("histogram_between", [](const Array& array, const std::vector<double>& edges) {
        return long_call("counting",
                         [&](const Progress& progress) { return histogram(array, edges, progress).counts; });
    });
}

void bind_sorts(nb::module_& module) {
    module.def(
        "sort",
        [](const Array& keys, Axis axis) {
            return long_call("sorting",
                             [&](const Progress& progress) { return sort(keys, {axis, progress}); });
        },
        "keys"_a, "axis"_a.none());
    module.def(
        "argsort",
        [](const Array& keys, Axis axis) {
            return long_call("sorting",
                             [&](const Progress& progress) { return argsort(keys, {axis, progress}); });
        },
        "keys"_a, "axis"_a.none());
    module.def(
        "sort_pairs",
        [](const Array& keys, const Array& values, Axis axis) {
            const SortedPairs sorted = long_call("sorting", [&](const Progress& progress) {
                return sort_pairs(keys, values, {axis, progress});
            });
            return std::pair(sorted.keys, sorted.values);
        },
        "keys"_a, "values"_a, "axis"_a.none());
}

Array draw(const Device& device, const Shape& shape, Scalar type, const Distribution& distribution,
           uint64_t seed) {
    return long_call("generating", [&](const Progress& progress) {
        return random(device, shape, type, distribution, seed, progress);
    });
}

void bind_random(nb::module_& module) {
    module.def("uniform", [](const Device& device, const Shape& shape, Scalar type, double low, double high,
                             uint64_t seed) { return draw(device, shape, type, Uniform{low, high}, seed); });
    module.def("normal",
               [](const Device& device, const Shape& shape, Scalar type, double mean, double deviation,
                  uint64_t seed) { return draw(device, shape, type, Normal{mean, deviation}, seed); });
    module.def(
        "integers",
        [](const Device& device, const Shape& shape, Scalar type, const Value& low,
           const std::optional<Value>& high,
           uint64_t seed) { return draw(device, shape, type, Integers{low, high}, seed); },
        "device"_a, "shape"_a, "type"_a, "low"_a, "high"_a.none(), "seed"_a);
}

}  // namespace

void bind_algorithms(nb::module_& module) {
    bind_reductions(module);
    bind_sorts(module);
    bind_random(module);
    module.def("transpose", [](const Array& array, const Axes& axes) {
        return long_call("copying",
                         [&](const Progress& progress) { return transpose(array, axes, progress); });
    });
    module.def("broadcast", [](const Array& array, const Shape& shape) {
        return long_call("copying",
                         [&](const Progress& progress) { return broadcast(array, shape, progress); });
    });
}

}  // namespace widegrid::python
