#include "widegrid/array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "layout/box.hpp"
#include "layout/cast.hpp"
#include "layout/convert.hpp"
#include "layout/repack.hpp"
#include "runtime/array_state.hpp"
#include "runtime/repack.hpp"
#include "runtime/team/fetch.hpp"
#include "runtime/transfer.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

using runtime::ArrayState;
using runtime::Pages;

using Direction = runtime::Transfer::Direction;

void transfer(ArrayState& state, Direction direction, const Box& box, std::byte* cells) {
    runtime::Context& context = state.device.context();
    if (state.store) {
        runtime::copy_box(context.workers, direction, *state.store, state.shape, state.type.size(), box,
                          cells);
    } else {
        runtime::transfer_box(context, direction, state.pages, state.shape, box, cells);
    }
}

bool is_split(const Array& array) {
    return runtime::team_of(array.device()) != nullptr;
}

void write_own_rows(const Array& array, const Box& box, std::span<const std::byte> bytes) {
    runtime::Part part = runtime::part_of(array);
    if (bytes.empty()) return;
    Box own = box;
    if (!box.shape.empty()) {
        own = runtime::box_within(box, runtime::own_rows(*runtime::team_of(array.device()), array.shape()));
        if (own.shape.front() == 0) return;
        const auto row = static_cast<size_t>(bytes.size() / box.shape.front());
        bytes = bytes.subspan(static_cast<size_t>(own.start.front() - box.start.front()) * row,
                              static_cast<size_t>(own.shape.front()) * row);
    }
    part.cells.write_bytes(part.local(own), bytes);
}

void check_size(const Box& box, const Type& type, uint64_t expected, uint64_t given) {
    if (given == expected) return;
    throw InputError(fmt::format("{} cells of {} take {} bytes, but {} were given", format_shape(box.shape),
                                 to_string(type), expected, given));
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

Array::Array(const Device& device, const Shape& shape, const Type& type, Storage storage)
    : Array(runtime::make_zeros(device, shape, type, storage, [](runtime::HostMemory& host, uint64_t bytes) {
          return host.allocate(bytes, Pages::Contents::zeros);
      })) {}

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
    if (is_split(*this)) return state_->part->plan();
    const std::scoped_lock lock(device().context().mutex);
    return state_->plan();
}

Array Array::clone() const {
    if (is_split(*this))
        return runtime::make_split(device(), shape(), [&](const Box&) { return state_->part->clone(); });
    const std::scoped_lock lock(device().context().mutex);
    const Pages& pages = state_->pages;
    runtime::Context& context = device().context();
    const auto on_host = [&] {
        return runtime::make_array(device(), shape(), Pages::none(context, pages.form()), state_->snapshot());
    };
    if (state_->store) return on_host();
    try {
        Array copy = runtime::make_array(device(), shape(), pages.copied(pages.paging(), pages.form()));
        context.queue.release();
        return copy;
    } catch (const OutOfMemory&) {
        return on_host();
    }
}

void Array::move_to(Storage storage) {
    if (is_split(*this)) {
        runtime::on_every_rank(device(), [&] { state_->part->move_to(storage); });
        return;
    }
    runtime::Context& context = device().context();
    const std::scoped_lock lock(context.mutex);
    const Form form = context.new_form(shape(), type(), storage);
    Pages& pages = state_->pages;
    if ((form.format != nullptr) == (pages.form().format != nullptr)) return;
    if (pages.borrowed())
        throw InputError("a wrapped array stays in its caller's memory; clone it, and move the clone");
    // The layout of a caller's buffer has no counterpart in textures, so such cells go by way of the host.
    if (form.planes != pages.form().planes || context.memory.room() < 2 * state_->device_bytes())
        state_->move_to_host();
    pages = state_->store ? Pages::none(context, form) : pages.copied(form);
    state_->needs = {};
    context.queue.release();
}

void Array::write_bytes(const Box& box, std::span<const std::byte> bytes) {
    check_size(box, type(), bytes_of(box), bytes.size());
    if (is_split(*this)) {
        write_own_rows(*this, box, bytes);
        return;
    }
    const std::scoped_lock lock(device().context().mutex);
    state_->thaw();
    transfer(*state_, Direction::up, box, const_cast<std::byte*>(bytes.data()));  // Only read.
}

void Array::read_bytes(const Box& box, std::span<std::byte> bytes) const {
    check_size(box, type(), bytes_of(box), bytes.size());
    if (is_split(*this)) {
        shape().empty() ? state_->part->read_bytes(box, bytes) : runtime::fetch_bytes(*this, box, bytes);
        return;
    }
    const std::scoped_lock lock(device().context().mutex);
    transfer(*state_, Direction::down, box, bytes.data());
}

uint64_t Array::objects_in(const Box& box, const HostLayout& host) const {
    if (holds_structs(host)) {
        const Repacking matched(host, type());
        return bytes_of(box) / type().size();
    }
    const bool same_scalars = std::ranges::all_of(
        type().leaves(), [&](const Leaf& leaf) { return plain(leaf.scalar) == host.type.scalar(); });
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
    if (is_split(*this)) {  // Ranks with different boxes would read different numbers of slabs.
        std::vector<std::byte> cells(static_cast<size_t>(bytes_of(box)));
        read_bytes(box, cells);
        repacking.unpack(cells, objects);
        return;
    }
    in_slabs(box, type(), host, objects, [&](const Box& slab, auto part, std::span<std::byte> cells) {
        read_bytes(slab, cells);
        repacking.unpack(cells, part);
    });
}

uint64_t Array::bytes_of(const Box& box) const {
    check_inside(box, shape());
    return cell_count(box.shape) * type().size();
}

}  // namespace widegrid
