#include "widegrid/reduce.hpp"

#include "algorithm.hpp"

namespace bench {

std::vector<Algorithm> reduce_algorithms() {
    using enum widegrid::Reduction;
    const auto by = [](widegrid::Reduction reduction, std::optional<int64_t> axis = {}) {
        return [=](Inputs in) { return reduce(in[0], reduction, {.axis = axis}); };
    };
    const Shapes triples{{1 << 26, 3}, {1 << 18, 3}};
    return {
        {"sum", line, {noise()}, by(sum)},
        {"sum-odd", {{10007, 9973}, {1009, 997}}, {noise()}, by(sum)},
        {"sum-u8", line, {noise(Scalar::u8, 256)}, by(sum)},
        {"sum-rows", square, {noise()}, by(sum, 1)},
        {"sum-columns", square, {noise()}, by(sum, 0)},
        {"mean-triples", triples, {noise()}, by(mean, 1)},
        {"max-of-triples", triples, {noise()}, by(max, 0)},
        {"argmax", line, {noise()}, by(argmax)},
    };
}

}  // namespace bench
