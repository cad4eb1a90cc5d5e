// One pass over one page: its frames and dispatches.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "layout/paging.hpp"
#include "runtime/context.hpp"
#include "runtime/excerpt.hpp"
#include "runtime/pacer.hpp"
#include "runtime/passes.hpp"
#include "runtime/strips.hpp"

namespace widegrid::runtime {

/// Where invocations keep their logs. See read_log.hpp.
struct LogPlace {
    int64_t first_group = 0;  ///< The page's group of cells whose log comes first.
    int64_t start = 0;
    int64_t entries = 0;
};

struct Sweep {
    const PassState& state;
    const Shape& shape;  ///< Of the whole arrays.
    const Excerpt& excerpt;
    const Paging& paging;  ///< Of the excerpt.
    Region region;         ///< What to compute, in the excerpt. It starts where a group does.
    std::span<const uint32_t> words;
    uint64_t iteration = 0;
    uint32_t steps = 1;
    Strips strips;
    bool stores = true;
    LogPlace log{};
    Pacer* pacer = nullptr;  ///< Set if the cost of a cell is unknown.
    /// Told how many cells each dispatch has stored.
    const std::function<void(double)>& advance;
};

void sweep_page(Context& context, const Sweep& sweep, int64_t page, std::span<const gpu::Window> windows);

}  // namespace widegrid::runtime
