#include "ops/reduce/fold.hpp"

#include <algorithm>
#include <bit>

#include "layout/rounding.hpp"
#include "reduce_cells.wgsl.hpp"
#include "reduce_fold.wgsl.hpp"

namespace widegrid::ops {
namespace {

// Enough to fill a large GPU twice.
constexpr int64_t busy_invocations = int64_t{1} << 19;
constexpr int64_t most_turns = 32;
constexpr int64_t most_batch = 16;
constexpr int64_t cpu_turns = 256;
constexpr int64_t cpu_cells = int64_t{1} << 17;

bool holds_partials(const Strided& box) {
    return box.block.form->type.kind() != Type::Kind::scalar;
}

int64_t floor_power(int64_t value) {
    return static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::max<int64_t>(value, 1))));
}

}  // namespace

int64_t most_partials(const Operation& operation) {
    return std::min(operation.block_cells(acc_bytes, 8 * acc_bytes), most_copied_bytes / acc_bytes);
}

Cut choose_cut(const Operation& operation, const Strided& box, size_t axis, bool ordered) {
    const Limits& limits = operation.context().limits();
    const int64_t lanes = lanes_within(limits);
    Extent ends = box.size;
    ends[axis] = 1;
    const int64_t lines = volume(ends);
    // A short row would be mostly the cells before its first pack and after its last.
    Cut cut{.packs = axis == x_axis && !holds_partials(box) && (lines == 1 || box.size[axis] > most_batch)};
    const int64_t items =
        std::max<int64_t>(box.size[axis] / (cut.packs ? 16 / box.block.form->type.size() : 1), 1);
    // A CPU is slow at barriers, and fast along a line.
    if (operation.device().adapter().kind == AdapterKind::cpu && volume(box.size) > cpu_cells) {
        cut.turns = cpu_turns;
    } else if (axis == x_axis) {
        const int64_t turns = std::clamp<int64_t>(lines * items / busy_invocations, 4, most_turns / 4);
        cut.lanes = std::min(lanes, floor_power(items / turns));
        cut.team = cut.lanes > 1 &&
                   static_cast<uint64_t>(lanes * acc_bytes) <= limits.max_compute_workgroup_storage_size;
        cut.turns = items <= cut.lanes * most_turns ? most_turns : 2 * turns;
    } else {
        // Few partials matter more than many invocations, which each have a whole batch in flight.
        cut.turns = std::clamp(4 * lines * items / busy_invocations, 2 * most_turns, 8 * most_turns);
        // Short rows are read several at a time.
        if (!ordered) cut.lanes = floor_power(std::min(items / cut.turns, 32 / box.size[x_axis]));
    }
    const int64_t most = most_partials(operation) / lines;
    if (!cut.team) cut.lanes = std::min(cut.lanes, floor_power(most));
    cut.tiles = std::min(ceil_div(items, cut.lanes * cut.turns), std::max<int64_t>(most / cut.partials(), 1));
    cut.turns = ceil_div(items, cut.lanes * cut.tiles);
    return cut;
}

Shader shader_for(const Operation& operation, const Monoid& monoid, std::string_view entry,
                  const Strided& box, bool finish) {
    Shader shader = monoid.shader;
    // SwiftShader takes a minute to compile an unrolled fold of narrow cells.
    shader.constant("LOOPS", gpu::is_swiftshader(operation.device().adapter()) ? 1 : 0);
    return shader.include(wgsl::reduce_cells)
        .include(entry)
        .constant("LANES", lanes_within(operation.context().limits()))
        .constant("PARTIAL", holds_partials(box) ? 1 : 0)
        .constant("FINISH", finish ? 1 : 0);
}

void run(const Operation& operation, const Monoid& monoid, const Fold& fold) {
    const Strided& box = fold.box;
    const Cut& cut = fold.cut;
    const int64_t lanes = lanes_within(operation.context().limits());
    Extent invocations = box.size;
    Extent strides = box.strides;
    Extent along{};
    invocations[fold.axis] = cut.tiles * cut.lanes;
    strides[fold.axis] = 0;
    along[fold.axis] = 1;
    std::vector<int64_t> words{box.start, box.size[fold.axis], box.strides[fold.axis]};
    for (const auto& [vector, last] :
         {std::pair{invocations, cut.lanes}, {along, cut.turns}, {strides, fold.merge ? 1 : 0}})
        words.insert(words.end(), {vector[0], vector[1], vector[2], last});
    for (const int64_t wide : {fold.count, fold.index[0], fold.index[1], fold.index[2]})
        words.insert(words.end(), {wide, wide >> 32});
    std::vector<gpu::Window> windows{box.block.window, fold.partials.window};
    if (fold.result != nullptr) windows.push_back(fold.result->window);
    const int64_t batch = cut.packs || cut.turns <= 4             ? 4
                          : holds_partials(box) || cut.turns <= 8 ? 8
                                                                  : most_batch;
    shader_for(operation, monoid, wgsl::reduce_fold, box, fold.result != nullptr)
        .constant("PACKS", cut.packs ? 1 : 0)
        .constant("TEAM", cut.team ? 1 : 0)
        .constant("PARTS", monoid.has_parts && !holds_partials(box) ? 1 : 0)
        .constant("OTHERS", (16 / box.block.form->type.size()) - 1)
        .constant("BATCH", batch)
        .constant("FOURS", batch / 4)
        .workgroup_bytes(cut.team ? lanes * acc_bytes : 0)
        .run(operation.context(), ceil_div(volume(invocations), lanes), words, windows,
             traffic(volume(box.size) * box.block.form->type.size()));
}

}  // namespace widegrid::ops
