#include "support/drift.hpp"

#include <fmt/format.h>

#include "support/reference.hpp"

namespace widegrid::test {

Kernel drift_kernel(const Device& device) {
    return {device, fmt::format("@kernel fn drift(u: inout<u32>) {{ {} }}", drift_statement)};
}

Grid drifted(Grid grid, uint64_t steps, uint64_t first_step) {
    Codes& cells = grid.leaves[0];
    for (uint64_t step = first_step; step < first_step + steps; ++step) {
        const Codes below = neighbours(cells, grid.shape, {1, 0}, {Mode::reflect});
        const Codes left = neighbours(cells, grid.shape, {0, -1}, {Mode::reflect});
        for (size_t i = 0; i < cells.size(); ++i)
            cells[i] = (3 * below[i] + left[i] + static_cast<int64_t>(step)) & UINT32_MAX;
    }
    return grid;
}

}  // namespace widegrid::test
