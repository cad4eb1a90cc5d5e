#include "view/crew.hpp"

#include <algorithm>
#include <bit>

#include "layout/rounding.hpp"
#include "view_crew.wgsl.hpp"

namespace widegrid::view {

Crew::Crew(int64_t rows, int64_t columns, int64_t lanes) {
    // A lane should have enough cells to pay for merging, and not so many that it works long alone.
    constexpr int64_t few_cells = 16;
    constexpr int64_t many_cells = 128;
    while (across < std::min(columns, lanes) && rows * ceil_div(columns, 2 * across) >= few_cells)
        across *= 2;
    while (size() < lanes && ceil_div(rows, down) > many_cells) down *= 2;
    tall = ceil_div(rows, down) >= ceil_div(columns, across);
}

Words Crew::words() const {
    return {std::countr_zero(static_cast<uint64_t>(across)), std::countr_zero(static_cast<uint64_t>(size())),
            tall ? 0 : across, tall ? down : 0};
}

void add_crews(ops::Shader& shader, int64_t lanes) {
    shader.include(wgsl::view_crew).constant("LANES", lanes).workgroup_bytes(16 * lanes);
}

}  // namespace widegrid::view
