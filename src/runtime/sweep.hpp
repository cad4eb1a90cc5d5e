// One pass over one page: its frames and dispatches.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "layout/paging.hpp"
#include "runtime/context.hpp"
#include "runtime/pacer.hpp"
#include "runtime/passes.hpp"
#include "runtime/strips.hpp"

namespace widegrid::runtime {

/// What is the same for every page.
struct Sweep {
    const PassState& state;
    const Shape& shape;
    const Paging& paging;
    std::span<const uint32_t> words;
    uint64_t iteration = 0;
    uint32_t steps = 1;
    Strips strips;
    bool stores = true;
    Pacer* pacer = nullptr;  ///< Set if the cost of a cell is unknown.
    /// Told the cells of the page that each dispatch does, as a fraction.
    const std::function<void(double)>& advance;
};

void sweep_page(Context& context, const Sweep& sweep, int64_t page, std::span<const gpu::Window> windows);

}  // namespace widegrid::runtime
