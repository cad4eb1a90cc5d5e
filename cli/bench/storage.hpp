// `widegrid bench storage`: the same work in each way to hold an array.
#pragma once

#include <nlohmann/json.hpp>

#include "bench.hpp"

namespace bench {

/// Measures, and records what Storage::automatic then follows. Returns the results as JSON, and prints them
/// as a table unless JSON is wanted.
nlohmann::ordered_json compare_storages(const widegrid::Device& device,
                                        const widegrid::DeviceOptions& device_options,
                                        const BenchOptions& options);

}  // namespace bench
