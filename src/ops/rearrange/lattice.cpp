#include "ops/rearrange/lattice.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <span>

#include "layout/rounding.hpp"
#include "ops/rearrange/units.hpp"
#include "rearrange_lattice.wgsl.hpp"
#include "rearrange_result.wgsl.hpp"
#include "rearrange_rows.wgsl.hpp"
#include "rearrange_tiles.wgsl.hpp"

namespace widegrid::ops {
namespace {

// What a job has room for.
constexpr size_t most_strides = 17;

// A lattice that counts in units of `unit` bytes. The target's strides are positive and ascend.
struct Copy {
    Lattice lattice;
    int64_t unit = 1;
    std::vector<gpu::Window> windows;

    [[nodiscard]] int64_t per_word() const { return units_per_word(unit); }
};

int64_t positions(std::span<const Stride> strides) {
    int64_t count = 1;
    for (const Stride& stride : strides) count *= stride.count;
    return count;
}

void sort_and_join(Lattice& lattice) {
    std::erase_if(lattice.strides, [](const Stride& stride) { return stride.count == 1; });
    for (Stride& stride : lattice.strides) {
        if (stride.to > 0) continue;
        lattice.from += (stride.count - 1) * stride.from;
        lattice.to += (stride.count - 1) * stride.to;
        stride = {stride.count, -stride.from, -stride.to};
    }
    std::ranges::sort(lattice.strides, {}, &Stride::to);
    std::vector<Stride> joined;
    for (const Stride& stride : lattice.strides) {
        const Stride last = joined.empty() ? Stride{} : joined.back();
        if (stride.from == last.from * last.count && stride.to == last.to * last.count) {
            joined.back().count *= stride.count;
        } else {
            joined.push_back(stride);
        }
    }
    lattice.strides = joined;
}

// Counts in the widest unit that is aligned everywhere, and returns its bytes.
int64_t widen(Lattice& lattice) {
    if (lattice.strides.empty() || lattice.strides[0].from != 1 || lattice.strides[0].to != 1) return 1;
    const std::span outer = std::span(lattice.strides).subspan(1);
    int64_t all = lattice.from | lattice.to | lattice.strides[0].count;
    for (const Stride& stride : outer) all |= stride.from | stride.to;
    const int64_t unit = widest_unit(all);
    lattice.from /= unit;
    lattice.to /= unit;
    lattice.strides[0].count /= unit;
    for (Stride& stride : outer) stride = {stride.count, stride.from / unit, stride.to / unit};
    sort_and_join(lattice);
    return unit;
}

void run(runtime::Context& context, Shader shader, const Copy& copy, int64_t groups,
         std::vector<int64_t> words) {
    const std::vector<Stride>& strides = copy.lattice.strides;
    words.insert(words.begin(), {copy.lattice.from, copy.lattice.to});
    words.resize(11);
    for (const Stride& stride : strides) words.insert(words.end(), {stride.count, stride.from, stride.to});
    // Each unit may take a transaction of its own.
    const int64_t bytes = positions(strides) * 2 * std::max<int64_t>(copy.unit, 4);
    in_units(shader, copy.unit, context.limits())
        .include(wgsl::rearrange_lattice)
        .include(wgsl::rearrange_result)
        .run(context, groups, words, copy.windows, traffic(bytes));
}

// Where the source runs along another axis than the target, and both are long. False if that is not so.
bool copy_tiles(runtime::Context& context, Copy copy) {
    std::vector<Stride>& strides = copy.lattice.strides;
    const auto along = std::ranges::find(strides.begin() + 1, strides.end(), 1, &Stride::from);
    if (strides[0].to != 1 || along == strides.end()) return false;
    std::iter_swap(strides.begin() + 1, along);
    const int64_t piece_bytes = copy.unit * copy.per_word() * copy.per_word();
    const int64_t lanes = lanes_within(context.limits());
    const int64_t room =
        std::min(static_cast<int64_t>(context.limits().max_compute_workgroup_storage_size), lanes * 64);
    int64_t width = piece_bytes == 4 && strides[0].count > 32 ? 64 : 32;
    int64_t height = piece_bytes == 4 && strides[1].count > 32 ? 64 : 32;
    while (width * height > 1 && width * height * piece_bytes > room) (width > height ? width : height) /= 2;
    const int64_t across = ceil_div(strides[0].count, width * copy.per_word());
    const int64_t down = ceil_div(strides[1].count, height * copy.per_word());
    const int64_t covered = across * down * width * height * copy.per_word() * copy.per_word();
    if (width * height < lanes || covered > 4 * strides[0].count * strides[1].count) return false;
    int64_t all = copy.lattice.from | copy.lattice.to | strides[0].count | strides[0].from | strides[1].to;
    for (const Stride& stride : std::span(strides).subspan(2)) all |= stride.from | stride.to;
    run(context,
        Shader("transpose", wgsl::rearrange_tiles)
            .constant("WIDTH", width)
            .constant("HEIGHT", height)
            .constant("TURNS", width * height / lanes)
            .constant("RAGGED", all % copy.per_word() != 0 ? 1 : 0)
            .constant("OUTER", std::ssize(strides) - 2)
            .workgroup_bytes(width * height * piece_bytes),
        copy, across * down * positions(std::span(strides).subspan(2)), {across, down});
    return true;
}

// The invocations of a workgroup that lie along a row of `length`: the most that waste little.
int64_t lanes_along(int64_t length, int64_t most) {
    int64_t lanes = most;
    while (lanes > 1 && round_up(length, lanes) - length > length / (lanes > 8 ? 8 : 2)) lanes /= 2;
    return lanes;
}

void copy_rows(runtime::Context& context, Copy copy) {
    std::vector<Stride>& strides = copy.lattice.strides;
    // A short row takes in the axes that continue it in the target.
    int64_t length = strides[0].count;
    auto outer = strides.begin() + 1;
    for (; outer != strides.end() && length < 128 && outer->to == length * strides[0].to; ++outer)
        length *= outer->count;
    std::sort(outer, strides.end(),
              [](const Stride& a, const Stride& b) { return std::abs(a.from) < std::abs(b.from); });
    const int64_t rows = positions({outer, strides.end()});

    const int64_t per_item = strides[0].to == 1 ? copy.per_word() : 1;
    const bool ragged =
        copy.lattice.to % per_item != 0 ||
        std::any_of(outer, strides.end(), [&](const Stride& each) { return each.to % per_item != 0; });
    const int64_t turns = copy.unit == 16 ? 2 : 4;
    const int64_t items = ceil_div(ceil_div(length + (ragged ? per_item - 1 : 0), per_item), turns);
    const int64_t lanes = lanes_within(context.limits());
    // Rows that share cache lines of the source go to one workgroup.
    const bool shared = rows > 1 && std::abs(outer->from) < std::abs(std::prev(outer)->from);
    const auto together =
        static_cast<int64_t>(std::bit_ceil<uint64_t>(shared ? std::min<int64_t>(outer->count, 16) : 1));
    const int64_t width = rows == 1 ? lanes : lanes_along(items, lanes / together);
    const int64_t across = ceil_div(items, width);
    run(context,
        Shader("a strided copy", wgsl::rearrange_rows)
            .constant("PER_ITEM", per_item)
            .constant("TURNS", turns)
            .constant("INNER", outer - strides.begin() - 1)
            .constant("OUTER", strides.end() - outer),
        copy, across * ceil_div(rows, lanes / width),
        {across, rows, length, std::countr_zero(static_cast<uint64_t>(width))});
}

void dispatch(runtime::Context& context, Copy copy) {
    std::vector<Stride>& strides = copy.lattice.strides;
    if (strides.empty()) strides.push_back({1, 1, 1});
    if (strides.size() <= most_strides) {
        if (!copy_tiles(context, copy)) copy_rows(context, copy);
        return;
    }
    const auto shortest = std::ranges::min_element(strides.rbegin(), strides.rend(), {}, &Stride::count);
    const Stride peeled = *shortest;
    strides.erase(std::prev(shortest.base()));
    for (int64_t i = 0; i < peeled.count; ++i) {
        dispatch(context, copy);
        copy.lattice.from += peeled.from;
        copy.lattice.to += peeled.to;
    }
}

}  // namespace

void copy_lattice(runtime::Context& context, const gpu::Window& from, const gpu::Window& to,
                  Lattice lattice) {
    sort_and_join(lattice);
    const int64_t unit = widen(lattice);
    dispatch(context, {std::move(lattice), unit, {from, to}});
}

}  // namespace widegrid::ops
