#include "widegrid/scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "layout/rounding.hpp"
#include "ops/reduce/fold.hpp"
#include "scan_columns.wgsl.hpp"
#include "scan_look_back.wgsl.hpp"
#include "scan_rows.wgsl.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid {
namespace ops {
namespace {

// The tiles that one round of looking back asks.
constexpr int64_t window = 64;
// A tile publishes in a cache line of its own. Where tiles share one, an H100 scans a seventh slower.
constexpr int64_t published_words = 32;

// Along the last axis, or along all cells if `row` is their number.
void scan_rows(Operation& operation, const Monoid& sum, const Array& array, const Array& result,
               int64_t row) {
    runtime::Context& context = operation.context();
    const int64_t in_bytes = array.type().size();
    const int64_t out_bytes = result.type().size();
    const int64_t part_bytes = in_bytes < 4 ? 4 : out_bytes;
    const bool on_cpu = context.device.adapter().kind == AdapterKind::cpu;
    const bool rows = row < static_cast<int64_t>(array.size());
    const int64_t lanes = lanes_within(context.limits());

    const auto workgroup_bytes = [&](int64_t items) {
        return (((lanes * (items + 1)) + (lanes / 16)) * part_bytes) + (8 * window) + 96;
    };
    // Odd, so that lanes which take adjacent items meet in no bank of workgroup memory.
    int64_t items = rows || on_cpu ? 5 : part_bytes == 8 ? 9 : 17;
    while (items > 1 &&
           std::cmp_greater(workgroup_bytes(items), context.limits().max_compute_workgroup_storage_size))
        items -= 2;
    const int64_t item_cells = in_bytes == 8 ? 2 : std::max<int64_t>(16 / out_bytes, 4);
    const int64_t words = item_cells * in_bytes / 4;
    Shader shader = sum.shader;
    shader.include(wgsl::scan_rows)
        .include(wgsl::scan_look_back)
        .declare(words == 1 ? "alias Words = u32;" : fmt::format("alias Words = vec{}<u32>;", words))
        .constant("WORDS", words)
        .constant("STORES", item_cells * out_bytes / 16)
        .constant("LANES", lanes)
        .constant("TEAMS", lanes / 16)
        .constant("ITEM", item_cells)
        .constant("ITEMS", items)
        .constant("WINDOW", window)
        .constant("EIGHTHS", window / 8)
        .constant("SPACING", published_words)
        .constant("ROWS", rows ? 1 : 0)
        .workgroup_bytes(workgroup_bytes(items));
    const int64_t tile = lanes * items * item_cells;
    const int64_t most_tiles = operation.block_cells(4 * published_words, 16 * published_words);
    const Block carries = Block::make(context, Scalar::u64, 2);
    int64_t carry = 0;
    for (const Run& run : runs_of(operation, std::array{array, result}, most_tiles * tile)) {
        const int64_t tiles = ceil_div(run.count, tile);
        const Block published =
            Block::make(context, Scalar::u32, tiles * published_words, Block::Contents::zeros);
        const Block input = read(array, run);
        const Block output = open(result, run);
        // Rows longer than any run are shortened, so that columns fit 32 bits.
        const int64_t length = std::min(row, 4 * max_page_side);
        const int64_t column = run.first % row;
        const int64_t skew = column == 0 ? 0 : std::max<int64_t>(length - (row - column), 1);
        shader.run(context, tiles, {run.count, length, skew, carry},
                   {input.window, output.window, published.window, carries.window},
                   traffic(run.count * (in_bytes + out_bytes)));
        write(result, run, output);
        carry = 1 - carry;
        operation.advance(static_cast<double>(run.count));
    }
}

// Writes the running sums of a box to `output`, and adds its lines to their sums in `carried`.
void scan_box(const Operation& operation, const Monoid& sum, const Strided& box, size_t axis,
              const Block& carried, const Block& output, bool finish) {
    const Cut cut = choose_cut(operation, box, axis, true);
    Extent invocations = box.size;
    invocations[axis] = cut.tiles;
    Block sums = carried;
    if (cut.tiles > 1) {
        const Block totals = Block::make(operation.context(), acc_type(), volume(invocations));
        sums = Block::make(operation.context(), acc_type(), volume(invocations));
        run(operation, sum, {box, axis, cut, totals});
        scan_box(operation, sum, Strided::dense(totals, invocations), axis, carried, sums, false);
    }
    Extent along{};
    Extent strides = box.strides;
    Extent out_strides = Strided::dense({}, box.size).strides;
    const int64_t out_step = out_strides[axis];
    along[axis] = 1;
    strides[axis] *= cut.turns;
    out_strides[axis] *= cut.turns;
    std::vector<int64_t> words{box.start, box.size[axis], cut.turns};
    for (const auto& [vector, last] : {std::pair{invocations, box.strides[axis]},
                                       {along, out_step},
                                       {strides, cut.tiles == 1 ? 1 : 0},
                                       {out_strides, 0}})
        words.insert(words.end(), {vector[0], vector[1], vector[2], last});
    shader_for(operation, sum, wgsl::scan_columns, box, finish)
        .run(operation.context(), ceil_div(volume(invocations), lanes_within(operation.context().limits())),
             words, {box.block.window, sums.window, output.window},
             traffic(volume(box.size) * (box.block.form->type.size() + output.form->type.size())));
}

void scan_columns(Operation& operation, const Monoid& sum, const Array& array, const Array& result,
                  size_t axis) {
    const int64_t size = result.type().size();
    const Extent tile = tile_of(operation, array, operation.block_cells(size, 4 * size));
    for_each_bundle(
        fold(array.shape()), tile, axis, most_partials(operation) / 2, [&](std::span<const Region> boxes) {
            const Extent first = boxes.front().size();
            const Block carried = Block::make(operation.context(), acc_type(), volume(first) / first[axis],
                                              Block::Contents::zeros);
            for (const Region& box : boxes) {
                const Block output = open(result, box);
                scan_box(operation, sum, read_strided(array, box), axis, carried, output, true);
                write(result, box, output);
                operation.advance(static_cast<double>(volume(box.size())));
            }
        });
}

}  // namespace
}  // namespace ops

Array scan(const Array& array, const ScanOptions& options) {
    ops::Monoid sum =
        ops::monoid_of(Reduction::sum, ops::scalar_of(array, "scan"), array.device().features());
    sum.shader.constant("EXCLUSIVE", options.exclusive ? 1 : 0);
    const Shape shape = options.axis ? array.shape() : Shape{array.size()};
    const size_t axis = ops::checked_axis(options.axis.value_or(0), shape);
    ops::Operation operation("scan", {array}, options.progress);
    operation.expect(static_cast<double>(array.size()));
    if (array.size() == 0 ||
        cell_count({shape.begin() + static_cast<ptrdiff_t>(axis) + 1, shape.end()}) == 1) {
        const Array result = operation.allocate(shape, sum.result);
        ops::scan_rows(operation, sum, array, result, static_cast<int64_t>(shape[axis]));
        return operation.finish(result);
    }
    const auto [source, grid_axis] = ops::grid_axis(array, axis);
    const Array result = operation.allocate(source.shape(), sum.result);
    ops::scan_columns(operation, sum, source, result, grid_axis);
    return operation.finish(source.shape() == shape ? result : reshape(result, shape));
}

}  // namespace widegrid
