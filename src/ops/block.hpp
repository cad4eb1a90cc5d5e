// How algorithms reach arrays, whatever their storage, paging and residence.
//
// A block is some cells in one buffer binding, in row-major order with no padding. Where an array's page
// already has that form, the block is that memory. Otherwise it is scratch memory, and cells are copied.
// A run is a range of an array's cells in row-major order.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "gpu/resource.hpp"
#include "layout/form.hpp"
#include "ops/operation.hpp"

namespace widegrid::ops {

/// Larger copies would only take more memory, and overlap less with the work on them.
inline constexpr int64_t most_copied_bytes = int64_t{256} << 20;

struct Run {
    int64_t first = 0;
    int64_t count = 0;
};

/// Where a cell of a grid comes in row-major order.
constexpr int64_t flat_index(const Extent& at, const Extent& grid) {
    return (((at[0] * grid[1]) + at[1]) * grid[2]) + at[2];
}

/// Copies share the memory.
struct Block {
    /// Its size is a multiple of 16. Bytes past the last cell hold anything, and may be overwritten.
    gpu::Window window;
    /// Form::in_buffer: one plane, unless the cells are large or unaligned.
    std::shared_ptr<const Form> form;
    int64_t capacity = 0;  ///< A plane starts at the byte `capacity * plane.offset`.
    std::shared_ptr<gpu::Resource> scratch;

    using Contents = gpu::Memory::Contents;

    /// Scratch memory.
    static Block make(runtime::Context& context, const Type& type, int64_t cells,
                      Contents contents = Contents::any);
};

/// These give cells that a shader may only read.
Block read(const Array& array, const Run& run);
/// The region is one of the folded grid.
Block read(const Array& array, const Region& region);

/// These give a block with any contents, which a shader fills and write() then puts in place.
Block open(const Array& array, const Run& run);
Block open(const Array& array, const Region& region);
/// The array's own memory, with its cells, if open() would give that.
std::optional<Block> open_in_place(const Array& array, const Run& run);

/// Copies a block's cells, from its cell `offset` on, into an array, unless they are there already.
void write(const Array& array, const Run& run, const Block& block, int64_t offset = 0);
void write(const Array& array, const Region& region, const Block& block);

/// Copies cells of an array into a block of the same type, from the block's cell `offset` on.
void read_into(const Block& block, int64_t offset, const Array& array, const Run& run);

/// Copies packed cells between the host and a block, from its first cell on. download() waits for the device.
void upload(runtime::Context& context, const Block& block, std::span<const std::byte> cells);
void download(runtime::Context& context, const Block& block, std::span<std::byte> cells);

/// Cuts arrays of one size into runs, at their pages' ends where that spares copies. Each array's block of a
/// run fits a binding, and those that are copies together fit half of the operation's scratch room.
std::vector<Run> runs_of(const Operation& operation, std::span<const Array> arrays,
                         int64_t most_cells = max_page_side);

}  // namespace widegrid::ops
