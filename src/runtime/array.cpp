#include "widegrid/array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "layout/convert.hpp"
#include "layout/repack.hpp"
#include "runtime/array_state.hpp"
#include "runtime/converted.hpp"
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

bool holds_structs(const HostLayout& host) {
    return items_of(host.type).type.kind() == Type::Kind::record;
}

// Visits the slabs of a box, each with its share of the objects and with room for its packed cells.
template <class Byte, class Visit>
void in_slabs(const Box& box, const Type& type, const HostLayout& host, std::span<Byte> objects,
              const Visit& visit) {
    constexpr uint64_t slab_bytes = uint64_t{16} << 20;
    std::vector<std::byte> cells;
    for_each_slab(box.shape, slab_bytes / type.size(), [&](Box slab) {
        for (size_t axis = 0; axis < box.start.size(); ++axis) slab.start[axis] += box.start[axis];
        const auto count = static_cast<size_t>(cell_count(slab.shape));
        cells.resize(count * type.size());
        visit(slab, objects.first(count * host.size), cells);
        objects = objects.subspan(count * host.size);
    });
}

}  // namespace

void ArrayState::return_home(bool changed) {
    if (!home || pages.borrowed()) return;
    const Pages away = std::exchange(pages, *home);
    if (changed) pages.assign(away);
}

Array runtime::make_array(const Device& device, const Shape& shape, Pages pages) {
    if (shape.size() > max_rank)
        throw InputError(fmt::format("an array has at most {} axes, not {}", max_rank, shape.size()));
    const Type type = pages.form().type;
    const std::shared_ptr<ArrayState> state(new ArrayState{device, shape, type, std::move(pages)}, destroy);
    if (state->pages.borrowed()) state->home = state->pages;
    return Array(state);
}

Array::Array(const Device& device, const Shape& shape, const Type& type, Storage storage) {
    runtime::Context& context = device.context();
    const std::scoped_lock lock(context.mutex);
    const Form form = context.new_form(shape, type, storage);
    const Paging paging = choose_paging(fold(shape), form.needs(), context.limits());
    context.memory.expect_room(describe(shape, form, paging, context.limits()).device_bytes);
    *this = runtime::make_array(device, shape, Pages(context, paging, form, Pages::Contents::zeros));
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
    return describe(shape(), state_->pages.form(), state_->pages.paging(), device().limits());
}

Array Array::clone() const {
    const std::scoped_lock lock(device().context().mutex);
    const Pages& pages = state_->pages;
    Array copy = runtime::make_array(device(), shape(), pages.copied(pages.paging(), pages.form()));
    device().context().queue.release();
    return copy;
}

void Array::move_to(Storage storage) {
    runtime::Context& context = device().context();
    const std::scoped_lock lock(context.mutex);
    const Form form = context.new_form(shape(), type(), storage);
    Pages& pages = state_->pages;
    if ((form.format != nullptr) == (pages.form().format != nullptr)) return;
    if (pages.borrowed())
        throw InputError("a wrapped array stays in its caller's memory; clone it, and move the clone");
    if (form.planes != pages.form().planes) {
        // The layout of a caller's buffer has no counterpart in textures, so its cells go by way of the host.
        pages = runtime::converted(*this, type(), "the array", storage).state().pages;
    } else {
        pages = pages.copied(form);
    }
    state_->needs = {};
    context.queue.release();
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

uint64_t Array::objects_in(const Box& box, const HostLayout& host) const {
    if (holds_structs(host)) {
        const Repacking matched(host, type());
        return bytes_of(box) / type().size();
    }
    const bool same_scalars = std::ranges::all_of(
        type().leaves(), [&](const Leaf& leaf) { return on_host(leaf.scalar) == host.type.scalar(); });
    if (same_scalars && type().size() % host.size == 0) return bytes_of(box) / host.size;
    throw InputError(fmt::format("the array holds {}, not {}", to_string(type()), to_string(host.type)));
}

void Array::write_objects(const Box& box, const HostLayout& host, std::span<const std::byte> objects) {
    check_size(box, type(), objects_in(box, host) * host.size, objects.size());
    if (!holds_structs(host)) {
        write_bytes(box, objects);
        return;
    }
    const Repacking repacking(host, type());
    in_slabs(box, type(), host, objects, [&](const Box& slab, auto part, std::span<std::byte> cells) {
        repacking.pack(part, cells);
        write_bytes(slab, cells);
    });
}

void Array::read_objects(const Box& box, const HostLayout& host, std::span<std::byte> objects) const {
    if (!holds_structs(host)) {
        read_bytes(box, objects);
        return;
    }
    const Repacking repacking(host, type());
    in_slabs(box, type(), host, objects, [&](const Box& slab, auto part, std::span<std::byte> cells) {
        read_bytes(slab, cells);
        repacking.unpack(cells, part);
    });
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
