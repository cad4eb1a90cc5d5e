// Times one case on one device.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bench.hpp"
#include "cases.hpp"
#include "widegrid/io.hpp"
#include "widegrid/kernel.hpp"

namespace bench {

struct Measurement {
    double seconds = 0;  ///< Of one warm call: the median over the runs.
    /// Of the first call. For a kernel: from its text to its result, with a shader that no cache can hold,
    /// unless the case is heavy.
    double cold_seconds = 0;
    std::optional<double> tuning_seconds;
    std::optional<widegrid::RunReport> report;
    widegrid::FileInfo result;     ///< Of an algorithm. Its samples are the only ones.
    std::vector<uint64_t> probes;  ///< Flat indices on lines that cross every seam and edge.
    /// Each field's cells at the probes, after one run. Empty for a field of another shape than the last.
    std::vector<std::vector<double>> samples;
};

bool uses_small_sizes(const widegrid::Device& device, const BenchOptions& options);
double cells_per_second(const Size& size, const Measurement& result);

Measurement measure(const widegrid::Device& device, const Case& item, const Size& size,
                    const BenchOptions& options);
Measurement measure_algorithm(const widegrid::Device& device, const Algorithm& algorithm,
                              const BenchOptions& options);

}  // namespace bench
