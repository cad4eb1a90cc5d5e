#include "widegrid/histogram.hpp"

#include <cmath>

#include "algorithm.hpp"

namespace bench {
namespace {

auto equal_bins(uint64_t bins, double high) {
    return [=](Inputs in) { return widegrid::histogram(in[0], {.bins = bins, .range = {{0, high}}}).counts; };
}

auto growing_bins(int bins) {
    std::vector<double> edges;
    for (int i = 0; i <= bins; ++i) edges.push_back(std::pow(1e-3, 1 - (static_cast<double>(i) / bins)));
    return [=](Inputs in) { return widegrid::histogram(in[0], edges).counts; };
}

}  // namespace

std::vector<Algorithm> histogram_algorithms() {
    return {
        {"histogram", line, {noise()}, equal_bins(256, 1)},
        {"histogram-one-bin", line, {noise()}, equal_bins(256, 1000)},
        {"histogram-u8", line, {noise(Scalar::u8, 256)}, equal_bins(256, 256)},
        {"histogram-f64", line, {noise(Scalar::f64)}, equal_bins(256, 1)},
        {"histogram-edges", line, {noise()}, growing_bins(256)},
        {"histogram-4k", line, {noise()}, equal_bins(4096, 1)},
        {"histogram-64k", line, {noise(Scalar::u16, 65536)}, equal_bins(65536, 65536)},
        {"histogram-64k-one-bin", line, {noise()}, equal_bins(65536, 1e6)},
        {"histogram-1m", line, {noise()}, equal_bins(1 << 20, 1)},
    };
}

}  // namespace bench
