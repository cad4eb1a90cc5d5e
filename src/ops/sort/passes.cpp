#include "ops/sort/passes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "layout/cast.hpp"
#include "layout/rounding.hpp"
#include "sort_columns.wgsl.hpp"
#include "sort_count.wgsl.hpp"
#include "sort_digits.wgsl.hpp"
#include "sort_few.wgsl.hpp"
#include "sort_move.wgsl.hpp"
#include "sort_rank.wgsl.hpp"
#include "sort_rows.wgsl.hpp"
#include "sort_sample.wgsl.hpp"
#include "sort_scatter.wgsl.hpp"
#include "sort_sums.wgsl.hpp"
#include "sort_tile.wgsl.hpp"

namespace widegrid::ops::sorting {
namespace {

// Cells for each lane: see sort_rank.wgsl. More of them make longer runs of each digit, which memory takes
// faster, but wide cells would then need too many registers.
constexpr int64_t usual_items = 15;
constexpr int64_t more_items = 23;
constexpr int64_t rows_ahead = 32;
// Comparing each key with all of so few is quicker than sorting by digits.
constexpr int64_t few_keys = 32;
// The work of one key in one pass.
constexpr double ranking = 100;

// A tile, and a word for each digit.
int64_t room_words(int64_t lanes, int64_t items) {
    return (items * lanes) + digits;
}

bool has_room(const Limits& limits, int64_t lanes, int64_t items) {
    return std::cmp_less_equal(4 * room_words(lanes, items), limits.max_compute_workgroup_storage_size);
}

int64_t lanes_for(const Limits& limits) {
    int64_t lanes = lanes_within(limits);
    while (lanes > 64 && !has_room(limits, lanes, usual_items)) lanes /= 2;
    return lanes;
}

int64_t bits_of(int64_t value) {
    return static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(value)));
}

int64_t words_of(const std::optional<Block>& block) {
    return block ? block->form->type.size() / 4 : 0;
}

// Turns the rows of `table` into sums of those before them in their span, and gives each span a row of
// `totals`.
void sum_columns(runtime::Context& context, const Block& table, int64_t rows, int64_t span,
                 const Block& totals, int64_t first_total) {
    Shader("sort", wgsl::sort_columns)
        .constant("AHEAD", rows_ahead)
        .run(context, 4 * ceil_div(rows + 1, span), {rows, span, first_total}, {table.window, totals.window},
             traffic(8 * digits * rows));
}

}  // namespace

Passes::Passes(runtime::Context& context, Scalar key)
    : context_(context), key_(plain(key)), lanes_(lanes_for(context.limits())) {}

int64_t Passes::tile() const {
    return usual_items * lanes_;
}

Shader Passes::reader(std::string_view wgsl, const Block& keys, int64_t items) const {
    return Shader("sort", wgsl)
        .include(wgsl::sort_tile)
        .scalar("Key", key_)
        .constant("KEY_WORDS", ceil_div(size_of(key_), 4))
        .constant("PACKED", keys.form->type.size() < 4 ? 1 : 0)
        .constant("LOOPS", context_.device.adapter().kind == AdapterKind::cpu ? 1 : 0)
        .constant("LANES", lanes_)
        .constant("ITEMS", items)
        .constant("TILE", items * lanes_)
        .constant("SUMMERS", lanes_ / 16)
        .constant("DIGITS_PER_LANE", ceil_div(digits, lanes_));
}

void Passes::move(Shader shader, int64_t items, int64_t tiles, const Rows& rows, std::vector<int64_t> job,
                  std::vector<gpu::Window> windows, const Pairs& from, const Pairs& to) const {
    const auto bind = [&](const std::optional<Block>& block, std::string_view name, std::string_view access) {
        if (!block) return;
        windows.push_back(block->window);
        shader.declare(fmt::format("@group(0) @binding({}) var<storage, {}> {}: array<{}>;", windows.size(),
                                   access, name, words_of(block) == 2 ? "vec2<u32>" : "u32"));
    };
    bind(to.keys, "sorted_keys", "read_write");
    if (to.seam) {
        bind(to.seam->further, "further_keys", "read_write");
        job.insert(job.end(), {to.seam->before.first, to.seam->before.count});
    }
    bind(from.values, "values", "read");
    bind(to.values, "sorted_values", "read_write");
    shader.include(wgsl::sort_move)
        .include(wgsl::sort_rank)
        .include(wgsl::sort_sums)
        .constant("KEEP_KEYS", to.keys ? 1 : 0)
        .constant("VALUE_WORDS", words_of(to.values))
        .constant("NUMBERED", from.values ? 0 : 1)
        .constant("PLACE_BITS", bits_of(items * lanes_))
        .constant("SEAM", to.seam ? 1 : 0)
        .constant("SUMS", 9 * lanes_)
        .constant("ROOM", room_words(lanes_, items))
        .workgroup_bytes(4 * room_words(lanes_, items))
        .run(context_, tiles, job, windows,
             ranking * static_cast<double>(rows.cells() * (rows.length > tile() ? 1 : size_of(key_) + 1)));
}

void Passes::sort_rows(const Rows& rows, const Pairs& from, const Pairs& to) const {
    const int64_t together = std::min(tile() / rows.length, rows.count);
    const bool few = rows.length <= few_keys && size_of(key_) <= 4;
    move(reader(few ? wgsl::sort_few : wgsl::sort_rows, *from.keys, usual_items).constant("ROUNDS", 0),
         usual_items, ceil_div(rows.count, together), rows,
         {rows.cells(), together * rows.length, 1, rows.length, 0, bits_of(together - 1), 0,
          rows.first_number},
         {from.keys->window}, from, to);
}

void Passes::scatter(const Rows& rows, const Pairs& from, const Pairs& to, int64_t byte) const {
    scatter(rows, from, to, byte, nullptr);
}

void Passes::scatter(const Rows& rows, const Pairs& from, const Pairs& to, const Split& split) const {
    scatter(rows, from, to, 0, &split);
}

void Passes::scatter(const Rows& rows, const Pairs& from, const Pairs& to, int64_t byte,
                     const Split* split) const {
    const bool narrow = size_of(key_) <= 4 && words_of(to.values) <= 1;
    const bool more = narrow && split == nullptr && rows.length > 4 * more_items * lanes_ &&
                      has_room(context_.limits(), lanes_, more_items);
    const int64_t items = more ? more_items : usual_items;
    const int64_t tiles_per_row = ceil_div(rows.length, items * lanes_);
    const int64_t tiles = rows.count * tiles_per_row;
    // As many spans as rows in each, since both are summed serially.
    const int64_t span_bits = std::max(bits_of(rows_ahead - 1), bits_of(tiles) / 2);
    const int64_t spans = (tiles >> span_bits) + 1;
    const Block table = Block::make(context_, Scalar::u32, (tiles + 1) * digits);
    const Block totals = Block::make(context_, Scalar::u32, (spans + 1) * digits);
    const std::vector<int64_t> job{rows.cells(), rows.length, tiles_per_row, rows.length,
                                   8 * byte,     0,           span_bits,     rows.first_number};
    const auto shader = [&](std::string_view wgsl) {
        return reader(wgsl, *from.keys, items)
            .include(wgsl::sort_digits)
            .constant("SPLIT_BITS", split != nullptr ? split->bits : 0);
    };
    const auto with_splitters = [&](std::vector<gpu::Window> windows) {
        if (split != nullptr) windows.push_back(split->splitters.window);
        return windows;
    };

    const int64_t sums = std::max(18 * lanes_ / 16, 2 * digits);
    shader(wgsl::sort_count)
        .include(wgsl::sort_sums)
        .constant("SUMS", 0)
        .constant("ROOM", sums)
        .workgroup_bytes(4 * (sums + digits + 4))
        .run(context_, tiles, job, with_splitters({from.keys->window, table.window}),
             traffic(rows.cells() * size_of(key_)));
    sum_columns(context_, table, tiles, int64_t{1} << span_bits, totals, 0);
    sum_columns(context_, totals, spans, spans + 1,
                split != nullptr ? split->ends : Block::make(context_, Scalar::u32, digits),
                split != nullptr ? split->row : 0);
    const int64_t rounds = (split != nullptr ? split->bits : 8) / 4;
    move(shader(wgsl::sort_scatter).constant("ROUNDS", more || to.values ? 0 : rounds), items, tiles, rows,
         job, with_splitters({from.keys->window, table.window, totals.window}), from, to);
}

void Passes::sample(const Block& keys, int64_t cells, const Block& samples, const Run& run) const {
    const int64_t stretch = cells / run.count;
    reader(wgsl::sort_sample, keys, 1)
        .run(context_, ceil_div(run.count, 64), {run.count * stretch, stretch, 0, 0, 0, 0, 0, run.first},
             {keys.window, samples.window}, traffic(64 * run.count));
}

}  // namespace widegrid::ops::sorting
