// `widegrid bench`: the speed of typical work, through the public API.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "widegrid/device.hpp"
#include "widegrid/schedule.hpp"

struct BenchOptions {
    /// Groups or single cases; empty for the light ones. See bench_groups().
    std::vector<std::string> groups;
    bool json = false;     ///< Print one JSON object, which also holds samples of each result.
    bool quiet = false;    ///< No word on stderr about what is being measured.
    bool small = false;    ///< The sizes that a CPU device gets, on any device.
    bool tune = false;     ///< Try every schedule first, rather than trust the cost model.
    uint32_t repeats = 5;  ///< Warm runs, of which the median is reported.
    std::optional<widegrid::Schedule> schedule;  ///< Forced on every kernel.
};

/// The names of the groups, for --help.
std::vector<std::string> bench_groups();

/// Prints the results on stdout. A case that fails is reported, and the others still run.
/// Returns the exit status: 1 if any failed. Throws InputError for an unknown group.
int run_bench(const widegrid::DeviceOptions& device, const BenchOptions& options);
