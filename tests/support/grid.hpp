// Arrays on the host, to compare the device's with.
//
// Every leaf is held as a whole number, its code, so that all comparisons are exact. The code of an integer
// or a float is its value; that of a bool is 0 or 1; that of a unorm8 is its byte.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <span>
#include <vector>

#include "support/random.hpp"
#include "widegrid/array.hpp"
#include "widegrid/value.hpp"

namespace widegrid::test {

using Codes = std::vector<int64_t>;

struct Grid {
    Shape shape;
    Type type;
    std::vector<Codes> leaves;  ///< For each leaf, its code in every cell.
};

/// What a leaf holds after a kernel stores `value` in it: rounded to nearest, and saturated.
int64_t stored_code(Scalar scalar, double value);
int64_t random_code(Random& random, Scalar scalar);
/// The value whose leaves have these codes.
Value value_of(const Type& type, std::span<const int64_t> codes);

Grid zero_grid(const Shape& shape, const Type& type);
Grid random_grid(Random& random, const Shape& shape, const Type& type);

/// The cells as the host holds them.
std::vector<std::byte> pack(const Grid& grid);
/// For messages: "70x53 f32 in 4 buffer pages of 32x32".
std::string describe(const Array& array);

/// The position of a flat index.
Shape coordinates(const Shape& shape, uint64_t flat);

void write(Array& array, const Shape& start, const Grid& grid);
Array upload(const Device& device, const Grid& grid, Storage storage = Storage::automatic);
/// Whether the box of `array` at `start` equals `expected`. If not, names the first wrong cell.
testing::AssertionResult holds(const Array& array, const Shape& start, const Grid& expected);
testing::AssertionResult holds(const Array& array, const Grid& expected);

/// Axes just below, at and above the sizes of vectors, workgroups and pages; now and then thin or empty.
Shape random_shape(Random& random, uint32_t rank, uint64_t most_cells);
/// A shape of `cells` cells or a few more.
Shape shape_of_about(Random& random, uint32_t rank, uint64_t cells);

std::vector<Scalar> all_scalars();
/// A scalar, or a vector, array or struct, possibly nested.
Type random_type(Random& random, const std::vector<Scalar>& scalars, bool composite);

}  // namespace widegrid::test
