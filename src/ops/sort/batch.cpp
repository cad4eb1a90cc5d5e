#include "ops/sort/batch.hpp"

#include <algorithm>
#include <utility>

#include "layout/rounding.hpp"

namespace widegrid::ops::sorting {
namespace {

// Whether values go through the passes themselves. Others follow their positions at the end.
bool is_carried(const Form& form) {
    return form.planes.size() == 1 && (form.type.size() == 4 || form.type.size() == 8);
}

Scalar words_for(uint32_t bytes) {
    return bytes == 8 ? Scalar::u64 : Scalar::u32;
}

}  // namespace

std::vector<Array> Arrays::all() const {
    std::vector<Array> arrays;
    if (keys) arrays.push_back(*keys);
    if (values) arrays.push_back(*values);
    return arrays;
}

int64_t batch_cells(const Operation& operation, const Arrays& from, const Arrays& to) {
    const int64_t key = std::max(from.keys->type().size(), 4U);
    const int64_t value = from.values ? from.values->type().size() : 0;
    // Two of each block, the tables, and a share for a block that is widened.
    const int64_t bytes = (2 * (key + value)) + (to.values ? 8 : 0) + 3;
    const int64_t least = operation.block_cells(std::max(key, value), 2 * bytes);
    // A row that is cut takes more passes, so memory that is free beyond the scratch room is used too.
    const auto free = static_cast<int64_t>(operation.context().memory.room() / 2);
    return std::clamp(round_down(free / bytes, 256), least, operation.block_cells(std::max(key, value), 0));
}

Pairs read(const Arrays& arrays, const Run& run) {
    return {ops::read(*arrays.keys, run),
            arrays.values ? std::optional(ops::read(*arrays.values, run)) : std::nullopt};
}

BatchSorter::BatchSorter(const Operation& operation, Scalar key, const Arrays& to, int64_t capacity)
    : context_(operation.context()), key_(key), passes_(context_, key), capacity_(capacity) {
    if (to.keys) keys_.emplace(operation, *to.keys, capacity);
    if (to.values) values_.emplace(operation, *to.values, capacity);
}

void BatchSorter::sort(Pairs cells, const Rows& rows, int64_t first) const {
    arrange(std::move(cells), rows, first, nullptr);
}

void BatchSorter::split(Pairs cells, const Run& run, const Split& split) const {
    arrange(std::move(cells), {1, run.count}, run.first, &split);
}

// A run that cannot start a binding gets scratch of the same size as all others, so that it is reused.
Block BatchSorter::block_for(const Target& target, const Run& run) const {
    return run.first % 64 == 0 ? open(target.array, run)
                               : Block::make(context_, target.array.type(), capacity_);
}

// A bucket starts anywhere, and often ends in the next page.
Pairs BatchSorter::keys_for(const Run& run) const {
    const auto first = keys_->run_at(run.first);
    const auto last = keys_->run_at(run.first + run.count - 1);
    const std::optional<Block> low = open_in_place(keys_->array, *first);
    const std::optional<Block> high = open_in_place(keys_->array, *last);
    if (!low || !high || last - first > 1 || open_in_place(keys_->array, run))
        return {block_for(*keys_, run)};
    const int64_t skipped = run.first - first->first;
    return {.keys = low,
            .seam = Seam{{skipped, first->count - skipped},
                         last == first ? Block::make(context_, keys_->array.type(), 1) : *high}};
}

void BatchSorter::arrange(Pairs cells, Rows rows, int64_t first, const Split* split) const {
    const Run run{first, rows.cells()};
    const std::optional<Block> gathered =
        cells.values && !is_carried(*cells.values->form) ? std::exchange(cells.values, {}) : std::nullopt;
    const uint32_t carried = cells.values ? cells.values->form->type.size() : 4;
    const bool values_fit = values_ && !gathered && carried == values_->array.type().size();
    const bool from_row_start = split != nullptr && !cells.values && !gathered;
    if (from_row_start && values_fit) rows.first_number = first;

    const bool small = split == nullptr && rows.length <= passes_.tile();
    const int64_t passes = split != nullptr || small ? 1 : size_of(key_);
    for (int64_t pass = 0; pass < passes; ++pass) {
        const bool last = pass + 1 == passes;
        Pairs next;
        if (last && keys_ && size_of(key_) >= 4) {
            next = keys_for(run);
        } else if (!last || keys_) {
            next.keys = Block::make(context_, words_for(size_of(key_)), capacity_);
        }
        if (values_) {
            next.values = last && values_fit ? block_for(*values_, run)
                                             : Block::make(context_, words_for(carried), capacity_);
        }
        if (split != nullptr) {
            passes_.scatter(rows, cells, next, *split);
        } else if (small) {
            passes_.sort_rows(rows, cells, next);
        } else {
            passes_.scatter(rows, cells, next, pass);
        }
        cells = std::move(next);
    }

    if (keys_ && !cells.seam) deliver(*keys_, run, *std::exchange(cells.keys, {}));
    if (gathered) {
        const Block values = block_for(*values_, run);
        gather(context_, *cells.values, run.count, *gathered, values);
        write(values_->array, run, values);
    } else if (values_) {
        deliver(*values_, run, *cells.values, {rows.count > 1 ? rows.length : 0, from_row_start ? first : 0});
    }
    context_.queue.release();
}

}  // namespace widegrid::ops::sorting
