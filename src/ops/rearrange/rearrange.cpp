#include "widegrid/rearrange.hpp"

#include <fmt/format.h>

#include "ops/rearrange/runs.hpp"
#include "ops/rearrange/source.hpp"
#include "ops/rearrange/split_selection.hpp"
#include "ops/rearrange/strided.hpp"
#include "runtime/team/split.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

Array copy_of(const Array& array, const ops::Selection& selection, const Progress& progress) {
    if (runtime::team_of(array.device()) != nullptr) {
        return runtime::make_split(array.device(), selection.shape(), [&](const Box& own) {
            const ops::Selected source = ops::fetch_selected(array, ops::within_rows(selection, own));
            return copy_of(source.cells, source.selection, progress);
        });
    }
    ops::Operation operation("a copy", {array}, progress);
    const Array result = operation.allocate(selection.shape(), array.type());
    operation.expect(static_cast<double>(result.size()));
    copy_selection(operation, array, selection, result, ops::sliced(result.shape()));
    return operation.finish(result);
}

void copy_into(const Array& target, ops::Selection to, const Array& source, ops::Selection from,
               const Progress& progress) {
    if (runtime::team_of(target.device()) != nullptr && target.device() == source.device()) {
        runtime::on_every_rank(target.device(), [&] {
            const Array own = ops::keep_own(target, to, &from);
            const ops::Selected cells = ops::fetch_selected(source, from);
            copy_into(own, to, cells.cells, cells.selection, progress);
        });
        return;
    }
    ops::Operation operation("a copy between devices", {target, source}, progress);
    operation.expect(static_cast<double>(cell_count(to.shape())));
    copy_selection(operation, ops::apart_from(target, source), from, target, to);
    operation.finish(target);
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
    ops::Operation operation("reshape", {array}, progress);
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
    copy_into(target, to, source, ops::repeated(source.shape(), to.shape()), progress);
}

void fill(const Array& array, const Value& value, const Slices& slices, const Progress& progress) {
    const std::vector<std::byte> cell = value.pack(array.type(), "the value");
    ops::Selection to = ops::sliced(array.shape(), slices);
    runtime::on_every_rank(array.device(), [&] {
        const Array own = ops::keep_own(array, to);
        ops::Operation operation("fill", {own}, progress);
        operation.expect(static_cast<double>(cell_count(to.shape())));
        fill_selection(operation, cell, own, to);
        operation.finish(own);
    });
}

Array full(const Device& device, const Shape& shape, const Type& type, const Value& value,
           const Progress& progress) {
    const std::vector<std::byte> cell = value.pack(type, "the value");
    if (const runtime::Team* team = runtime::team_of(device)) {
        return runtime::make_split(device, shape, [&](const Box& own) {
            return full(*team->local, own.shape, type, value, progress);
        });
    }
    ops::Operation operation("fill", {Array(device, {0}, type)}, progress);
    const Array result = operation.allocate(shape, type);
    operation.expect(static_cast<double>(result.size()));
    fill_selection(operation, cell, result, ops::sliced(shape));
    return operation.finish(result);
}

}  // namespace widegrid
