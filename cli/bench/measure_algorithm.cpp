#include <algorithm>

#include "layout/cast.hpp"
#include "measure.hpp"
#include "noise.hpp"
#include "timing.hpp"

namespace bench {
namespace {

using namespace widegrid;

std::vector<Array> make_inputs(const Device& device, const Algorithm& algorithm, bool small) {
    const auto shape_of = [small](const Shapes& shapes) { return small ? shapes.small : shapes.full; };
    const auto cells = static_cast<double>(cell_count(shape_of(algorithm.shapes)));
    std::vector<Array> arrays;
    for (const Input& input : algorithm.inputs) {
        arrays.emplace_back(device, shape_of(input.shapes.value_or(algorithm.shapes)), input.type);
        fill_noise(arrays.back(), arrays.size(), input.scale == 0 ? cells : input.scale);
    }
    return arrays;
}

/// Short stretches of rows, spread evenly from the first cell to the last.
void take_samples(const Array& array, Measurement& result) {
    constexpr uint64_t longest = 32;
    const Shape& shape = array.shape();
    const uint64_t stretches = std::min<uint64_t>(array.size(), 128);
    std::vector<double>& samples = result.samples.emplace_back();
    for (uint64_t i = 0; i < stretches; ++i) {
        const uint64_t first = i * (array.size() - 1) / std::max<uint64_t>(stretches - 1, 1);
        Box box{.start = shape, .shape = Shape(shape.size(), 1)};
        for (uint64_t axis = shape.size(), rest = first; axis-- > 0; rest /= shape[axis])
            box.start[axis] = rest % shape[axis];
        if (!shape.empty()) box.shape.back() = std::min(longest, shape.back() - box.start.back());

        const uint64_t count = cell_count(box.shape);
        std::vector<std::byte> cells(count * array.type().size());
        array.read_bytes(box, cells);
        for (uint64_t k = 0; k < count; ++k) {
            double sample = 0;
            cast_scalars({array.type().scalar(), &cells[k * array.type().size()], 0},
                         {Scalar::f64, reinterpret_cast<std::byte*>(&sample), 0}, 1);
            samples.push_back(sample);
            result.probes.push_back(first + k);
        }
    }
}

}  // namespace

Measurement measure_algorithm(const Device& device, const Algorithm& algorithm, const BenchOptions& options) {
    const std::vector<Array> inputs = make_inputs(device, algorithm, uses_small_sizes(device, options));
    const Task call = [&] { algorithm.run(inputs); };
    Measurement result{.cold_seconds = seconds_of(device, call)};
    // Enough calls to hide the wait that ends a run, and few where one call does.
    constexpr double run_seconds = 0.02;
    const auto calls = static_cast<uint64_t>(std::clamp(run_seconds / seconds_of(device, call), 1.0, 100.0));
    result.seconds = warm_seconds(device, options.repeats, calls, call);
    const Array array = algorithm.run(inputs);
    result.result = {array.shape(), array.type()};
    take_samples(array, result);
    return result;
}

}  // namespace bench
