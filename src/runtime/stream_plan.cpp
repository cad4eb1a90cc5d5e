#include "runtime/stream_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/frame.hpp"
#include "layout/rounding.hpp"

namespace widegrid::runtime {
namespace {

constexpr double memory_bytes_per_second = 30e9;
constexpr double disk_bytes_per_second = 1.5e9;
// For padding, margins and grids that share a binding.
constexpr double usable_share = 0.9;
// Without a halo, larger slabs only delay the first result.
constexpr double plain_slab_bytes = 0x1p30;

struct CellBytes {
    double device = 0;
    double up = 0;
    double down = 0;
};

CellBytes bytes_of(const codegen::Job& job) {
    CellBytes bytes;
    const std::vector<bool> written = job.written(job.all());
    for (size_t grid = 0; grid < job.grids.size(); ++grid) {
        const Form& form = job.grids[grid].form;
        // One slab in use and one in transit, and perhaps a spare.
        bytes.device += (written[grid] && !(job.cells_are_independent() && form.read_write) ? 3.0 : 2.0) *
                        form.cell_bytes();
    }
    for (const codegen::Phases& phases : visits_of_a_step(job)) {
        const std::vector<bool> loaded = job.loaded(phases);
        const std::vector<bool> stored = job.written(phases);
        for (size_t grid = 0; grid < job.grids.size(); ++grid) {
            bytes.up += loaded[grid] ? job.grids[grid].form.type.size() : 0;
            bytes.down += stored[grid] ? job.grids[grid].form.type.size() : 0;
        }
    }
    return bytes;
}

std::optional<Paging> cut_slabs(const Extent& grid, const Extent& halo, double cells) {
    Limits room{.min_storage_buffer_offset_alignment = 1};
    room.max_storage_buffer_binding_size = room.max_buffer_size = static_cast<uint64_t>(cells);
    // Slabs that start on 16 cells keep the groups of every schedule in line with the array's edge.
    auto slabs = try_paging(grid, {.cell_bytes = 1, .halo = halo}, room);
    if (slabs && slabs->is_cut(x_axis))
        slabs = try_paging(grid, {.cell_bytes = 1, .halo = halo, .alignment = 16}, room);
    for (size_t axis = 0; slabs && axis < 3; ++axis) {
        if (slabs->margin[axis] > std::min(grid[axis], codegen::horizon / 2)) return std::nullopt;
    }
    return slabs;
}

}  // namespace

Extent spread_of(const codegen::Job& job, codegen::Phases phases) {
    Extent spread{};
    if (job.cells_are_independent()) return spread;
    for (uint32_t phase = phases.first; phase < phases.first + phases.count; ++phase)
        spread = spread + job.reach({phase, 1});
    return spread;
}

std::vector<codegen::Phases> visits_of_a_step(const codegen::Job& job) {
    return job.is_entangled() ? job.direct_passes() : std::vector{job.all()};
}

StreamPlan plan_stream(const codegen::Job& job, const Shape& shape, uint64_t steps, uint64_t bytes,
                       double step_seconds, bool on_disk) {
    const Extent grid = fold(shape);
    const CellBytes per_cell = bytes_of(job);
    const Extent spread = job.is_entangled() ? Extent{} : spread_of(job, job.all());
    const double room = std::min(usable_share * static_cast<double>(bytes),
                                 spread == Extent{} ? plain_slab_bytes : most_stream_bytes);
    const auto owned = static_cast<double>(volume(grid));
    std::optional<StreamPlan> best;
    double least = 0;
    steps = std::max<uint64_t>(steps, 1);
    for (uint64_t depth = job.is_entangled() ? 1 : steps;;
         depth = ceil_div(steps, ceil_div(steps, depth - ceil_div(depth, 4)))) {
        const auto times = static_cast<int64_t>(std::min<uint64_t>(depth, codegen::horizon));
        const Extent halo =
            widest(job.reach(job.all()), {spread[0] * times, spread[1] * times, spread[2] * times});
        if (const auto slabs = cut_slabs(grid, halo, room / per_cell.device)) {
            double stored = 1;
            for (size_t axis = 0; axis < 3; ++axis)
                stored *=
                    static_cast<double>(grid[axis] + (2 * slabs->margin[axis] * (slabs->counts()[axis] - 1)));
            const uint64_t visits = ceil_div(steps, depth);
            const double up = static_cast<double>(visits) * stored * per_cell.up;
            const double down = static_cast<double>(visits) * owned * per_cell.down;
            // The computed region shrinks from all that is stored to what is owned.
            const double seconds =
                ((up + down) / (on_disk ? disk_bytes_per_second : memory_bytes_per_second)) +
                (static_cast<double>(steps) * step_seconds * (stored + owned) / 2);
            if (!best || seconds < least) {
                least = seconds;
                best = {*slabs,
                        depth,
                        {.slab = last_axes(slabs->core, shape.size()),
                         .slabs = static_cast<uint64_t>(slabs->pages()),
                         .steps_per_visit = depth,
                         .visits = visits * visits_of_a_step(job).size(),
                         .bytes_up = static_cast<uint64_t>(std::min(up, 0x1p63)),
                         .bytes_down = static_cast<uint64_t>(std::min(down, 0x1p63))}};
            }
        }
        if (depth == 1) break;
    }
    if (!best)
        throw OutOfMemory(fmt::format("{} of device memory do not hold a cell and its reach; allow more",
                                      format_bytes(bytes)));
    return *best;
}

}  // namespace widegrid::runtime
