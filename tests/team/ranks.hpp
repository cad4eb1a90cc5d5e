// Teams whose ranks are threads, so that many cases run without starting processes.
#pragma once

#include <cstdint>
#include <functional>

#include "widegrid/device.hpp"

namespace widegrid::test {

/// Runs `work` on every rank, and adds a test failure for what it throws. Teams are kept for the next test.
void on_ranks(uint32_t count, const DeviceOptions& options,
              const std::function<void(const Device&, uint32_t rank)>& work);

}  // namespace widegrid::test
