// Copying a box of cells from one place on the device to another.
#pragma once

#include <span>

#include "gpu/buffer.hpp"
#include "layout/planes.hpp"
#include "layout/region.hpp"
#include "runtime/context.hpp"

namespace widegrid::runtime {

/// A region of a grid, laid out as a page is.
struct View {
    gpu::Window window;
    std::span<const Plane> planes;
    Region region;
    Extent room{};  ///< Slices, rows and pitch.
    int64_t capacity = 0;
    bool staging = false;  ///< Shaders cannot bind it.

    /// A view of `region` with rows of `pitch` cells and no other padding. It has no window yet.
    static View compact(std::span<const Plane> planes, const Region& region, int64_t pitch);

    [[nodiscard]] uint64_t bytes() const;
    /// The byte of the window where a plane holds the cell at a position of the grid.
    [[nodiscard]] int64_t offset(const Plane& plane, const Extent& at) const;
};

/// Queues a copy of `region`, which both views contain. No other cell changes.
void copy_cells(Context& context, const View& from, const View& to, const Region& region);

}  // namespace widegrid::runtime
