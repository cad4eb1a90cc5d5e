#include <numeric>

#include "algorithm.hpp"
#include "widegrid/filters.hpp"

namespace bench {
namespace {

using namespace widegrid;

auto gaussian(double sigma) {
    return [=](Inputs in) { return gaussian_filter(in[0], {.sigma = {sigma}}); };
}

auto uniform(uint64_t size) {
    return [=](Inputs in) { return uniform_filter(in[0], {size}); };
}

auto median(uint64_t size) {
    return [=](Inputs in) { return median_filter(in[0], {{size}}); };
}

auto maximum(uint64_t size) {
    return [=](Inputs in) { return maximum_filter(in[0], {{size}}); };
}

auto ramp(uint64_t size) {
    Window weights{{size, size}, std::vector<double>(size * size)};
    std::iota(weights.values.begin(), weights.values.end(), 1.0);
    return [=](Inputs in) { return correlate(in[0], weights); };
}

}  // namespace

std::vector<Algorithm> filter_algorithms() {
    const Shapes prime{{10007, 9973}, {1009, 997}};
    const Shapes lesser{{4096, 4096}, {256, 256}};
    const Input bytes = noise(Scalar::u8, 256);
    return {
        {"gaussian", square, {noise()}, gaussian(4)},
        {"gaussian-1", square, {noise()}, gaussian(1)},
        {"gaussian-16", square, {noise()}, gaussian(16)},
        {"gaussian-100", lesser, {noise()}, gaussian(100)},
        {"gaussian-u8", square, {bytes}, gaussian(4)},
        {"gaussian-3d", cube, {noise()}, gaussian(4)},
        {"gaussian-prime", prime, {noise()}, gaussian(4)},
        {"uniform-501", square, {noise()}, uniform(501)},
        {"correlate-7", square, {noise()}, ramp(7)},
        {"correlate-41", lesser, {noise()}, ramp(41)},
        {"sobel", square, {noise()}, [](Inputs in) { return sobel(in[0]); }},
        {"median", square, {noise()}, median(3)},
        {"median-5", square, {noise()}, median(5)},
        {"median-15", lesser, {noise()}, median(15)},
        {"median-31", lesser, {noise()}, median(31)},
        {"median-u8", square, {bytes}, median(3)},
        {"median-3d", cube, {noise()}, median(3)},
        {"maximum", square, {noise()}, maximum(5)},
        {"maximum-501", square, {noise()}, maximum(501)},
        {"maximum-u8", square, {bytes}, maximum(5)},
        {"maximum-3d", cube, {noise()}, maximum(5)},
        {"erosion", square, {mask(0.99)}, [](Inputs in) { return binary_erosion(in[0], {.iterations = 8}); }},
    };
}

}  // namespace bench
