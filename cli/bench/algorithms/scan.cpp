#include "widegrid/scan.hpp"

#include "algorithm.hpp"

namespace bench {

std::vector<Algorithm> scan_algorithms() {
    const auto along = [](std::optional<int64_t> axis) {
        return [=](Inputs in) { return scan(in[0], {.axis = axis}); };
    };
    const auto masked = [](Inputs in) { return select(in[0], in[1]); };
    return {
        {"scan", line, {noise()}, along({})},
        {"scan-i32", line, {noise(Scalar::i32, 1000)}, along({})},
        {"scan-rows", square, {noise()}, along(1)},
        {"scan-columns", square, {noise()}, along(0)},
        {"select", line, {noise(), mask(0.5)}, masked},
        {"select-sparse", line, {noise(), mask(0.01)}, masked},
        {"select-u8", line, {noise(Scalar::u8, 256), mask(0.5)}, masked},
    };
}

}  // namespace bench
