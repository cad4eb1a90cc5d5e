#include "ops/sort/long_row.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "layout/rounding.hpp"

namespace widegrid::ops::sorting {
namespace {

// Buckets are planned at 4/5 of a batch. With this many samples each, that leaves five standard deviations.
constexpr int64_t samples_per_bucket = 512;
constexpr int64_t few_buckets = 16;
// Pieces of fewer cells cost more in commands than in traffic.
constexpr int64_t least_piece = 1024;

// Cells that are still to be sorted.
struct Task {
    Arrays from;
    int64_t first = 0;  // In `from`.
    Run place;          // In the result.
    double work = 0;    // Their share of the progress.
};

Arrays allocate(Operation& operation, int64_t cells, const Type& key, const std::optional<Type>& value) {
    const Shape shape{static_cast<uint64_t>(cells)};
    Arrays arrays{operation.allocate(shape, key, Storage::buffer)};
    if (value) arrays.values = operation.allocate(shape, *value, Storage::buffer);
    return arrays;
}

// Puts the samples at `count` - 1 even steps in their sorted places.
void select_steps(std::span<uint64_t> samples, size_t step, size_t count) {
    if (count < 2) return;
    const size_t middle = count / 2 * step;
    std::ranges::nth_element(samples, samples.begin() + static_cast<ptrdiff_t>(middle));
    const uint64_t chosen = samples[middle];
    select_steps(samples.first(middle), step, count / 2);
    select_steps(samples.subspan(middle), step, count - (count / 2));
    samples[middle] = chosen;
}

class Distribution {
public:
    Distribution(Operation& operation, Task task, const Arrays& to, Scalar position)
        : operation_(operation), task_(std::move(task)), to_(to), key_(task_.from.keys->type().scalar()) {
        if (to.values) value_ = task_.from.values ? task_.from.values->type() : Type(position);
        pieces_ = allocate(operation, task_.place.count, key_, value_);
        capacity_ = std::min(batch_cells(operation, pieces_, to), round_up(task_.place.count, 256));
        runs_ = runs_of(operation, pieces_.all(), capacity_);
    }

    /// Returns the buckets that are not sorted yet.
    std::vector<Task> run() {
        choose_splitters();
        split_runs();
        task_.from = {};
        return sort_buckets();
    }

private:
    [[nodiscard]] Run in_source(const Run& run) const { return {task_.first + run.first, run.count}; }
    [[nodiscard]] double half_work(int64_t cells) const {
        return task_.work / 2 * static_cast<double>(cells) / static_cast<double>(task_.place.count);
    }
    [[nodiscard]] uint64_t largest() const { return size_of(key_) == 8 ? UINT64_MAX : UINT32_MAX; }

    [[nodiscard]] std::vector<uint64_t> sample(int64_t most) const {
        runtime::Context& context = operation_.context();
        const int64_t stride = ceil_div(task_.place.count, most);
        std::vector<uint64_t> samples(ceil_div(task_.place.count, stride));
        const Block block = Block::make(context, Scalar::u64, std::ssize(samples));
        for (const Run& run : runs_) {
            const int64_t first = ceil_div(run.first, stride);
            const int64_t count = ceil_div(run.first + run.count, stride) - first;
            if (count == 0) continue;
            Passes(context, key_)
                .sample(ops::read(*task_.from.keys, in_source(run)), run.count, block, {first, count});
        }
        download(context, block, std::as_writable_bytes(std::span(samples)));
        return samples;
    }

    // There are at least two, so a bucket is either smaller than the row or holds copies of one key.
    void choose_splitters() {
        const int64_t buckets = std::clamp<int64_t>(ceil_div(5 * task_.place.count, 4 * capacity_), 3,
                                                    std::clamp(capacity_ / least_piece, few_buckets, digits));
        std::vector<uint64_t> samples =
            sample(std::min(buckets * samples_per_bucket, std::max(capacity_ / 2, samples_per_bucket)));
        const size_t step = samples.size() / buckets;
        select_steps(samples, step, buckets);
        for (int64_t i = 1; i < buckets; ++i) {
            const uint64_t key = samples[i * step];
            // A frequent key gets a bucket of its own.
            const bool repeated = i > 1 && key == samples[(i - 1) * step];
            splitters_.push_back(repeated && key < largest() ? key + 1 : key);
        }
        splitters_.resize((buckets <= few_buckets ? few_buckets : digits) - 1, largest());
    }

    [[nodiscard]] bool holds_one_key(size_t bucket) const {
        const uint64_t low = bucket > 0 ? splitters_[bucket - 1] : 0;
        return low == (bucket < splitters_.size() ? splitters_[bucket] - 1 : largest());
    }

    void split_runs() {
        runtime::Context& context = operation_.context();
        const int64_t rows = std::clamp<int64_t>(capacity_ / digits, 1, std::ssize(runs_));
        Split split{.splitters = Block::make(context, Scalar::u64, std::ssize(splitters_)),
                    .bits = std::ssize(splitters_) < few_buckets ? 4 : 8,
                    .ends = Block::make(context, Scalar::u32, rows * digits)};
        upload(context, split.splitters, std::as_bytes(std::span(splitters_)));
        const BatchSorter sorter(operation_, key_, pieces_, capacity_);
        for (const Run& run : runs_) {
            sorter.split(read(task_.from, in_source(run)), run, split);
            operation_.advance(half_work(run.count));
            if (++split.row < rows && &run != &runs_.back()) continue;
            const auto words = static_cast<size_t>(std::exchange(split.row, 0) * digits);
            ends_.resize(ends_.size() + words);
            download(context, split.ends, std::as_writable_bytes(std::span(ends_).last(words)));
        }
    }

    // The cells of one run that are in the buckets from `low` up to `high`.
    [[nodiscard]] Run piece(size_t run, size_t low, size_t high) const {
        const int64_t first = low > 0 ? ends_[(run * digits) + low - 1] : 0;
        return {runs_[run].first + first, ends_[(run * digits) + high - 1] - first};
    }

    [[nodiscard]] int64_t cells_in(size_t bucket) const {
        int64_t cells = 0;
        for (size_t run = 0; run < runs_.size(); ++run) cells += piece(run, bucket, bucket + 1).count;
        return cells;
    }

    std::vector<Task> sort_buckets() {
        const BatchSorter sorter(operation_, key_, to_, capacity_);
        std::vector<std::pair<size_t, Run>> large;
        Run place{task_.place.first, 0};
        for (size_t low = 0, high = 0; low <= splitters_.size(); low = high) {
            place = {place.first + place.count, cells_in(high++)};
            while (high <= splitters_.size() && place.count + cells_in(high) <= capacity_)
                place.count += cells_in(high++);
            if (place.count > capacity_ && !holds_one_key(low)) {
                large.emplace_back(low, place);
                continue;
            }
            collect(low, high, place.count, [&](Pairs cells, const Run& run) {
                sorter.sort(std::move(cells), {1, run.count}, place.first + run.first);
                operation_.advance(half_work(run.count));
            });
        }
        std::vector<Task> unsorted;
        unsorted.reserve(large.size());
        for (const auto& [bucket, its_place] : large) unsorted.push_back(set_aside(bucket, its_place));
        return unsorted;
    }

    Task set_aside(size_t bucket, const Run& place) {
        const Arrays copy = allocate(operation_, place.count, key_, value_);
        // The copy may have taken memory that batches counted on.
        capacity_ = std::min(capacity_, batch_cells(operation_, pieces_, to_));
        collect(bucket, bucket + 1, place.count, [&](const Pairs& cells, const Run& run) {
            write(*copy.keys, run, *cells.keys);
            if (cells.values) write(*copy.values, run, *cells.values);
        });
        return {copy, 0, place, half_work(place.count)};
    }

    // Hands over the buckets' cells, a batch at a time. Equal keys stay in order.
    void collect(size_t low, size_t high, int64_t total,
                 const std::function<void(Pairs, const Run&)>& take) const {
        runtime::Context& context = operation_.context();
        Run rest;
        size_t run = 0;
        for (int64_t first = 0; first < total; first += capacity_) {
            Pairs cells{Block::make(context, key_, capacity_)};
            if (value_) cells.values = Block::make(context, *value_, capacity_);
            const int64_t count = std::min(total - first, capacity_);
            for (int64_t filled = 0; filled < count;) {
                if (rest.count == 0) rest = piece(run++, low, high);
                const Run part{rest.first, std::min(rest.count, count - filled)};
                read_into(*cells.keys, filled, *pieces_.keys, part);
                if (cells.values) read_into(*cells.values, filled, *pieces_.values, part);
                rest = {rest.first + part.count, rest.count - part.count};
                filled += part.count;
            }
            take(std::move(cells), {first, count});
        }
    }

    Operation& operation_;
    Task task_;
    const Arrays& to_;
    Scalar key_;
    std::optional<Type> value_;
    Arrays pieces_;  // The row, with each run in the order of the buckets.
    int64_t capacity_ = 0;
    std::vector<Run> runs_;
    std::vector<uint64_t> splitters_;
    std::vector<uint32_t> ends_;  // For each run and bucket.
};

}  // namespace

void sort_long_row(Operation& operation, const Arrays& from, const Arrays& to, const Run& row,
                   int64_t most_in_a_word) {
    const Scalar position = row.count <= most_in_a_word ? Scalar::u32 : Scalar::i64;
    std::vector<Task> tasks{{from, row.first, row, static_cast<double>(row.count)}};
    while (!tasks.empty()) {
        Distribution distribution(operation, std::move(tasks.back()), to, position);
        tasks.pop_back();
        std::ranges::move(distribution.run(), std::back_inserter(tasks));
    }
}

}  // namespace widegrid::ops::sorting
