#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "layout/rounding.hpp"
#include "ops/rearrange/indices.hpp"
#include "ops/rearrange/runs.hpp"
#include "ops/rearrange/source.hpp"
#include "ops/rearrange/stored.hpp"
#include "ops/rearrange/table.hpp"
#include "ops/rearrange/units.hpp"
#include "rearrange_claim.wgsl.hpp"
#include "rearrange_scatter.wgsl.hpp"
#include "runtime/array_state.hpp"
#include "widegrid/error.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid::ops {
namespace {

// Few enough that the hash table stays in a large GPU's cache.
constexpr int64_t most_batch = int64_t{1} << 21;
constexpr int64_t most_batch_bytes = int64_t{64} << 20;
constexpr int64_t turns = 2;

// Batches are written one after another, so only the duplicates within each need finding.
struct Batch {
    Run indices;
    Run values;
    int64_t first_value = 0;  // Counted in `values`, which start over after their last.
};

std::vector<Batch> batches_of(const Operation& operation, const Array& indices, const Array& values) {
    const int64_t size = values.type().size();
    // The slots take up to 16 bytes an index, and the marks one.
    const int64_t most = std::min(
        {most_batch, most_batch_bytes / size, operation.block_cells(std::max<int64_t>(size, 17), size + 32)});
    const auto period = static_cast<int64_t>(values.size());
    std::vector<Batch> batches;
    for (Run run : runs_of(operation, std::array{indices}, most)) {
        while (period > most && run.count > 0) {
            const Run part{run.first % period, std::min(run.count, period - (run.first % period))};
            batches.push_back({{run.first, part.count}, part});
            run = {run.first + part.count, run.count - part.count};
        }
        if (run.count > 0) batches.push_back({run, {0, period}, run.first % period});
    }
    return batches;
}

Block find_losers(runtime::Context& context, const Array& indices, const Block& block, int64_t count,
                  int64_t length) {
    const auto slots = static_cast<int64_t>(std::bit_ceil(std::max<uint64_t>(2 * count, 32)));
    Block claims = Block::make(context, Scalar::u32, slots + (slots / 32), Block::Contents::zeros);
    const int64_t lanes = lanes_within(context.limits());
    Shader shader("scatter", wgsl::rearrange_claim);
    with_indices(shader, indices)
        .constant("LANES", lanes)
        .run(context, ceil_div(count, lanes), {count, length, length >> 32, slots},
             {block.window, claims.window}, traffic(count * scattered_bytes));
    return claims;
}

void scatter_on_device(runtime::Context& context, const Array& target, const Array& indices,
                       const Array& values, const Batch& batch) {
    const auto length = static_cast<int64_t>(target.size());
    const int64_t count = batch.indices.count;
    const Block positions = read(indices, batch.indices);
    const Block cells = read(values, batch.values);
    const Block losers = find_losers(context, indices, positions, count, length);
    for (const Table& table : Table::groups_of(target, {0, length}, 3)) {
        for (const Plane& plane : cells.form->planes) {
            const int64_t start = cells.capacity * plane.offset;
            const int64_t unit = widest_unit(table.alignments(plane) | start | plane.size);
            const int64_t piece = plane.size / unit;
            std::vector<int64_t> words{
                count, length, length >> 32, piece, start / unit, batch.first_value, batch.values.count};
            std::vector<gpu::Window> windows{positions.window, cells.window, losers.window};
            Shader shader("scatter", wgsl::rearrange_scatter);
            with_indices(in_units(shader, unit, context.limits()), indices)
                .constant("TURNS", turns)
                .constant("PIECES", piece > 1 ? 1 : 0);
            table.bind(shader, plane, unit, true, words, windows);
            shader.run(context, ceil_div(count * piece, turns * lanes_within(context.limits())), words,
                       windows, traffic(count * scattered_bytes));
        }
    }
}

void scatter_on_host(const Array& target, const Array& indices, const Array& values, const Batch& batch) {
    const size_t size = values.type().size();
    const std::vector<std::byte> period = read_on_host(values, batch.values);
    std::vector<std::byte> cells(static_cast<size_t>(batch.indices.count) * size);
    for (size_t done = 0, from = batch.first_value * size; done < cells.size(); from = 0) {
        const size_t part = std::min(period.size() - from, cells.size() - done);
        std::copy_n(&period[from], part, &cells[done]);
        done += part;
    }
    write_pieces(target, positions_on_host(indices, batch.indices, static_cast<int64_t>(target.size())),
                 cells);
}

}  // namespace
}  // namespace widegrid::ops

namespace widegrid {

void scatter(const Array& target, const Array& indices, const Array& values, const Progress& progress) {
    ops::require_integers(indices);
    ops::require_same_type(target, values);
    if (values.size() == 0 && indices.size() > 0)
        throw InputError(fmt::format("there are no values for the {} indices", indices.size()));
    ops::Operation operation("scatter", {target, indices, values}, progress);
    if (indices.size() == 0) return;
    operation.expect(2 * static_cast<double>(indices.size() + (ops::is_table(target) ? 0 : target.size())));
    check_indices(operation, indices, static_cast<int64_t>(target.size()), "the target");

    const Array own_indices = ops::apart_from(target, indices);
    const Array own_values = ops::apart_from(target, values);
    const Array table = as_table(operation, target);
    for (const ops::Batch& batch : ops::batches_of(operation, own_indices, own_values)) {
        table.state().store ? scatter_on_host(table, own_indices, own_values, batch)
                            : scatter_on_device(operation.context(), table, own_indices, own_values, batch);
        operation.advance(static_cast<double>(batch.indices.count));
    }
    if (table != target) copy_in_order(operation, table, target);
    operation.finish(target);
}

}  // namespace widegrid
