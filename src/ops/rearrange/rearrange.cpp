#include "widegrid/rearrange.hpp"

#include <fmt/format.h>

#include "ops/rearrange/runs.hpp"
#include "ops/rearrange/source.hpp"
#include "ops/rearrange/strided.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

Array copy_of(const Array& array, const ops::Selection& selection, const Progress& progress) {
    ops::Operation operation({array}, progress);
    const Array result = operation.allocate(selection.shape(), array.type());
    operation.expect(static_cast<double>(result.size()));
    copy_selection(operation, array, selection, result, ops::sliced(result.shape()));
    return operation.finish(result);
}

}  // namespace

Shape sliced_shape(const Shape& shape, const Slices& slices) {
    return ops::sliced(shape, slices).shape();
}

Shape transposed_shape(const Shape& shape, const std::vector<int64_t>& axes) {
    return ops::permuted(shape, axes).shape();
}

Array reshape(const Array& array, const Shape& shape, const Progress& progress) {
    if (cell_count(shape) != array.size()) {
        throw InputError(fmt::format("an array of {} has {} cells, but the shape {} has {}",
                                     format_shape(array.shape()), array.size(), format_shape(shape),
                                     cell_count(shape)));
    }
    ops::Operation operation({array}, progress);
    const Array result = operation.allocate(shape, array.type());
    operation.expect(static_cast<double>(result.size()));
    copy_in_order(operation, array, result);
    return operation.finish(result);
}

Array transpose(const Array& array, const std::vector<int64_t>& axes, const Progress& progress) {
    return copy_of(array, ops::permuted(array.shape(), axes), progress);
}

Array broadcast(const Array& array, const Shape& shape, const Progress& progress) {
    if (shape.size() < array.shape().size()) {
        throw InputError(fmt::format("an array of {} cannot be broadcast to {}, which has fewer axes",
                                     format_shape(array.shape()), format_shape(shape)));
    }
    return copy_of(array, ops::repeated(array.shape(), shape), progress);
}

Array slice(const Array& array, const Slices& slices, const Progress& progress) {
    return copy_of(array, ops::sliced(array.shape(), slices), progress);
}

void assign(const Array& target, const Slices& slices, const Array& source, const Progress& progress) {
    ops::require_same_type(target, source);
    const ops::Selection to = ops::sliced(target.shape(), slices);
    const ops::Selection from = ops::repeated(source.shape(), to.shape());
    ops::Operation operation({target, source}, progress);
    operation.expect(static_cast<double>(cell_count(to.shape())));
    copy_selection(operation, ops::apart_from(target, source), from, target, to);
    operation.finish(target);
}

void fill(const Array& array, const Value& value, const Slices& slices, const Progress& progress) {
    const std::vector<std::byte> cell = value.pack(array.type(), "the value");
    const ops::Selection to = ops::sliced(array.shape(), slices);
    ops::Operation operation({array}, progress);
    operation.expect(static_cast<double>(cell_count(to.shape())));
    fill_selection(operation, cell, array, to);
    operation.finish(array);
}

Array full(const Device& device, const Shape& shape, const Type& type, const Value& value,
           const Progress& progress) {
    const std::vector<std::byte> cell = value.pack(type, "the value");
    ops::Operation operation({Array(device, {0}, type)}, progress);
    const Array result = operation.allocate(shape, type);
    operation.expect(static_cast<double>(result.size()));
    fill_selection(operation, cell, result, ops::sliced(shape));
    return operation.finish(result);
}

}  // namespace widegrid
