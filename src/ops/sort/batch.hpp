// Sorting a batch: as many cells as fit one binding.
#pragma once

#include <cstdint>
#include <optional>

#include "ops/sort/delivery.hpp"
#include "ops/sort/passes.hpp"

namespace widegrid::ops::sorting {

/// The arrays that a sort reads, or those that it fills. Where only the latter have values, those are the
/// keys' positions in their rows.
struct Arrays {
    std::optional<Array> keys;
    std::optional<Array> values;

    [[nodiscard]] std::vector<Array> all() const;
};

/// The most cells of a batch, with the memory that is free now.
int64_t batch_cells(const Operation& operation, const Arrays& from, const Arrays& to);

Pairs read(const Arrays& arrays, const Run& run);

/// Sorts batches of cells of any type into arrays.
class BatchSorter {
public:
    /// No batch has more than `capacity` cells.
    BatchSorter(const Operation& operation, Scalar key, const Arrays& to, int64_t capacity);

    /// Sorts each row, and writes the rows from the cell `first` on.
    void sort(Pairs cells, const Rows& rows, int64_t first) const;
    /// Orders the cells of a run of one long row by their buckets. Positions count from the row's start.
    void split(Pairs cells, const Run& run, const Split& split) const;

private:
    void arrange(Pairs cells, Rows rows, int64_t first, const Split* split) const;
    [[nodiscard]] Pairs keys_for(const Run& run) const;
    [[nodiscard]] Block block_for(const Target& target, const Run& run) const;

    runtime::Context& context_;
    Scalar key_;
    Passes passes_;
    int64_t capacity_;
    std::optional<Target> keys_;
    std::optional<Target> values_;
};

}  // namespace widegrid::ops::sorting
