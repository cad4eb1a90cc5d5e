#include "ops/generate/flat_indices.hpp"

#include "runtime/context.hpp"

namespace widegrid::ops {

Array flat_indices(const Device& device, const Shape& shape, const Progress& progress) {
    const Array result(device, shape, Scalar::i64);
    const auto count = device.context().kernel(
        "@kernel fn count(i: out<i64>) { i = bitcast<i64>(index64()); }", "count.wgsl");
    (*count)({{"i", result}}, {.tuning = Tuning::never, .progress = progress});
    return result;
}

}  // namespace widegrid::ops
