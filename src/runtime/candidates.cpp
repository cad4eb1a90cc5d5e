#include "runtime/candidates.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "codegen/direct.hpp"
#include "codegen/shader.hpp"
#include "layout/form.hpp"
#include "layout/rounding.hpp"

namespace widegrid::runtime {
namespace {

// In shorter rows, a subgroup spans several. Its blocks then take two rows to have enough cells, and no more,
// or their loads would lie far apart.
constexpr int64_t thin_row = 32;

// What a job asks of one cell.
struct Weight {
    uint32_t least_width = 1;
    uint32_t widest_plane = 1;
    uint64_t leaves = 0;
    uint64_t taps = 1;
    uint64_t operations = 1;

    explicit Weight(const codegen::Job& job) {
        for (const codegen::Grid& grid : job.grids) {
            least_width = std::max(least_width, grid.form.least_width());
            leaves += grid.form.type.leaves().size();
            for (const Plane& plane : grid.form.planes) widest_plane = std::max(widest_plane, plane.size);
        }
        for (const lang::Phase& phase : job.program->phases) {
            taps = std::max<uint64_t>(taps, phase.taps.size());
            operations += phase.operations;
        }
    }
};

uint32_t most_invocations(const Limits& limits, uint32_t wanted) {
    return static_cast<uint32_t>(std::bit_floor(std::min<uint64_t>(
        {wanted, limits.max_compute_invocations_per_workgroup, limits.max_compute_workgroup_size_x})));
}

// The distinct numbers that a block reads.
double reads_of(const codegen::Job& job, size_t row_axis, uint32_t width, uint32_t height) {
    std::vector<lang::Tap> all;
    for (const lang::Phase& phase : job.program->phases) {
        for (uint32_t cell = 0; cell < width * height; ++cell) {
            for (lang::Tap tap : phase.taps) {
                tap.offset[row_axis] += static_cast<int32_t>(cell / width);
                tap.offset[x_axis] += static_cast<int32_t>(cell % width);
                all.push_back(tap);
            }
        }
    }
    std::ranges::sort(all);
    return static_cast<double>(std::ranges::unique(all).begin() - all.begin());
}

// The cells of a large window share most of their neighbours. This finds the block that loads least for each,
// as far as registers and the time to compile allow.
void fit_block(const codegen::Job& job, const Weight& weight, const Extent& grid, Schedule& schedule) {
    constexpr double roomy_reads = 180;
    constexpr double most_operations = 2400;
    constexpr uint64_t most_taps = 800;
    const size_t axis = codegen::row_axis(job.reach(job.all()));
    const double column = reads_of(job, axis, 1, 1);
    const int64_t tallest = grid[x_axis] < thin_row ? std::min<int64_t>(grid[axis], 2) : grid[axis];
    std::optional<double> least;
    for (uint32_t width = schedule.width; width >= weight.least_width; width /= 2) {
        for (uint32_t height = 1; width * height <= 16 && height <= tallest; height *= 2) {
            const double cells = width * height;
            const double operations = cells * static_cast<double>(weight.operations);
            const bool smallest = width == weight.least_width && height == 1;
            if (!smallest && (operations > most_operations || weight.taps * width * height > most_taps))
                break;
            const double reads = reads_of(job, axis, width, height);
            if (!smallest && reads > std::max(roomy_reads, 1.1 * column)) break;
            // Loads take instructions, and each row of them comes from a slower cache.
            const double rows = reads_of(job, axis, width + 1, height) - reads;
            const double cost = (reads / cells / std::min(width, 4U)) + (rows / height) + (operations / 1500);
            if (least && cost >= *least) continue;
            least = cost;
            schedule.width = width;
            schedule.height = height;
        }
    }
}

void add_volume_tiles(uint32_t width, const Limits& limits, std::vector<Schedule>& tiles) {
    // The odd lane counts store 64, 80 and 128 cells of a row, which divide common sizes.
    for (const auto& [height, wanted] : {std::pair{2U, 512U}, {4U, 256U}, {1U, 256U}}) {
        for (const uint32_t lanes : {8, 16, 18, 22, 34}) {
            tiles.push_back({.exchange = Exchange::workgroup,
                             .width = width,
                             .height = height,
                             .lanes = lanes,
                             .rows = most_invocations(limits, wanted) / lanes});
        }
    }
}

void add_thin_tiles(const Weight& weight, const Extent& grid, uint32_t subgroup,
                    std::vector<Schedule>& tiles) {
    const int64_t length = grid[shorter_axis(grid)];
    if (length > thin_row || volume(grid) < length * length * thin_row) return;
    const auto add = [&](uint32_t width, uint32_t height) {
        for (const auto& [exchange, lanes] : {std::pair{Exchange::subgroup, subgroup},
                                              {Exchange::workgroup, 64U},
                                              {Exchange::workgroup, 128U}}) {
            if (lanes > 0)
                tiles.push_back(
                    {.exchange = exchange, .width = width, .height = height, .lanes = lanes, .thin = 1});
        }
    };
    uint32_t width = std::max(weight.least_width, 4U);
    if (shorter_axis(grid) != x_axis) {
        for (; width >= weight.least_width; width /= 2) add(width, 1);
        return;
    }
    while (width > weight.least_width && round_up(length, width) > length * 4 / 3) width /= 2;
    // The more a block holds, the farther apart are its neighbours' loads and stores.
    constexpr int64_t most_cells = 16;
    for (uint32_t height = 1; height == 1 || height * length <= most_cells; height *= 2) add(width, height);
}

}  // namespace

std::vector<Schedule> direct_candidates(const codegen::Job& job, const Extent& grid, uint64_t steps,
                                        const Limits& limits, bool large_blocks) {
    const Weight weight(job);
    const Extent reach = job.reach(job.all());
    const bool unbounded = job.any(job.all(), &lang::Phase::unbounded);
    Schedule first{.width = std::max(weight.least_width, std::bit_ceil(ceil_div(16U, weight.widest_plane))),
                   .lanes = most_invocations(
                       limits, reach != Extent{} && weight.taps <= 9 && weight.operations <= 32 ? 256 : 128)};
    const auto too_big = [&](uint64_t cells) {
        const uint64_t room = large_blocks ? 2 : 1;
        return unbounded || cells * weight.operations > 1024 * room || cells * weight.taps > 256 * room;
    };
    const bool by_rows = reach != Extent{} || job.accumulates(job.all()) ||
                         job.any(job.all(), &lang::Phase::uses_index) ||
                         job.any(job.all(), &lang::Phase::uses_index64);
    // Rows are padded to the width, which must not swell a thin array.
    const auto too_wide = [&](int64_t width) {
        return by_rows && round_up(grid[x_axis], width) > grid[x_axis] * 5 / 4;
    };
    if (large_blocks && reach == Extent{}) first.width = 16;
    while (first.width > weight.least_width && (too_wide(first.width) || first.width > job.aligned_width))
        first.width /= 2;
    const size_t row_axis = codegen::row_axis(reach);
    const bool thin = by_rows && grid[x_axis] < thin_row;
    const bool large_window = weight.taps > 9 && weight.taps > 2 * weight.leaves && weight.taps <= 1024 &&
                              !unbounded && !job.any(job.all(), &lang::Phase::roams);
    if (large_window) fit_block(job, weight, grid, first);
    while (!large_window && first.width > weight.least_width && too_big(first.width)) first.width /= 2;
    // Rows of one block share their loads.
    const int64_t rows = large_window                                                          ? 1
                         : large_blocks && reach != Extent{}                                   ? 16
                         : thin                                                                ? 2
                         : reach[row_axis] > 1 || (reach[row_axis] > 0 && grid[row_axis] <= 8) ? 4
                         : weight.taps > 5 ? 2 * reach[row_axis]
                                           : 1;
    while (first.height < std::min(rows, grid[row_axis]) &&
           !too_big(uint64_t{2} * first.height * first.width)) {
        first.height *= 2;
    }
    if (steps > 1 && job.cells_are_independent() && !unbounded) {
        first.steps = static_cast<uint32_t>(std::clamp<uint64_t>(4096 / weight.operations, 1, 256));
    }

    std::vector<Schedule> schedules{first};
    const auto add = [&](uint32_t width, uint32_t height) {
        Schedule other = first;
        other.width = width;
        other.height = height;
        if (!std::ranges::contains(schedules, other)) schedules.push_back(other);
    };
    if (reach[row_axis] > 0 && !too_big(uint64_t{2} * first.height * first.width))
        add(first.width, 2 * first.height);
    add(std::max(weight.least_width, first.width / 2), first.height);
    // Rows that would need much padding, or else narrow blocks, are better left dense. But the cells of a
    // thin block share no loads, which a large window in a volume cannot afford.
    const uint32_t group = std::max(weight.least_width, 4U);
    if (thin && round_up(grid[x_axis], group) > grid[x_axis] * 9 / 8 && job.aligned_width >= group &&
        !(large_window && job.rank == 3)) {
        Schedule dense{
            .steps = first.steps, .width = group, .lanes = most_invocations(limits, 128), .thin = 1};
        while (dense.width > weight.least_width && too_big(dense.width)) dense.width /= 2;
        schedules.insert(schedules.begin(), dense);
    }
    add(weight.least_width, 1);
    if (const codegen::Table* table = job.swept_table();
        table != nullptr && table->gibibytes > 2 && weight.least_width == 1) {
        const uint32_t pages_a_sweep = std::max(1U, 2 * table->slots / table->gibibytes);
        const Schedule swept{.width = 1,
                             .lanes = most_invocations(limits, 256),
                             .sweeps = ceil_div(table->slots, pages_a_sweep)};
        // Coordinates that come from a cell's own position are seldom random.
        const bool random =
            !job.any(job.all(), &lang::Phase::uses_index) && !job.any(job.all(), &lang::Phase::uses_index64);
        schedules.insert(random ? schedules.begin() : schedules.begin() + 1, swept);
    }
    return schedules;
}

std::vector<Schedule> fused_tiles(const codegen::Job& job, const Extent& grid, uint32_t subgroup,
                                  const Limits& limits) {
    const Weight weight(job);
    std::vector<Schedule> tiles;
    const uint32_t usual = job.rank == 1 ? 8 : weight.leaves <= 4 ? 4 : 2;
    for (const uint32_t width : {usual, usual / 2}) {
        if (width < weight.least_width && width != usual) continue;
        const uint32_t used = std::max(width, weight.least_width);
        if (job.rank == 3) {
            add_volume_tiles(used, limits, tiles);
            continue;
        }
        if (subgroup > 0) tiles.push_back({.exchange = Exchange::subgroup, .width = used, .lanes = subgroup});
        for (const uint32_t lanes : {32, 128, 256}) {
            if (lanes > 32 && int64_t{lanes} * used > 2 * grid[x_axis]) break;
            tiles.push_back({.exchange = Exchange::workgroup, .width = used, .lanes = lanes});
        }
    }
    if (job.rank == 2) add_thin_tiles(weight, grid, subgroup, tiles);
    return tiles;
}

Schedule with_steps(const codegen::Job& job, Schedule tile, uint32_t steps) {
    tile.steps = steps;
    if (job.rank == 1 || tile.thin != 0) return tile;
    const Weight weight(job);
    const uint64_t cells = uint64_t{tile.width} * tile.height;
    const uint64_t turn = steps * cells * weight.operations;
    // Unrolling by 3 spares a stencil of reach 1 its moves between registers; an even count spares a barrier.
    const uint32_t wanted = tile.exchange == Exchange::subgroup || tile.height == 4 ? 3
                            : job.rank == 3                                         ? 4
                                                                                    : 6;
    tile.unroll = static_cast<uint32_t>(std::clamp<uint64_t>(3000 / turn, 1, wanted));
    if (tile.unroll < wanted) tile.unroll = std::min(tile.unroll, 3U);
    tile.prefetch = static_cast<uint32_t>(std::clamp<uint64_t>(
        32 / (cells * weight.leaves), 1, std::min(tile.unroll, job.rank == 3 ? 2U : 3U)));
    return tile;
}

std::vector<Schedule> variations(const Schedule& schedule, int64_t strip) {
    std::vector<Schedule> all;
    // These need no new shader.
    for (const int64_t percent : {50, 75, 140}) {
        all.push_back(schedule);
        all.back().strip =
            static_cast<uint32_t>(std::clamp<int64_t>(strip * percent / 100, 1, codegen::max_strip));
    }
    for (const auto& [unroll, prefetch] : {std::pair{6U, 3U}, {3U, 3U}, {2U, 2U}}) {
        if (unroll > 2 * schedule.unroll) continue;
        all.push_back(schedule);
        all.back().unroll = unroll;
        all.back().prefetch = prefetch;
    }
    return all;
}

}  // namespace widegrid::runtime
