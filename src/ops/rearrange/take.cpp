#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "layout/rounding.hpp"
#include "ops/rearrange/indices.hpp"
#include "ops/rearrange/runs.hpp"
#include "ops/rearrange/stored.hpp"
#include "ops/rearrange/table.hpp"
#include "ops/rearrange/units.hpp"
#include "rearrange_result.wgsl.hpp"
#include "rearrange_take.wgsl.hpp"
#include "runtime/array_state.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid::ops {
namespace {

constexpr int64_t most_host_bytes = int64_t{64} << 20;

// The result as three axes: those before the indexed one, the indices, and those after it.
struct Take {
    Array table;
    Array indices;
    Array result;
    Extent grid;
    int64_t length;  // Of the indexed axis.

    // The cell of the table at a position of the result, if the index there is 0.
    [[nodiscard]] int64_t origin(const Extent& at) const { return (at[0] * length * grid[2]) + at[2]; }
};

// Cuts a run of a grid into boxes, and visits each with the cells before it in the run.
template <class Visit>
void for_each_box(const Run& run, const Extent& grid, const Visit& visit) {
    for (int64_t done = 0; done < run.count;) {
        const int64_t cell = run.first + done;
        const Extent at{cell / grid[2] / grid[1], cell / grid[2] % grid[1], cell % grid[2]};
        const Extent room = grid - at;
        const Extent size = contiguous_block(
            {at[1] + at[2] == 0 ? room[0] : 1, at[2] == 0 ? room[1] : 1, room[2]}, run.count - done);
        visit(at, size, done);
        done += volume(size);
    }
}

void take_box(runtime::Context& context, const Take& take, const Extent& at, const Extent& size,
              const Block& block, int64_t offset) {
    const Block indices = read(take.indices, Run{at[1], size[1]});
    const int64_t slice = take.length * take.grid[2];
    const int64_t lanes = lanes_within(context.limits());
    for (const Table& table : Table::groups_of(take.table, {at[0] * slice, size[0] * slice}, 2)) {
        for (const Plane& plane : block.form->planes) {
            const int64_t start = (block.capacity * plane.offset) + (offset * plane.size);
            const int64_t unit = widest_unit(table.alignments(plane) | start | (take.grid[2] * plane.size) |
                                             (at[2] * plane.size) | (size[2] * plane.size));
            const auto units = [&](int64_t cells) { return cells * plane.size / unit; };
            const int64_t per_word = units_per_word(unit);
            const int64_t turns = unit == 1 || unit == 16 ? 2 : 4;
            const int64_t piece = units(take.grid[2]);
            const int64_t origin = units(take.origin(at));
            std::vector<int64_t> words{start / unit, units(volume(size)), units(size[2])};
            for (const int64_t wide : {take.length, piece, origin})
                words.insert(words.end(), {wide, wide >> 32});
            words.push_back(size[1]);
            std::vector<gpu::Window> windows{indices.window, block.window};
            Shader shader("take", wgsl::rearrange_take);
            with_indices(in_units(shader, unit, context.limits()), take.indices)
                .include(wgsl::rearrange_result)
                .constant("TURNS", turns)
                .constant("PIECES", piece > 1 ? 1 : 0)
                .constant("OUTER", size[0] > 1 ? 1 : 0);
            table.bind(shader, plane, unit, false, words, windows);
            shader.run(context, ceil_div(units(volume(size)) + per_word - 1, per_word * turns * lanes), words,
                       windows, traffic(units(volume(size)) * scattered_bytes));
        }
    }
}

void take_on_device(Operation& operation, const Take& take) {
    const int64_t index_bytes = take.indices.type().size();
    const int64_t most_indices = operation.block_cells(index_bytes, 2 * index_bytes);
    const int64_t most_cells =
        take.grid[1] <= most_indices
            ? max_page_side
            : std::min(most_indices * std::min(take.grid[2], max_page_side), max_page_side);
    for (const Run& run : runs_of(operation, std::array{take.result}, most_cells)) {
        const Block block = open(take.result, run);
        for_each_box(run, take.grid, [&](const Extent& at, const Extent& size, int64_t offset) {
            take_box(operation.context(), take, at, size, block, offset);
        });
        write(take.result, run, block);
        operation.advance(static_cast<double>(run.count));
    }
}

void take_on_host(Operation& operation, const Take& take) {
    const int64_t size = take.result.type().size();
    const int64_t index_bytes = take.indices.type().size();
    const int64_t pieces = std::min(most_pieces, operation.block_cells(index_bytes, 2 * index_bytes));
    const int64_t most_cells =
        std::min(most_host_bytes / size, pieces * std::min(take.grid[2], max_page_side));
    for (const Run& run : runs_of(operation, std::array{take.result}, round_down(most_cells, 16))) {
        std::vector<std::byte> cells(static_cast<size_t>(run.count * size));
        for_each_box(run, take.grid, [&](const Extent& at, const Extent& box, int64_t offset) {
            const std::vector<int64_t> positions =
                positions_on_host(take.indices, {at[1], box[1]}, take.length);
            std::vector<int64_t> starts;
            starts.reserve(static_cast<size_t>(box[0] * box[1]));
            for (int64_t outer = 0; outer < box[0]; ++outer) {
                const int64_t origin = take.origin(at + Extent{outer, 0, 0});
                for (const int64_t position : positions) starts.push_back(origin + (position * take.grid[2]));
            }
            read_pieces(take.table, starts, std::span(cells).subspan(offset * size, volume(box) * size));
        });
        write_from_host(take.result, run, cells);
        operation.advance(static_cast<double>(run.count));
    }
}

}  // namespace
}  // namespace widegrid::ops

namespace widegrid {

Shape taken_shape(const Shape& shape, const Shape& indices, std::optional<int64_t> axis) {
    if (!axis) return indices;
    Shape taken = shape;
    const auto place = taken.erase(taken.begin() + static_cast<ptrdiff_t>(ops::checked_axis(*axis, shape)));
    taken.insert(place, indices.begin(), indices.end());
    return taken;
}

Array take(const Array& array, const Array& indices, std::optional<int64_t> axis, const Progress& progress) {
    ops::require_integers(indices);
    const Shape shape = taken_shape(array.shape(), indices.shape(), axis);
    const Shape sides = axis ? array.shape() : Shape{array.size()};
    const size_t indexed = ops::checked_axis(axis.value_or(0), sides);
    const auto length = static_cast<int64_t>(sides[indexed]);

    ops::Operation operation("take", {array, indices}, progress);
    operation.expect(
        static_cast<double>(indices.size() + cell_count(shape) + (ops::is_table(array) ? 0 : array.size())));
    check_indices(operation, indices, length, axis ? fmt::format("axis {}", indexed) : "the array");
    const Array result = operation.allocate(shape, array.type());
    if (result.size() == 0) return operation.finish(result);
    Extent grid{1, static_cast<int64_t>(indices.size()), 1};
    for (size_t i = 0; i < sides.size(); ++i) {
        if (i != indexed) grid[i < indexed ? 0 : 2] *= static_cast<int64_t>(sides[i]);
    }
    const ops::Take job{as_table(operation, array), indices, result, grid, length};
    job.table.state().store ? take_on_host(operation, job) : take_on_device(operation, job);
    return operation.finish(result);
}

}  // namespace widegrid
