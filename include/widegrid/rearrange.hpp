// Moving cells about, with NumPy's meanings. Cells of any type keep their bits. Results are new arrays.
//
// Bad arguments throw InputError before anything changes. If `progress` throws, a target is partly written.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "widegrid/array.hpp"
#include "widegrid/kernel.hpp"
#include "widegrid/value.hpp"

namespace widegrid {

/// Python's start:stop:step. Negative ends count from the end of the axis, and ends past it are clipped.
struct Slice {
    std::optional<int64_t> start;
    std::optional<int64_t> stop;
    int64_t step = 1;

    bool operator==(const Slice&) const = default;
};

/// Python's `...`: all of each axis that is not named.
struct Ellipsis {
    bool operator==(const Ellipsis&) const = default;
};

/// Python's `None`: a new axis of one cell.
struct NewAxis {
    bool operator==(const NewAxis&) const = default;
};

/// What stands between NumPy's square brackets. A number picks one position and drops its axis.
using Slices = std::vector<std::variant<int64_t, Slice, Ellipsis, NewAxis>>;

/// Reads "10:20, ::-2, 3, ..., None".
Slices parse_slices(std::string_view text);
/// The shape that `slices` pick from an array.
Shape sliced_shape(const Shape& shape, const Slices& slices);

/// The same cells in the same row-major order.
Array reshape(const Array& array, const Shape& shape, const Progress& progress = {});
/// The same numbers in other cells: last axes become vectors or arrays and back, u8 becomes unorm8 and back,
/// and fields change their order.
Array regroup(const Array& array, const Type& type, const Progress& progress = {});
/// Whether the two types are made of the same numbers.
bool can_regroup(const Type& from, const Type& to);
/// Axis i of the result is the array's `axes[i]`. Without any, the axes are reversed.
Array transpose(const Array& array, const std::vector<int64_t>& axes = {}, const Progress& progress = {});
/// The shape that transpose() gives.
Shape transposed_shape(const Shape& shape, const std::vector<int64_t>& axes = {});
/// Repeats the array along new leading axes, and along its axes of one cell.
Array broadcast(const Array& array, const Shape& shape, const Progress& progress = {});

/// array[slices]
Array slice(const Array& array, const Slices& slices, const Progress& progress = {});
/// target[slices] = source. The source has the target's type, is broadcast, and may share its memory.
void assign(const Array& target, const Slices& slices, const Array& source, const Progress& progress = {});

/// The cells at `indices`, which have any integer type and count from the end if negative. Without an axis
/// they are row-major positions, and the result has their shape. With one, their axes take its place.
Array take(const Array& array, const Array& indices, std::optional<int64_t> axis = {},
           const Progress& progress = {});
/// The shape that take() gives.
Shape taken_shape(const Shape& shape, const Shape& indices, std::optional<int64_t> axis = {});
/// NumPy's put: target.flat[indices] = values. Of equal indices the last wins. The values have the target's
/// type, and start over if they are fewer than the indices. The arrays may share memory.
void scatter(const Array& target, const Array& indices, const Array& values, const Progress& progress = {});

/// array[slices] = value. See Value::pack for the values that a type takes.
void fill(const Array& array, const Value& value, const Slices& slices = {}, const Progress& progress = {});
Array full(const Device& device, const Shape& shape, const Type& type, const Value& value,
           const Progress& progress = {});

}  // namespace widegrid
