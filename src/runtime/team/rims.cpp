#include "runtime/team/rims.hpp"

#include <algorithm>
#include <cmath>

#include "codegen/frame.hpp"
#include "layout/rounding.hpp"

namespace widegrid::runtime {
namespace {

// The cell updates that a fast GPU could make in the fixed time of one exchange.
constexpr double exchange_cells = 1e9;

}  // namespace

uint64_t steps_per_exchange(const Shape& shape, uint32_t ranks, const Spread& spread, bool streams) {
    const auto rows = static_cast<double>(rows_of(shape, 0, ranks).count());
    const double row_cells = static_cast<double>(cell_count(shape)) / static_cast<double>(shape.front());
    const auto reach = static_cast<double>(spread.rows);
    // With a halo of H rows, rims and interior compute 3 H rows more than the part has.
    const double balanced = std::sqrt(exchange_cells / (3 * reach * row_cells));
    // A part that streams makes a trip to the device for each exchange, so fewer are better.
    const double most = std::min(rows / (streams ? 8 : 16), codegen::horizon / 4.0) / reach;
    const auto steps = static_cast<uint64_t>(std::max(streams ? most : std::min(balanced, most), 1.0));
    // Fused passes divide these.
    for (const uint64_t unit : {48, 24, 8, 4}) {
        if (steps >= unit) return round_down(steps, unit);
    }
    return steps;
}

Sections sections_of(const Shape& shape, const Rows& own, int64_t halo, bool periodic) {
    const Rows all{0, static_cast<int64_t>(shape.front())};
    if (own.count() == 0 || own == all || halo == 0) return {own, {}};
    if (periodic && halo > all.high) return {{}, {{own, all, true}}};
    const auto rim = [&](const Rows& result) {
        const Rows grown{result.low - halo, result.high + halo};
        return Rim{result, periodic ? grown : intersect(grown, all)};
    };
    const Rows interior{periodic || own.low > 0 ? own.low + halo : own.low,
                        periodic || own.high < all.high
                            ? round_down(std::max(own.high - halo, own.low), row_unit(shape))
                            : own.high};
    if (interior.count() == 0) return {{}, {rim(own)}};
    Sections sections{interior, {}};
    for (const Rows& result : {Rows{own.low, interior.low}, Rows{interior.high, own.high}}) {
        if (result.count() > 0) sections.rims.push_back(rim(result));
    }
    return sections;
}

Shape shape_of(const Shape& shape, const Rim& rim) {
    // Shaders are specialised on how the last group of a row meets the edge.
    const int64_t padding =
        floor_mod(static_cast<int64_t>(shape.front()) - rim.held.count(), row_unit(shape));
    Shape result = shape;
    result.front() = static_cast<uint64_t>(rim.held.count() + padding);
    return result;
}

Bounds bounds_of(const Shape& shape, const Rows& held, const Rows& result) {
    const Extent offset = region_of(shape, held).low;
    const Region own = region_of(shape, result).shifted(Extent{} - offset);
    Bounds bounds{offset, region_of(shape, held).shifted(Extent{} - offset), own, own};
    bounds.cut[split_axis(shape)] = result != Rows{0, static_cast<int64_t>(shape.front())};
    return bounds;
}

Bounds bounds_of(const Shape& shape, const Rim& rim) {
    Bounds bounds = bounds_of(shape, rim.held, rim.whole ? rim.held : rim.result);
    if (rim.whole) bounds.counted = region_of(shape, rim.result);
    return bounds;
}

std::vector<Import> imports_of(const Shape& shape, const Rows& own, const Rim& rim) {
    const auto rows = static_cast<int64_t>(shape.front());
    const auto import = [&](const Rows& stretch, int64_t shift) {
        const Rows wanted = intersect(rim.held, stretch);
        if (wanted.count() == 0) return Import{};
        return Import{{wanted.low + shift, wanted.high + shift}, wanted.low - rim.held.low};
    };
    return {import({-rows, 0}, rows), import({0, own.low}, 0), import({own.high, rows}, 0),
            import({rows, 2 * rows}, -rows)};
}

}  // namespace widegrid::runtime
