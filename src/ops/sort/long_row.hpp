// Sorting a row that is longer than a batch.
//
// Keys sampled from the row divide it into buckets that should each fit a batch. One pass orders each run of
// the row by bucket; a second collects each bucket's pieces and sorts them. A bucket that is too large after
// all is a long row in its turn.
#pragma once

#include <cstdint>

#include "ops/sort/batch.hpp"

namespace widegrid::ops::sorting {

/// Sorts the cells of `row` into the same cells of `to`, and advances the operation by their number.
/// Positions travel as single words in rows of up to `most_in_a_word` cells.
void sort_long_row(Operation& operation, const Arrays& from, const Arrays& to, const Run& row,
                   int64_t most_in_a_word = int64_t{1} << 32);

}  // namespace widegrid::ops::sorting
