#include "codegen/wavefront.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "layout/rounding.hpp"

namespace widegrid::codegen {
namespace {

constexpr int64_t max_reach = 32;
constexpr int64_t max_held = 64;
constexpr uint64_t max_reads = 40000;

// Where a tap lands that leaves the array by `beyond` cells, counted inward from the edge.
int32_t landing(Mode mode, int32_t beyond) {
    return mode == Mode::nearest ? 0 : mode == Mode::reflect ? beyond - 1 : beyond;
}

lang::Offset sum(const lang::Offset& a, const lang::Offset& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

void check_fusable(const Job& job, const Pass& pass) {
    const auto require = [&](bool holds, std::string_view reason) {
        if (!holds) throw UnfitSchedule(pass.schedule, reason);
    };
    require(job.rank >= 1 && job.rank <= 3, "an exchange needs rank 1 to 3");
    // Overlaps and warm-up rows hold arbitrary values.
    require(!job.logs(pass.phases), "a table is not on the device");
    require(!job.needs_real_cells(pass.phases), "the kernel has an accum or a loop of unknown length");
    require(!job.any(pass.phases, &lang::Phase::roams), "a loop over neighbours is too long to unroll");
    require(!job.is_entangled(), "the kernel changes a table");
    require(std::ranges::contains(job.written(pass.phases), true), "the kernel stores nothing");
    require(!job.any(pass.phases, &lang::Phase::uses_index64), "the kernel calls index64()");
    require(std::ranges::max(job.reach(pass.phases)) <= max_reach, "the reach is too long for an exchange");
    uint64_t taps = 0;
    for (const lang::Phase& phase : job.phases(pass.phases)) taps += phase.taps.size() + 1;
    const Schedule& schedule = pass.schedule;
    require(
        schedule.thin == 0 || (job.rank == 2 && job.whole && std::ranges::max(pass.held) <= max_held),
        fmt::format("a thin exchange needs a plane that is whole on the device, with an axis of at most {}",
                    max_held));
    const uint64_t cells = (pass.held[1] > 0 ? pass.held[1] : schedule.height) *
                           (pass.held[2] > 0 ? pass.held[2] : schedule.width);
    require(taps * schedule.steps * cells * schedule.unroll <= max_reads, "the shader would be too long");
    for (const Grid& grid : job.grids) {
        require(std::ranges::none_of(grid.form.type.leaves(),
                                     [](const Leaf& leaf) { return size_of(leaf.scalar) == 8; }),
                "64-bit values are not exchanged");
    }
}

}  // namespace

Wavefront::Wavefront(const Job& job, const Pass& pass, const Limits& limits)
    : periodic(job.periodic()), job_(job), pass_(pass) {
    check_fusable(job, pass);
    const Schedule& schedule = pass.schedule;
    if (job.rank > 1 && schedule.thin == 0) walk = 3 - job.rank;
    first_across = walk ? *walk + 1 : 3 - job.rank;
    block[2] = width = static_cast<int32_t>(schedule.width);
    lanes[2] = static_cast<int32_t>(schedule.lanes);
    if (job.rank == 3) {
        block[1] = static_cast<int32_t>(schedule.height);
        lanes[1] = static_cast<int32_t>(schedule.rows);
    }
    if (schedule.thin != 0) {
        const size_t axis = pass.held[x_axis] > 0 ? x_axis : 1;
        held = axis;
        block[1] = static_cast<int32_t>(schedule.height);
        block[axis] = static_cast<int32_t>(pass.held[axis]);
        periodic[axis] = false;
        if (axis == x_axis) std::swap(lanes[1], lanes[2]);
    }
    for (int32_t row = 0; row < block[1]; ++row) {
        for (int32_t column = 0; column < block[2]; ++column) cells.push_back({0, row, column});
    }
    for (const lang::Phase& phase : job.program->phases) {
        shared.push_back(shared_rows_of(phase));
        reads_.push_back(reads_of(phase, shared.back()));
    }
    chain_stages();
    delay_loads();
    find_overlap();
    find_channels();
    // Two halves take turns, so that one barrier an exchange is enough.
    plan_exchanges(limits.max_compute_workgroup_storage_size / 2 / 4 / lanes[1] / lanes[2]);
}

std::vector<Detour> Wavefront::detours(const lang::Tap& tap, const lang::Offset& cell, size_t axis) const {
    const Mode mode = job_.uses[tap.parameter].modes[axis];
    std::vector<Detour> found;
    if (mode == Mode::wrap || axis == held) return found;  // Tiles load and compute periodic images.
    const bool at_end = tap.offset[axis] > 0;
    const int32_t reach = std::abs(tap.offset[axis]);
    // Blocks start at multiples of the width, so an edge can lie in only one of their columns.
    const auto ragged = static_cast<int32_t>(pass_.ragged);
    const bool aligned = axis == x_axis && !ragged_images();
    for (int32_t distance = 0; distance < reach; ++distance) {
        if (aligned && floor_mod(at_end ? ragged - 1 - distance : distance, block[axis]) != cell[axis])
            continue;
        const int32_t from_edge = landing(mode, reach - distance);
        found.push_back({at_end, distance, at_end ? distance - from_edge : from_edge - distance});
        if (mode == Mode::constant) found.back().offset.reset();
    }
    return found;
}

std::optional<lang::Tap> Wavefront::held_tap(lang::Tap tap, const lang::Offset& cell) const {
    if (!held) return tap;
    const size_t axis = *held;
    const int32_t last = block[axis] - 1;
    const int32_t at = cell[axis] + tap.offset[axis];
    if (at >= 0 && at <= last) return tap;
    const Mode mode = job_.uses[tap.parameter].modes[axis];
    if (mode == Mode::constant) return std::nullopt;
    const int32_t sent = mode == Mode::wrap ? floor_mod(at, block[axis])
                         : at < 0           ? landing(mode, -at)
                                            : last - landing(mode, at - last);
    tap.offset[axis] = sent - cell[axis];
    return tap;
}

lang::Tap Wavefront::in_row(lang::Tap tap, int32_t row) const {
    tap.offset[3 - job_.rank] = row;
    return tap;
}

std::vector<SharedRows> Wavefront::shared_rows_of(const lang::Phase& phase) const {
    std::vector<SharedRows> all;
    if (!walk || !job_.shares_rows(phase)) return all;
    for (const lang::RowHelper& helper : phase.row_helpers) {
        std::set<int32_t> rows(helper.rows.begin(), helper.rows.end());
        for (const int32_t row : helper.rows) {
            for (const Detour& detour : detours(in_row(phase.taps[helper.taps.front()], row), {}, *walk))
                rows.insert(detour.offset.value_or(row));
        }
        all.push_back({&helper, *rows.begin(), *rows.rbegin()});
    }
    return all;
}

void Wavefront::add_read(const lang::Tap& given, Want want, Reads& reads) const {
    for (const lang::Offset& cell : cells) {
        const std::optional<lang::Tap> sent = held_tap(given, cell);
        if (!sent) continue;
        const lang::Tap& tap = *sent;
        std::array<std::set<int32_t>, 3> offsets;
        for (size_t axis = 0; axis < 3; ++axis) {
            offsets[axis] = {tap.offset[axis]};
            if ((want == Want::row && axis == walk) || axis == held) continue;
            for (const Detour& detour : detours(tap, cell, axis))
                offsets[axis].insert(detour.offset.value_or(tap.offset[axis]));
            reads.before[axis] = std::max<int64_t>(reads.before[axis], -*offsets[axis].begin());
            reads.after[axis] = std::max<int64_t>(reads.after[axis], *offsets[axis].rbegin());
        }
        if (want == Want::reach) continue;
        for (const int32_t z : offsets[0]) {
            for (const int32_t y : offsets[1]) {
                for (const int32_t x : offsets[2]) reads.leaves.emplace(tap.leaf, sum(cell, {z, y, x}));
            }
        }
    }
}

std::map<uint32_t, Wavefront::Reads> Wavefront::reads_of(const lang::Phase& phase,
                                                         const std::vector<SharedRows>& kept) const {
    std::map<uint32_t, Reads> all;
    for (uint32_t tap = 0; tap < phase.taps.size(); ++tap) {
        add_read(phase.taps[tap], !kept.empty() && phase.row_taps.contains(tap) ? Want::reach : Want::all,
                 all[job_.grid_of(phase.taps[tap])]);
    }
    for (const SharedRows& rows : kept) {
        for (const uint32_t tap : rows.helper->taps)
            add_read(in_row(phase.taps[tap], rows.last), Want::row, all[job_.grid_of(phase.taps[tap])]);
    }
    return all;
}

bool Wavefront::owns(const lang::Offset& position) const {
    return position[2] >= 0 && position[2] < block[2] &&
           (walk == 1 || (position[1] >= 0 && position[1] < block[1]));
}

bool Wavefront::through_memory(const lang::Offset& position) const {
    if (pass_.schedule.exchange != Exchange::subgroup) return !owns(position);
    return !held && !owns({0, position[1], 0});
}

// How far a stage must run behind a stream.
int32_t Wavefront::least_lag(const Stream& stream, const Reads& reads) const {
    if (!walk) return 0;
    int32_t lag = std::numeric_limits<int32_t>::min();
    // A value that crosses workgroup memory waits a turn, so that many stages can share a barrier.
    for (const auto& [leaf, position] : reads.leaves)
        lag = std::max(lag, position[*walk] + (through_memory(position) ? 1 : 0));
    return lag + (stream.loaded ? static_cast<int32_t>(pass_.schedule.prefetch) : 0);
}

void Wavefront::chain_stages() {
    std::map<uint32_t, uint32_t> latest;
    const auto add_stream = [&](const Stream& stream) {
        streams.push_back(stream);
        return latest[stream.grid] = static_cast<uint32_t>(streams.size() - 1);
    };
    for (uint32_t step = 0; step < pass_.schedule.steps; ++step) {
        for (uint32_t phase = 0; phase < reads_.size(); ++phase) {
            Stage stage{.phase = phase, .step = step};
            for (const auto& [grid, reads] : reads_[phase]) {
                if (!latest.contains(grid)) add_stream({.grid = grid, .loaded = true});
                stage.inputs[grid] = latest[grid];
                stage.lag =
                    std::max(stage.lag, streams[latest[grid]].lag + least_lag(streams[latest[grid]], reads));
            }
            for (const uint32_t parameter : job_.program->phases[phase].writes) {
                stage.outputs.push_back(add_stream({.grid = job_.uses[parameter].grid, .lag = stage.lag}));
            }
            stages.push_back(std::move(stage));
        }
    }
    for (const auto& [grid, stream] : latest) {
        if (!streams[stream].loaded) results.push_back(stream);
    }
}

// A row that is loaded as late as possible is held for the fewest turns.
void Wavefront::delay_loads() {
    for (Stream& stream : streams) {
        if (stream.loaded) stream.lag = std::numeric_limits<int32_t>::max();
    }
    for (const Stage& stage : stages) {
        for (const auto& [grid, index] : stage.inputs) {
            Stream& stream = streams[index];
            if (stream.loaded)
                stream.lag =
                    std::min(stream.lag, stage.lag - least_lag(stream, reads_[stage.phase].at(grid)));
        }
    }
}

void Wavefront::find_overlap() {
    for (size_t index = stages.size(); index-- > 0;) {
        const Stage& stage = stages[index];
        Stream needed;
        for (const uint32_t output : stage.outputs) {
            needed.before = widest(needed.before, streams[output].before);
            needed.after = widest(needed.after, streams[output].after);
        }
        for (const auto& [grid, input] : stage.inputs) {
            Stream& stream = streams[input];
            stream.before = widest(stream.before, needed.before + reads_[stage.phase].at(grid).before);
            stream.after = widest(stream.after, needed.after + reads_[stage.phase].at(grid).after);
            before = widest(before, stream.before);
            after = widest(after, stream.after);
        }
    }
}

Sample Wavefront::sample(const Stage& stage, uint32_t grid, uint32_t leaf, lang::Offset position) const {
    const uint32_t stream = stage.inputs.at(grid);
    const int32_t ahead = walk ? std::exchange(position[*walk], 0) : 0;
    return {{stream, leaf, position}, stage.lag - streams[stream].lag - ahead};
}

void Wavefront::find_channels() {
    const auto want = [&](const Sample& wanted) {
        const int32_t youngest = owns(wanted.channel.position) ? 0 : wanted.age;
        Ages& ages = channels.try_emplace(wanted.channel, Ages{youngest, wanted.age}).first->second;
        ages = {std::min(ages.youngest, youngest), std::max(ages.oldest, wanted.age)};
    };
    const auto for_each_read = [&](const auto& visit) {
        for (Stage& stage : stages) {
            for (const auto& [grid, reads] : reads_[stage.phase]) {
                for (const auto& [leaf, position] : reads.leaves)
                    visit(stage, sample(stage, grid, leaf, position));
            }
        }
    };
    for_each_read([&](const Stage&, const Sample& wanted) { want(wanted); });
    std::set<Channel> fetched;
    for_each_read([&](Stage& stage, const Sample& wanted) {
        const lang::Offset& at = wanted.channel.position;
        if (owns(at) || wanted.age != channels[wanted.channel].youngest ||
            !fetched.insert(wanted.channel).second)
            return;
        Sample source = wanted;
        source.channel.position = {0, floor_mod(at[1], block[1]), floor_mod(at[2], block[2])};
        want(source);
        stage.fetches.push_back(
            {wanted, source, (floor_div(at[1], block[1]) * lanes[2]) + floor_div(at[2], block[2])});
    });
}

void Wavefront::plan_exchanges(uint64_t max_slots) {
    std::vector<Sample>* round = nullptr;
    for (Stage& stage : stages) {
        std::set<Sample> sources;
        for (const Fetch& fetch : stage.fetches) {
            if (through_memory(fetch.wanted.channel.position)) sources.insert(fetch.source);
        }
        if (sources.empty()) continue;
        if (sources.size() > max_slots)
            throw UnfitSchedule(pass_.schedule, "it needs too much workgroup memory");
        if (!walk || round == nullptr || round->size() + sources.size() > max_slots) round = &stage.published;
        for (Fetch& fetch : stage.fetches) {
            if (!through_memory(fetch.wanted.channel.position)) continue;
            fetch.slot = static_cast<uint32_t>(round->size() +
                                               std::distance(sources.begin(), sources.find(fetch.source)));
        }
        round->insert(round->end(), sources.begin(), sources.end());
        slots = std::max(slots, static_cast<uint32_t>(round->size()));
    }
}

}  // namespace widegrid::codegen
