// Copying a box of cells from one place on the device to another.
#pragma once

#include <span>

#include "gpu/resource.hpp"
#include "layout/form.hpp"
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
    Medium medium = Medium::buffer;
    int64_t start =
        0;  ///< The byte of the window at which the page begins; negative if only a part is there.
    bool partial = false;  ///< The window holds only the cells that are copied, without their rows' padding.
    bool staging = false;  ///< Shaders cannot bind it.

    /// A view of `region` with rows of `pitch` cells and no other padding. It has no window yet.
    static View compact(std::span<const Plane> planes, const Region& region, int64_t pitch);

    [[nodiscard]] uint64_t bytes() const;
    /// The byte of the window where a plane holds the cell at a position of the grid.
    [[nodiscard]] int64_t offset(const Plane& plane, const Extent& at) const;
};

/// A buffer of at least `bytes`, in one of few sizes, so that such buffers are reused.
gpu::Memory::Lease allocate_scratch(Context& context, int64_t bytes);

/// Queues a copy of `region`, which both views contain. No other cell changes.
void copy_cells(Context& context, const View& from, const View& to, const Region& region);

}  // namespace widegrid::runtime
