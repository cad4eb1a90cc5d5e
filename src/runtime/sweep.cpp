#include "runtime/sweep.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "codegen/direct.hpp"
#include "codegen/frame.hpp"
#include "layout/rounding.hpp"

namespace widegrid::runtime {
namespace {

// Keeps wg_strip_start within 32 bits.
constexpr int64_t max_tapered_rows = int64_t{1} << 24;

constexpr int64_t stacked_row_lanes = 32;
// An axis with fewer blocks gets exactly one lane for each.
constexpr int64_t short_row_lanes = 32;

std::array<int32_t, 3> narrow(const Extent& extent) {
    return {static_cast<int32_t>(extent[0]), static_cast<int32_t>(extent[1]),
            static_cast<int32_t>(extent[2])};
}

class PageSweep {
public:
    PageSweep(Context& context, const Sweep& sweep, int64_t page, std::span<const gpu::Window> windows)
        : context_(context),
          sweep_(sweep),
          outline_(sweep.state.outline),
          windows_(windows),
          stored_(sweep.paging.stored(page)),
          region_(sweep.region.shifted(Extent{} - stored_.low)),
          grid_(fold(sweep.shape)),
          uniforms_(outline_.uniform_bytes) {
        if (outline_.flat) flatten();
        shape_workgroups();
        describe_page();
        std::ranges::copy(std::as_bytes(sweep.words), uniforms_.begin() + sizeof frame_);
    }

    void run() {
        const Extent size = region_.size();
        const Extent groups{ceil_div(size[0], tile_[0]), ceil_div(size[1], tile_[1]),
                            ceil_div(size[2], tile_[2])};
        for (; frame_.sweep < sweep_.state.pass.schedule.sweeps; ++frame_.sweep)
            cover({.high = groups}, 3 - outline_.axes);
    }

private:
    void flatten() {
        const Extent room = sweep_.paging.room();
        const auto index = [&](const Extent& at) { return (((at[0] * room[1]) + at[1]) * room[2]) + at[2]; };
        region_ = {{0, 0, round_down(index(region_.low), outline_.tile[2])},
                   {1, 1, index(region_.high - Extent{1, 1, 0})}};
    }

    void shape_workgroups() {
        tile_ = outline_.tile;
        if (sweep_.state.pass.schedule.exchange != Exchange::memory) {
            if (outline_.walk) tile_[*outline_.walk] = sweep_.strips.length;
            return;
        }
        // Lanes go to the last axis as far as they fill it, then to the ones before.
        int64_t lanes = outline_.invocations;
        for (size_t axis = 3; axis-- > 3 - outline_.axes;) {
            const int64_t wanted = ceil_div(region_.size()[axis], tile_[axis]);
            const bool tiled =
                axis == x_axis && outline_.axes > 1 && region_.size()[1] > 1 && outline_.writes_texture();
            // Invocations of one row each find the rows beside theirs in the cache if their workgroup has
            // several.
            const size_t rows = codegen::row_axis(outline_.needs.halo);
            const bool stacked = outline_.needs.halo[rows] >= outline_.tile[rows] &&
                                 region_.size()[rows] >= 8 * outline_.tile[rows];
            int64_t taken = std::min<int64_t>(lanes, tiled                      ? codegen::texture_row_lanes
                                                     : !stacked || axis <= rows ? lanes
                                                     : axis == x_axis ? stacked_row_lanes
                                                                      : std::max<int64_t>(lanes / 4, 1));
            if (axis > 3 - outline_.axes) {
                if (wanted < short_row_lanes && wanted <= (tiled ? taken : lanes)) taken = wanted;
                while (taken > 8 && round_up(wanted, taken) - wanted > wanted / 8) taken /= 2;
            }
            frame_.lanes[axis] = static_cast<uint32_t>(taken);
            tile_[axis] *= taken;
            lanes /= taken;
        }
        frame_.lane_scales = {ceil_div(codegen::lane_scale, frame_.lanes[1] * frame_.lanes[2]),
                              ceil_div(codegen::lane_scale, frame_.lanes[2])};
    }

    void describe_page() {
        const Paging& paging = sweep_.paging;
        const Extent far{codegen::horizon, codegen::horizon, codegen::horizon};
        const auto in_page = [&](const Region& region) {
            return intersect(region, stored_.grown(far)).shifted(Extent{} - stored_.low);
        };
        const Region array = in_page(Region{.high = grid_}.shifted(Extent{} - sweep_.excerpt.offset));
        const Region own = intersect(sweep_.excerpt.counted, stored_).shifted(Extent{} - stored_.low);
        frame_.own_low = narrow(own.low);
        frame_.own_high = narrow(own.high);
        frame_.log_first = static_cast<uint32_t>(sweep_.log.first_group);
        frame_.log_start = static_cast<uint32_t>(sweep_.log.start);
        frame_.log_entries = static_cast<uint32_t>(sweep_.log.entries);
        frame_.first = narrow(array.low);
        frame_.end = narrow(array.high);
        frame_.stored = narrow(stored_.size());
        frame_.pitch = static_cast<uint32_t>(paging.pitch);
        frame_.slice = static_cast<uint32_t>(paging.pitch * paging.room()[1]);
        frame_.capacity = static_cast<uint32_t>(paging.capacity());
        frame_.iteration = static_cast<uint32_t>(sweep_.iteration);
        frame_.steps = sweep_.steps;
        frame_.backward = context_.backward ? 1 : 0;
        frame_.stores = sweep_.stores ? 1 : 0;
        frame_.strip = static_cast<int32_t>(sweep_.strips.length);
        frame_.flat_row = grid_[2];
        frame_.flat_slice = grid_[1] * grid_[2];
        for (size_t axis = 0; axis < std::min<size_t>(sweep_.shape.size(), 4); ++axis) {
            frame_.shape[axis] = static_cast<uint32_t>(sweep_.shape[axis]);
        }
    }

    void describe_region(const Region& region) {
        frame_.low = narrow(region.low);
        frame_.high = narrow(region.high);
        const Extent at = sweep_.excerpt.offset + stored_.low + region.low;
        frame_.flat_origin = (at[0] * frame_.flat_slice) + (at[1] * frame_.flat_row) + at[2];
        const size_t rank = sweep_.shape.size();
        for (size_t back = 0; rank <= 4 && back < std::min<size_t>(rank, 3); ++back)
            frame_.origin[rank - 1 - back] = static_cast<uint32_t>(at[x_axis - back]);
        if (rank == 4) {
            frame_.origin[0] = static_cast<uint32_t>(at[0] / sweep_.shape[1]);
            frame_.origin[1] = static_cast<uint32_t>(at[0] % sweep_.shape[1]);
        }
        std::memcpy(uniforms_.data(), &frame_, sizeof frame_);
    }

    double work_per_cell() {
        const PassState& state = sweep_.state;
        const double known = (state.operations * sweep_.steps) + (state.bytes * gpu::work_per_byte);
        return sweep_.pacer != nullptr ? std::max(known, sweep_.pacer->next_work() * sweep_.steps) : known;
    }

    // Dispatches a box of workgroups, which is one thick before `axis`, in as few parts as limits allow.
    void cover(const Region& groups, size_t axis) {
        const auto side = static_cast<int64_t>(
            std::min<uint64_t>(context_.limits().max_compute_workgroups_per_dimension, 1 << 16));
        Extent layer = groups.size();
        layer[axis] = 1;
        for (Region part = groups; part.low[axis] < groups.high[axis]; part.low[axis] = part.high[axis]) {
            const double work = work_per_cell();
            const auto layers = static_cast<int64_t>(context_.queue.max_work() / work /
                                                     static_cast<double>(volume(tile_) * volume(layer)));
            const bool whole = axis == x_axis || (layers > 0 && std::ranges::max(layer) <= side);
            const int64_t most = outline_.axes == 1 ? side * side : side;
            part.high[axis] = std::min(groups.high[axis],
                                       part.low[axis] + (whole ? std::clamp<int64_t>(layers, 1, most) : 1));
            if (whole) {
                dispatch(part, side, work);
            } else {
                cover(part, axis + 1);
            }
        }
    }

    void dispatch(const Region& groups, int64_t side, double work) {
        const auto cells = [&](const Extent& at) {
            return region_.low + Extent{at[0] * tile_[0], at[1] * tile_[1], at[2] * tile_[2]};
        };
        const Region region = intersect(region_, {cells(groups.low), cells(groups.high)});
        Extent count = groups.size();
        const int64_t strips = count[3 - outline_.axes];
        const double taper = 256 * sweep_.strips.taper * static_cast<double>(sweep_.strips.length) /
                             static_cast<double>(strips);
        frame_.taper = strips * sweep_.strips.length > max_tapered_rows ? 0 : static_cast<uint32_t>(taper);
        describe_region(region);
        if (outline_.axes == 1) {
            count[1] = ceil_div(count[2], side);
            count[2] = ceil_div(count[2], count[1]);
        }
        const auto done = static_cast<double>(volume(region.size()));
        context_.queue.dispatch(*sweep_.state.pipeline, uniforms_, windows_,
                                {static_cast<uint32_t>(count[2]), static_cast<uint32_t>(count[1]),
                                 static_cast<uint32_t>(count[0])},
                                work * done);
        if (sweep_.pacer != nullptr) sweep_.pacer->spend(done * sweep_.steps);
        // A flat region counts padding too.
        const double real = done * static_cast<double>(volume(sweep_.region.size())) /
                            static_cast<double>(volume(region_.size()));
        if (sweep_.advance) sweep_.advance(sweep_.stores ? real / sweep_.state.pass.schedule.sweeps : 0);
    }

    Context& context_;
    const Sweep& sweep_;
    const codegen::Outline& outline_;
    std::span<const gpu::Window> windows_;
    Region stored_;  // In the excerpt.
    Region region_;  // In the page.
    Extent grid_;
    Extent tile_{};  // The cells of a workgroup.
    codegen::Frame frame_;
    std::vector<std::byte> uniforms_;
};

}  // namespace

void sweep_page(Context& context, const Sweep& sweep, int64_t page, std::span<const gpu::Window> windows) {
    PageSweep(context, sweep, page, windows).run();
}

}  // namespace widegrid::runtime
