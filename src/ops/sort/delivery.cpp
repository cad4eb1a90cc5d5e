#include "ops/sort/delivery.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "layout/rounding.hpp"
#include "ops/shader.hpp"
#include "sort_gather.wgsl.hpp"
#include "sort_resize.wgsl.hpp"

namespace widegrid::ops::sorting {
namespace {

constexpr int64_t items = 4;
// So many cells of any size fill whole steps of a binding's offset.
constexpr int64_t aligned_cells = 256;

void resize(const Array& array, const Run& run, const Block& words, int64_t first, const Widening& widening) {
    if (run.count == 0) return;
    runtime::Context& context = array.device().context();
    const int64_t bytes = array.type().size();
    const int64_t per_item = ceil_div<int64_t>(4, bytes);
    const int64_t lanes = lanes_within(context.limits());
    const Block cells = open(array, run);
    Shader("sort", wgsl::sort_resize)
        .constant("BYTES", bytes)
        .constant("PER_ITEM", per_item)
        .constant("LANES", lanes)
        .constant("ITEMS", items)
        .run(context, ceil_div(run.count, lanes * items * per_item),
             {first, run.count, widening.period, widening.base, widening.base >> 32},
             {words.window, cells.window}, traffic(run.count * (4 + bytes)));
    write(array, run, cells);
}

}  // namespace

Target::Target(const Operation& operation, const Array& filled, int64_t most_cells)
    : array(filled), runs(runs_of(operation, std::array{filled}, most_cells)) {}

std::vector<Run>::const_iterator Target::run_at(int64_t cell) const {
    return std::prev(std::ranges::upper_bound(runs, cell, {}, &Run::first));
}

void deliver(const Target& target, const Run& run, const Block& block, const Widening& widening) {
    if (block.form->type.size() == target.array.type().size()) {
        write(target.array, run, block);
        return;
    }
    const int64_t end = run.first + run.count;
    for (auto whole = target.run_at(run.first); whole != target.runs.end() && whole->first < end; ++whole) {
        // Only the ragged ends are copied: what lies between them can be written in place.
        const int64_t low = std::max<int64_t>(run.first - whole->first, 0);
        const int64_t high = std::min(end - whole->first, whole->count);
        const int64_t head = std::min(round_up(low, aligned_cells), high);
        const int64_t tail = high == whole->count ? high : std::max(round_down(high, aligned_cells), head);
        for (const Run& part : {Run{low, head - low}, Run{head, tail - head}, Run{tail, high - tail}}) {
            const int64_t first = whole->first + part.first;
            resize(target.array, {first, part.count}, block, first - run.first, widening);
        }
    }
}

void gather(runtime::Context& context, const Block& order, int64_t count, const Block& from,
            const Block& to) {
    const int64_t lanes = lanes_within(context.limits());
    for (const Plane& plane : from.form->planes) {
        Shader("sort", wgsl::sort_gather)
            .constant("PARTS", 4 / std::gcd(plane.size, 4U))
            .constant("LANES", lanes)
            .constant("ITEMS", items)
            .run(context, ceil_div(count * plane.size, 4 * lanes * items),
                 {count, plane.size, from.capacity * plane.offset / 4, to.capacity * plane.offset / 4},
                 {order.window, from.window, to.window}, traffic(count * (64 + plane.size)));
    }
}

}  // namespace widegrid::ops::sorting
