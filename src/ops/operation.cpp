#include "ops/operation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "layout/rounding.hpp"
#include "runtime/array_state.hpp"
#include "runtime/residency.hpp"
#include "runtime/team/team.hpp"

namespace widegrid::ops {
namespace {

constexpr uint64_t small_scratch_bytes = uint64_t{64} << 20;
constexpr uint64_t most_scratch_bytes = uint64_t{4} << 30;

}  // namespace

Operation::Operation(std::string_view name, std::vector<Array> arrays, Progress progress)
    : arrays_(std::move(arrays)), turn_(context().mutex), progress_(std::move(progress)) {
    runtime::refuse_team(device(), name);
    for (const Array& array : arrays_) {
        if (array.device() != device()) throw InputError("the arrays are on different devices");
        array.state().last_use = ++context().clock;
    }
    const auto scratch = static_cast<uint64_t>(scratch_bytes());
    runtime::make_room(context(), scratch, {});
    for (const Array& array : arrays_) {
        // An array that was displaced comes back, if that crowds nothing.
        if (array.state().store && context().memory.room() >= scratch + (3 * array.state().device_bytes()))
            array.state().move_to_device();
    }
}

int64_t Operation::scratch_bytes() const {
    const uint64_t half = std::bit_floor(context().memory.capacity() / 2);
    return static_cast<int64_t>(
        std::clamp(half / 2, std::min(half, small_scratch_bytes), most_scratch_bytes));
}

int64_t Operation::block_cells(int64_t binding_bytes, int64_t scratch_bytes) const {
    const int64_t cells = std::min(static_cast<int64_t>(max_page_bytes(context().limits())) / binding_bytes,
                                   this->scratch_bytes() / std::max<int64_t>(scratch_bytes, 1));
    if (cells < 16) {
        throw InputError(
            fmt::format("the device's limits or budget are too small for cells of {} bytes: a "
                        "binding must hold 16 of them",
                        binding_bytes));
    }
    return round_down(std::min(cells, max_page_side), cells < 256 ? 16 : 256);
}

Array Operation::allocate(const Shape& shape, const Type& type, Storage storage) {
    using runtime::Pages;
    const Form form = context().new_form(shape, type, storage);
    Paging paging = choose_paging(fold(shape), form.needs(), context().limits());
    if (form.medium != Medium::image && paging.pages() > 0 && !paging.is_cut(x_axis))
        paging.pitch = paging.grid[x_axis];
    const uint64_t needed = describe(shape, form, paging, context().limits()).device_bytes + scratch_bytes();
    if (needed <= context().memory.capacity()) runtime::make_room(context(), needed, arrays_);
    try {
        context().memory.expect_room(paging.pages() > 0 ? needed : 0);
        return runtime::make_array(device(), shape, Pages(context(), paging, form, Pages::Contents::any));
    } catch (const OutOfMemory&) {
        return runtime::make_array(
            device(), shape, Pages::none(context(), form),
            context().host.allocate(cell_count(shape) * type.size(), Pages::Contents::any));
    }
}

void Operation::advance(double work) {
    done_ += work;
    if (progress_ && expected_ > 0) progress_(std::min(done_ / expected_, 1.0));
}

Array Operation::finish(Array result) const {
    context().queue.release();
    return result;
}

size_t checked_axis(int64_t axis, const Shape& shape) {
    const int64_t rank = std::ssize(shape);
    if (axis < -rank || axis >= rank)
        throw InputError(fmt::format("an array of {} has no axis {}", format_shape(shape), axis));
    return static_cast<size_t>(axis < 0 ? axis + rank : axis);
}

Scalar scalar_of(const Array& array, std::string_view algorithm) {
    if (array.type().kind() == Type::Kind::scalar) return array.type().scalar();
    throw InputError(
        fmt::format("{} takes an array of single numbers, not of {}", algorithm, to_string(array.type())));
}

}  // namespace widegrid::ops
