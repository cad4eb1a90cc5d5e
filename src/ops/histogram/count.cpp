#include "ops/histogram/count.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "histogram_bin.wgsl.hpp"
#include "histogram_count.wgsl.hpp"
#include "layout/rounding.hpp"
#include "ops/block.hpp"
#include "ops/histogram/search.hpp"
#include "ops/shader.hpp"
#include "runtime/team/combine.hpp"
#include "runtime/team/split.hpp"

namespace widegrid::ops {
namespace {

// Enough to fill a large GPU, and to hide the cost of clearing and adding up a workgroup's counters.
constexpr int64_t wanted_groups = 1024;
constexpr int64_t wanted_packs = 64;  // For each lane.

// See histogram_count.wgsl.
struct Counters {
    int64_t slots = 0;
    bool cache = false;

    [[nodiscard]] int64_t bytes() const { return slots * (cache ? 8 : 4); }
};

Counters counters_for(uint64_t bins, const Limits& limits) {
    const uint64_t room = std::bit_floor(limits.max_compute_workgroup_storage_size);
    // Few sizes, so that few shaders are compiled.
    const uint64_t slots = std::bit_ceil(std::max<uint64_t>(bins, 256));
    if (4 * slots <= room) return {static_cast<int64_t>(slots)};
    // A larger cache would leave room for fewer workgroups at once.
    return {static_cast<int64_t>(std::min<uint64_t>(room / 8, 2048)), true};
}

Block upload_keys(runtime::Context& context, Scalar cell, const std::vector<uint64_t>& keys) {
    const bool wide = size_of(cell) == 8;
    const std::vector<uint32_t> narrow(keys.begin(), wide ? keys.begin() : keys.end());
    Block block = Block::make(context, wide ? Scalar::u64 : Scalar::u32, std::ssize(keys));
    upload(context, block, wide ? std::as_bytes(std::span(keys)) : std::as_bytes(std::span(narrow)));
    return block;
}

// The members of the shader's Job.
std::vector<int64_t> job_words(const BinSearch& search, int64_t cells, int64_t tiles) {
    const auto first = static_cast<int64_t>(search.keys.front());
    const auto last = static_cast<int64_t>(search.last_key);
    const BinGuess guess = search.guess.value_or(BinGuess{});
    std::vector<int64_t> words{cells, first, first >> 32, last, last >> 32, std::ssize(search.keys) - 1,
                               tiles};
    for (const float number : {guess.origin, guess.scale, guess.lead})
        words.push_back(std::bit_cast<uint32_t>(number));
    return words;
}

void add_cells(Operation& operation, const Array& array, const BinSearch& search, const Block& counts) {
    runtime::Context& context = operation.context();
    const Scalar cell = array.type().scalar();
    const Counters counters = counters_for(search.keys.size(), context.limits());
    const int64_t lanes = lanes_within(context.limits());
    // A long search waits for its keys rather than for the cells, and is slow to compile for many of them.
    const int64_t packs = search.steps <= 1 && !counters.cache ? std::min(size_of(cell), 4U) : 1;
    const int64_t tile_cells = lanes * packs * 16 / size_of(cell);
    Shader shader("histogram", wgsl::histogram_count);
    shader.include(wgsl::histogram_bin)
        .scalar("Cell", cell)
        .constant("LANES", lanes)
        .constant("PACKS", packs)
        .constant("SLOTS", counters.slots)
        .constant("CACHE", counters.cache ? 1 : 0)
        .constant("GUESS", search.guess ? 1 : 0)
        .constant("STEPS", search.steps)
        .workgroup_bytes(counters.bytes());

    const Block keys = upload_keys(context, cell, search.keys);
    for (const Run& run : runs_of(operation, std::array{array})) {
        const int64_t all_tiles = ceil_div(run.count, tile_cells);
        const int64_t tiles = std::max(std::min(ceil_div(all_tiles, wanted_groups), wanted_packs / packs),
                                       ceil_div(4 * counters.slots, tile_cells));
        // A probe or an atomic that misses the caches moves a whole sector.
        const int64_t cell_bytes = size_of(cell) + ((counters.cache ? 32 : 2) * (search.steps + 1));
        const Block cells = read(array, run);
        shader.run(context, ceil_div(all_tiles, tiles), job_words(search, run.count, tiles),
                   {cells.window, keys.window, counts.window}, traffic(run.count * cell_bytes));
        operation.advance(static_cast<double>(run.count));
    }
}

}  // namespace

Array count_bins(const Array& array, std::span<const double> edges, const Progress& progress) {
    if (runtime::team_of(array.device()) != nullptr) {
        const Array counts(array.device(), {edges.size() - 1}, Scalar::i64);
        runtime::on_every_rank(array.device(), [&] {
            runtime::combine(count_bins(runtime::counted_cells(array), edges, progress), counts,
                             runtime::Merge::add);
        });
        return counts;
    }
    Operation operation("a histogram", {array}, progress);
    const int64_t bins = std::ssize(edges) - 1;
    // A pass's counts and keys take half of the scratch room.
    const int64_t most = operation.block_cells(8, 32);
    const auto cells = static_cast<double>(array.size());
    operation.expect(cells * static_cast<double>(ceil_div(bins, most)));
    const Array result = operation.allocate({static_cast<uint64_t>(bins)}, Scalar::i64);
    for (int64_t first = 0; first < bins; first += most) {
        const Run part{first, std::min(most, bins - first)};
        const BinSearch search = plan_search(array.type().scalar(), edges.subspan(first, part.count + 1),
                                             first + part.count == bins);
        const Block counts =
            Block::make(operation.context(), Scalar::i64, part.count, Block::Contents::zeros);
        if (search.keys.empty()) {
            operation.advance(cells);
        } else {
            add_cells(operation, array, search, counts);
        }
        write(result, part, counts);
    }
    return operation.finish(result);
}

}  // namespace widegrid::ops
