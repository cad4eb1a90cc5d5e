// An array whose cells shaders reach by their row-major position, several pages at a time.
#pragma once

#include <vector>

#include "ops/block.hpp"
#include "ops/shader.hpp"
#include "runtime/copy.hpp"

namespace widegrid::ops {

/// Whether it is off the device, or each of its pages is a plain run.
bool is_table(const Array& array);
/// The array, or a copy that is a table. Advances the operation by the cells that it copies.
Array as_table(Operation& operation, const Array& array);

/// What reaching one unit at a random position costs in traffic.
inline constexpr int64_t scattered_bytes = 64;

struct TablePage {
    Run run;
    Extent corner;
    runtime::View view;
};

/// The pages that one dispatch binds.
class Table {
public:
    /// Groups the pages of a table on the device that hold a part of `wanted`, for a shader with `others`
    /// more bindings.
    static std::vector<Table> groups_of(const Array& array, const Run& wanted, int64_t others);

    /// The bytes that a unit must divide, as a bitwise or.
    [[nodiscard]] int64_t alignments(const Plane& plane) const;

    /// Adds rearrange_table.wgsl, with load_item() or store_item(), and the pages as the last windows. The
    /// Table's words follow the job's others, from a multiple of 16 bytes.
    void bind(Shader& shader, const Plane& plane, int64_t unit, bool writes, std::vector<int64_t>& words,
              std::vector<gpu::Window>& windows) const;

private:
    std::vector<TablePage> pages_;
    int64_t row_ = 0;
    int64_t padding_ = 0;
};

}  // namespace widegrid::ops
