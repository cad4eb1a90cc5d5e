// The benchmarks' inputs, which bench/peers.py can make too.
#pragma once

#include <cstdint>

#include "widegrid/array.hpp"

namespace bench {

/// Uniform numbers below `scale`. A bool is true where a number below 1 is less than `scale`.
void fill_noise(const widegrid::Array& array, uint64_t seed, double scale);

}  // namespace bench
