#include "widegrid/sort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "layout/rounding.hpp"
#include "ops/sort/batch.hpp"
#include "ops/sort/long_row.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid {
namespace {

using ops::sorting::Arrays;

enum class Wanted : uint8_t { cells, positions };

// The cells of as many rows as fit. If rows must be left out, a multiple of 256, after which a binding can
// start.
int64_t whole_rows(int64_t cells, int64_t length) {
    return round_down(cells, cells % length == 0 || cells / length < 256 ? length : 256 * length);
}

// Sorts each stretch of `length` cells.
Arrays sort_rows(const Arrays& from, Wanted wanted, const Shape& shape, int64_t length,
                 const Progress& progress) {
    ops::Operation operation("sort", from.all(), progress);
    Arrays to;
    if (wanted == Wanted::cells) to.keys = operation.allocate(shape, from.keys->type());
    if (from.values || wanted == Wanted::positions)
        to.values = operation.allocate(shape, from.values ? from.values->type() : Type(Scalar::i64));
    const auto cells = static_cast<int64_t>(from.keys->size());
    if (cells == 0) return to;
    operation.expect(static_cast<double>(cells));

    const int64_t capacity = std::min(batch_cells(operation, from, to), cells);
    if (length > capacity) {
        for (int64_t first = 0; first < cells; first += length)
            sort_long_row(operation, from, to, {first, length});
    } else {
        // Batches are no larger than the runs, so that their scratch blocks are alike and are reused.
        const int64_t longest =
            std::ranges::max(runs_of(operation, from.all(), capacity), {}, &ops::Run::count).count;
        const int64_t most = whole_rows(std::max(longest, length), length);
        const ops::sorting::BatchSorter sorter(operation, from.keys->type().scalar(), to, most);
        int64_t first = 0;
        for (const ops::Run& run : runs_of(operation, from.all(), most)) {
            for (const int64_t end = round_down(run.first + run.count, length); first < end;) {
                const int64_t count = std::min(end - first, most);
                sorter.sort(read(from, {first, count}), {count / length, length}, first);
                operation.advance(static_cast<double>(count));
                first += count;
            }
        }
    }
    operation.finish(*from.keys);
    return to;
}

Progress part_of(const Progress& progress, double low, double high) {
    if (!progress) return {};
    return [=](double done) { progress(std::lerp(low, high, done)); };
}

Arrays transposed(Arrays arrays, const std::vector<int64_t>& axes) {
    if (arrays.keys) arrays.keys = transpose(*arrays.keys, axes);
    if (arrays.values) arrays.values = transpose(*arrays.values, axes);
    return arrays;
}

Arrays sort_along(const Arrays& from, Wanted wanted, const Shape& shape, const SortOptions& options) {
    const uint64_t cells = from.keys->size();
    if (!options.axis) return sort_rows(from, wanted, {cells}, static_cast<int64_t>(cells), options.progress);
    const auto axis = static_cast<ptrdiff_t>(ops::checked_axis(*options.axis, shape));
    const auto length = static_cast<int64_t>(shape[axis]);
    if (length == 1 || cells == 0 || cell_count({shape.begin() + axis + 1, shape.end()}) == 1)
        return sort_rows(from, wanted, shape, length, options.progress);

    // The axis moves to the end and back.
    std::vector<int64_t> there(shape.size());
    std::iota(there.begin(), there.end(), 0);
    std::vector<int64_t> back = there;
    std::rotate(there.begin() + axis, there.begin() + axis + 1, there.end());
    std::rotate(back.begin() + axis, back.end() - 1, back.end());
    Arrays arrays = transposed(from, there);
    arrays = sort_rows(arrays, wanted, arrays.keys->shape(), length, part_of(options.progress, 0.2, 0.8));
    arrays = transposed(std::move(arrays), back);
    if (options.progress) options.progress(1);
    return arrays;
}

}  // namespace

Array sort(const Array& keys, const SortOptions& options) {
    ops::scalar_of(keys, "sort");
    return *sort_along({keys}, Wanted::cells, keys.shape(), options).keys;
}

Array argsort(const Array& keys, const SortOptions& options) {
    ops::scalar_of(keys, "argsort");
    return *sort_along({keys}, Wanted::positions, keys.shape().empty() ? Shape{1} : keys.shape(), options)
                .values;
}

SortedPairs sort_pairs(const Array& keys, const Array& values, const SortOptions& options) {
    ops::scalar_of(keys, "sort");
    if (keys.shape() != values.shape()) {
        throw InputError(fmt::format("the keys are {}, but the values are {}: they need the same shape",
                                     format_shape(keys.shape()), format_shape(values.shape())));
    }
    const Arrays sorted = sort_along({keys, values}, Wanted::cells, keys.shape(), options);
    return {*sorted.keys, *sorted.values};
}

}  // namespace widegrid
