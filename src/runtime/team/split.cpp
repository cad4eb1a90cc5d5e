#include "runtime/team/split.hpp"

#include <algorithm>
#include <vector>

#include "layout/box.hpp"
#include "layout/rounding.hpp"
#include "runtime/array_state.hpp"

namespace widegrid::runtime {

Rows intersect(const Rows& a, const Rows& b) {
    const int64_t low = std::max(a.low, b.low);
    return {low, std::max(low, std::min(a.high, b.high))};
}

int64_t row_unit(const Shape& shape) {
    return shape.size() == 1 ? 16 : 1;
}

Rows rows_of(const Shape& shape, uint32_t rank, uint32_t ranks) {
    const auto rows = static_cast<int64_t>(shape.front());
    const int64_t units = ceil_div(rows, row_unit(shape));
    const auto start = [&](int64_t of) {
        return std::min(rows, row_unit(shape) * ((units / ranks * of) + std::min(of, units % ranks)));
    };
    return {start(rank), start(int64_t{rank} + 1)};
}

Rows own_rows(const Team& team, const Shape& shape) {
    return rows_of(shape, team.rank(), team.size());
}

Box box_of(const Shape& shape, const Rows& rows) {
    return box_within(whole_box(shape), rows);
}

Box box_within(Box box, const Rows& rows) {
    const auto low = static_cast<int64_t>(box.start.front());
    const Rows both = intersect({low, low + static_cast<int64_t>(box.shape.front())}, rows);
    box.start.front() = static_cast<uint64_t>(both.low);
    box.shape.front() = static_cast<uint64_t>(both.count());
    return box;
}

size_t split_axis(const Shape& shape) {
    return 3 - std::min<size_t>(shape.size(), 3);
}

Region region_of(const Shape& shape, const Rows& rows) {
    Shape row = shape;
    row.front() = 1;
    Region region{.high = fold(row)};
    const size_t axis = split_axis(shape);
    region.low[axis] = rows.low * region.high[axis];
    region.high[axis] *= rows.high;
    return region;
}

Box Part::local(Box inner) const {
    for (size_t axis = 0; axis < box.start.size(); ++axis) inner.start[axis] -= box.start[axis];
    return inner;
}

Box Part::global(Box inner) const {
    for (size_t axis = 0; axis < box.start.size(); ++axis) inner.start[axis] += box.start[axis];
    return inner;
}

uint64_t cells_before(const Box& rows) {
    if (rows.shape.empty()) return 0;
    Shape before = rows.shape;
    before.front() = rows.start.front();
    return cell_count(before);
}

Part part_of(const Array& array) {
    const Team* team = team_of(array.device());
    if (team == nullptr) return {array, array.box()};
    const Shape& shape = array.shape();
    return {array.state().part.value(), shape.empty() ? Box{} : box_of(shape, own_rows(*team, shape))};
}

Array counted_cells(const Array& array) {
    const Team* team = team_of(array.device());
    if (team != nullptr && team->rank() > 0 && array.shape().empty())
        return {*team->local, {0}, array.type()};
    return part_of(array).cells;
}

Array make_split(const Device& device, const Shape& shape, const std::function<Array(const Box&)>& make) {
    Team& team = *team_of(device);
    std::optional<Array> split;
    team.together([&] {
        cell_count(shape);  // Refuses a shape that is too large as a whole.
        Array part = make(shape.empty() ? Box{} : box_of(shape, own_rows(team, shape)));
        const std::scoped_lock lock(device.context().mutex);
        split = make_array(device, shape, Pages::none(device.context(), part.state().pages.form()));
        split->state().part = std::move(part);
    });
    return *split;
}

void copy_rows(const Array& from, const Rows& rows, Array to, int64_t first) {
    const Box source = box_of(from.shape(), rows);
    if (cell_count(source.shape) == 0) return;
    const Box target = box_of(to.shape(), {first, first + rows.count()});
    const std::scoped_lock lock(from.device().context().mutex);
    const ArrayState& a = from.state();
    ArrayState& b = to.state();
    if (!a.store && !b.store && a.pages.form().planes == b.pages.form().planes) {
        const Region region = region_of(from.shape(), rows);
        b.pages.assign(a.pages, region, region_of(to.shape(), {first, first}).low - region.low);
        return;
    }
    constexpr uint64_t slab_bytes = uint64_t{16} << 20;
    std::vector<std::byte> cells;
    for_each_slab(source.shape, slab_bytes / from.type().size(), [&](Box slab) {
        cells.resize(static_cast<size_t>(cell_count(slab.shape) * from.type().size()));
        const uint64_t row = slab.start.front();
        slab.start.front() = row + source.start.front();
        from.read_bytes(slab, cells);
        slab.start.front() = row + target.start.front();
        to.write_bytes(slab, cells);
    });
}

}  // namespace widegrid::runtime
