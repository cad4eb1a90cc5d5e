// One fixed stencil on planes of u32, for tests of what surrounds a call. Any wrong cell or step shows.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/grid.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::test {

inline constexpr std::string_view drift_statement = "u = 3u * u[1, 0] + u[0, -1] + iteration();";

/// The statement alone, on the array `u`.
Kernel drift_kernel(const Device& device);
Grid drifted(Grid grid, uint64_t steps, uint64_t first_step = 0);

}  // namespace widegrid::test
