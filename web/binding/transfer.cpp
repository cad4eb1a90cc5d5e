#include "transfer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "layout/box.hpp"
#include "layout/convert.hpp"

namespace widegrid::web {
namespace {

constexpr uint64_t slab_bytes = uint64_t{8} << 20;

bool holds_records(const Type& type) {
    return items_of(type).type.kind() == Type::Kind::record;
}

}  // namespace

uint64_t cell_length(const Type& type) {
    return holds_records(type) ? type.size() : type.leaves().size();
}

Transfer::Transfer(Array array, Box box, Scalar scalar, Progress progress)
    : array_(std::move(array)),
      box_(std::move(box)),
      progress_(std::move(progress)),
      packed_(holds_records(array_.type())),
      theirs_(packed_ ? array_.type() : scalar),
      their_shape_(box_.shape),
      their_cell_bytes_(cell_length(array_.type()) * size_of(scalar)),
      slab_cells_(slab_bytes / std::max<uint64_t>(array_.type().size(), their_cell_bytes_)) {
    check_inside(box_, array_.shape());
    if (packed_ && scalar != Scalar::u8)
        throw InputError("records go in and out as packed bytes, in a Uint8Array");
    if (packed_) return;
    for (const uint64_t axis : items_of(array_.type()).axes) their_shape_.push_back(axis);
}

uint64_t Transfer::length() const {
    return cell_count(box_.shape) * cell_length(array_.type());
}

void Transfer::upload(const val& typed_array) {
    if (const auto given = static_cast<uint64_t>(typed_array["length"].as<double>()); given != length()) {
        throw InputError(fmt::format("{} cells of {} take {} {}, but {} were given", format_shape(box_.shape),
                                     to_string(array_.type()), length(), packed_ ? "bytes" : "numbers",
                                     given));
    }
    const Conversion convert(theirs_, their_shape_, array_.type(), "the data");
    bool rounded = false;
    const auto cells_of = [&](const Box& slab, const val& part) -> std::span<const std::byte> {
        heap_view(numbers_).call<void>("set", part);
        if (convert.keeps_bytes()) return numbers_;
        rounded |= convert(slab, numbers_, room_for_cells(slab));
        return cells_;
    };
    if (!convert.keeps_bytes() && cell_count(box_.shape) > slab_cells_)
        for_each(typed_array, {},
                 [&](const Box& slab, const Box&, const val& part) { cells_of(slab, part); });
    for_each(typed_array, progress_, [&](const Box& slab, const Box& place, const val& part) {
        array_.write_bytes(place, cells_of(slab, part));
    });
    if (rounded) array_.device().note(convert.rounding_note());
}

void Transfer::download(const val& typed_array) {
    const Conversion convert(array_.type(), box_.shape, theirs_, "the array");
    for_each(typed_array, progress_, [&](const Box& slab, const Box& place, const val& part) {
        array_.read_bytes(place, convert.keeps_bytes() ? std::span(numbers_) : room_for_cells(slab));
        if (!convert.keeps_bytes()) convert(convert.result_box(slab), cells_, numbers_);
        part.call<void>("set", heap_view(numbers_));
    });
}

void Transfer::for_each(const val& typed_array, const Progress& progress, const Visit& visit) {
    const auto total = static_cast<double>(cell_count(box_.shape) * their_cell_bytes_);
    double done = 0;
    for_each_slab(box_.shape, slab_cells_, [&](const Box& slab) {
        // JavaScript would throw through the engine's stack.
        if (typed_array["byteLength"].as<double>() != total)
            throw InputError("the typed array was detached or resized while it was in use");
        Box place = slab;
        for (size_t axis = 0; axis < place.start.size(); ++axis) place.start[axis] += box_.start[axis];
        numbers_.resize(static_cast<size_t>(cell_count(slab.shape) * their_cell_bytes_));
        const double offset = typed_array["byteOffset"].as<double>() + done;
        visit(slab, place, val::global("Uint8Array").new_(typed_array["buffer"], offset, numbers_.size()));
        done += static_cast<double>(numbers_.size());
        if (progress) progress(done / total);
    });
}

std::span<std::byte> Transfer::room_for_cells(const Box& slab) {
    cells_.resize(static_cast<size_t>(cell_count(slab.shape) * array_.type().size()));
    return cells_;
}

}  // namespace widegrid::web
