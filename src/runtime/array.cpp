#include "widegrid/array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "runtime/array_state.hpp"
#include "runtime/transfer.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

using runtime::ArrayState;
using runtime::Pages;

// Pages go back to the context's pool, so the last owner needs its lock too.
void destroy(ArrayState* state) {
    const Device device = state->device;
    const std::scoped_lock lock(device.context().mutex);
    delete state;
}

void check_size(const Box& box, const Type& type, uint64_t expected, uint64_t given) {
    if (given == expected) return;
    throw InputError(fmt::format("{} cells of {} take {} bytes, but {} were given", format_shape(box.shape),
                                 to_string(type), expected, given));
}

// unorm8 has no C++ type of its own.
Scalar on_host(Scalar scalar) {
    return scalar == Scalar::unorm8 ? Scalar::u8 : scalar;
}

}  // namespace

Array::Array(const Device& device, const Shape& shape, const Type& type) {
    if (shape.size() > max_rank) {
        throw InputError(fmt::format("an array has at most {} axes, not {}", max_rank, shape.size()));
    }
    runtime::Context& context = device.context();
    const std::scoped_lock lock(context.mutex);
    const Paging paging = choose_paging(fold(shape), {.cell_bytes = type.size()}, context.limits());
    context.memory.expect_room(describe(shape, type, paging, context.limits()).device_bytes);
    state_.reset(new ArrayState{device, shape, type, Pages(context, paging, type, Pages::Contents::zeros)},
                 destroy);
}

const Device& Array::device() const {
    return state_->device;
}

const Shape& Array::shape() const {
    return state_->shape;
}

const Type& Array::type() const {
    return state_->type;
}

uint64_t Array::size() const {
    return cell_count(shape());
}

Box Array::box() const {
    return {Shape(shape().size(), 0), shape()};
}

Plan Array::plan() const {
    const std::scoped_lock lock(device().context().mutex);
    return describe(shape(), type(), state_->pages.paging(), device().limits());
}

Array Array::clone() const {
    const std::scoped_lock lock(device().context().mutex);
    Array copy = *this;
    copy.state_.reset(
        new ArrayState{device(), shape(), type(), state_->pages.repaged(state_->pages.paging())}, destroy);
    device().context().queue.release();
    return copy;
}

void Array::write_bytes(const Box& box, std::span<const std::byte> bytes) {
    check_size(box, type(), bytes_of(box), bytes.size());
    const std::scoped_lock lock(device().context().mutex);
    runtime::upload(device().context(), state_->pages, shape(), box, bytes);
}

void Array::read_bytes(const Box& box, std::span<std::byte> bytes) const {
    check_size(box, type(), bytes_of(box), bytes.size());
    const std::scoped_lock lock(device().context().mutex);
    runtime::download(device().context(), state_->pages, shape(), box, bytes);
}

void Array::expect(const Type& host) const {
    const bool same_scalars = std::ranges::all_of(
        type().leaves(), [&](const Leaf& leaf) { return on_host(leaf.scalar) == host.scalar(); });
    if (same_scalars && type().size() % host.size() == 0) return;
    throw InputError(fmt::format("the array holds {}, not {}", to_string(type()), to_string(host)));
}

uint64_t Array::bytes_of(const Box& box) const {
    bool inside = box.start.size() == shape().size() && box.shape.size() == shape().size();
    for (size_t axis = 0; inside && axis < shape().size(); ++axis) {
        inside = box.start[axis] <= shape()[axis] && box.shape[axis] <= shape()[axis] - box.start[axis];
    }
    if (!inside) {
        throw InputError(fmt::format("a box of {} from ({}) is not inside an array of {}",
                                     format_shape(box.shape), fmt::join(box.start, ", "),
                                     format_shape(shape())));
    }
    return cell_count(box.shape) * type().size();
}

}  // namespace widegrid
