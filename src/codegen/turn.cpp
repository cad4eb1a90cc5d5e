#include "codegen/turn.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "codegen/leaf.hpp"
#include "layout/rounding.hpp"

namespace widegrid::codegen {

Turns::Turns(const Job& job, const Wavefront& wave, Access& access, Writer& out)
    : job_(job), wave_(wave), access_(access), out_(out) {}

bool Turns::allows_for(size_t axis) const {
    return axis == wave_.walk ? edges_.along : edges_.across;
}

bool Turns::loads_single_cells() const {
    return edges_.across && wave_.ragged_images();
}

Scalar Turns::scalar_of(const Channel& channel) const {
    return job_.grids[wave_.streams[channel.stream].grid].form.type.leaves()[channel.leaf].scalar;
}

// Where a cell of the block is for a stage or stream with this lag.
std::string Turns::position(size_t axis, const lang::Offset& cell, int32_t lag) {
    if (axis + job_.rank < 3) return "";
    if (axis == wave_.walk) return out_.let("row", plus("turn", turn_ - lag));
    return out_.let("at", plus(fmt::format("at[{}]", axis), cell[axis]));
}

// The same, brought into the array if the axis is periodic.
std::string Turns::image(size_t axis, const lang::Offset& cell, int32_t lag) {
    const std::string plain = position(axis, cell, lag);
    return wave_.periodic[axis] ? out_.let("image", fmt::format("wg_image({}, {})", plain, axis)) : plain;
}

// Where the page holds it; along the last axis, where its group starts unless `single`.
std::string Turns::source(size_t axis, const lang::Offset& cell, int32_t lag, bool single) {
    const bool group = axis == x_axis && !single;
    std::string plain = position(axis, group ? lang::Offset{} : cell, lag);
    if (plain.empty()) return plain;
    const bool wraps = wave_.periodic[axis] && (axis != wave_.walk || edges_.along);
    const std::string inside =
        fmt::format("wg_in_page({}, {})", wraps ? fmt::format("wg_wrap({}, {})", plain, axis) : plain, axis);
    return out_.let("source", group ? fmt::format("{} & {}", inside, -wave_.width) : inside);
}

std::string Turns::owner(int32_t distance) {
    const int32_t lanes = wave_.lanes[1] * wave_.lanes[2];
    return out_.let("owner", fmt::format("(lane + {}u) % {}u", floor_mod(distance, lanes), lanes));
}

// Whether the invocation stores the row of its block that has this cell.
std::string Turns::stored_row(const lang::Offset& cell) {
    std::string test;
    for (size_t axis = wave_.first_across; axis < 3; ++axis) {
        test += fmt::format("{0}({1} >= tile_low[{2}]) & ({1} < tile_high[{2}])", test.empty() ? "" : " & ",
                            position(axis, {0, cell[1], 0}, 0), axis);
    }
    return out_.let("stores", test);
}

std::string& Turns::value(const Sample& sample) {
    return values_.at(sample.channel).at(sample.age);
}

void Turns::prepare() {
    edges_ = {.across = true};
    for (const lang::Offset& cell : wave_.cells) {
        for (size_t axis = wave_.first_across; axis < 3; ++axis) {
            image(axis, cell, 0);
            source(axis, cell, 0, false);
            source(axis, cell, 0, loads_single_cells());
        }
        stored_row(cell);
    }
    for (const Stage& stage : wave_.stages) {
        for (const Fetch& fetch : stage.fetches) {
            if (fetch.slot) owner(fetch.distance);
        }
    }
    for (const auto& [channel, ages] : wave_.channels) {
        std::vector<std::string>& names = variables_[channel];
        names.resize(ages.oldest + 1);
        for (int32_t age = ages.youngest + 1; age <= ages.oldest; ++age) {
            names[age] = out_.fresh(job_.grids[wave_.streams[channel.stream].grid].name);
            out_.line("var {} = {}();", names[age], carrier(scalar_of(channel)));
        }
    }
    for (const Stage& stage : wave_.stages) {
        for (const SharedRows& rows : wave_.shared[stage.phase]) {
            for (const lang::Offset& cell : wave_.cells) {
                std::vector<std::string>& names = row_variables_[{&stage, &rows, cell}] = {""};
                for (int32_t row = rows.first; row < rows.last; ++row)
                    out_.line("var {} = {}();", names.emplace_back(out_.fresh("kept")), rows.helper->type);
            }
        }
    }
}

// Whether the cell is where the detour applies.
std::string Turns::takes(const Detour& detour, size_t axis, const lang::Offset& cell, int32_t lag) {
    const std::string edge = detour.at_end ? plus(fmt::format("wg_frame.end[{}]", axis), -1 - detour.distance)
                                           : plus(fmt::format("wg_frame.first[{}]", axis), detour.distance);
    return out_.let("edge", fmt::format("{} == {}", image(axis, cell, lag), edge));
}

// A tap's value, with the boundaries of `axis` and the later ones applied. `offset` has those of the earlier.
std::string Turns::read(const Stage& stage, const lang::Tap& tap, const lang::Offset& cell,
                        lang::Offset offset, size_t axis) {
    const Use& use = job_.uses[tap.parameter];
    if (axis == 3) {
        return value(wave_.sample(stage, use.grid, tap.leaf,
                                  {cell[0] + offset[0], cell[1] + offset[1], cell[2] + offset[2]}));
    }
    std::string result = read(stage, tap, cell, offset, axis + 1);
    if (!allows_for(axis)) return result;
    for (const Detour& detour : wave_.detours(tap, cell, axis)) {
        offset[axis] = detour.offset.value_or(0);
        const std::string other =
            detour.offset ? read(stage, tap, cell, offset, axis + 1) : frame_value(use, tap.leaf);
        const std::string there = takes(detour, axis, cell, stage.lag);
        result = out_.let(use.name, fmt::format("select({}, {}, {})", result, other, there));
    }
    return result;
}

// Calls a row helper for its last row, and gives its result for each of its rows.
std::vector<std::string> Turns::share(const Kept& kept, Call call) {
    const lang::RowHelper& helper = *kept.rows->helper;
    const std::vector<lang::Tap>& taps = job_.program->phases[call.phase].taps;
    const size_t axis = 3 - job_.rank;
    Call outside = call;
    for (const uint32_t index : helper.taps) {
        const lang::Tap tap = wave_.in_row(taps[index], kept.rows->last);
        call.taps[index] = read(*kept.stage, tap, kept.cell, tap.offset, axis + 1);
        const Use& use = job_.uses[tap.parameter];
        if (use.modes[axis] == Mode::constant) outside.taps[index] = frame_value(use, tap.leaf);
    }
    std::vector<std::string>& by_age = row_values_.at(kept);
    by_age[0] = out_.let("shared", call_row_helper(job_, helper, call, out_));
    std::vector<std::string> results;
    for (const int32_t row : helper.rows) {
        std::string& result = results.emplace_back(by_age[kept.rows->last - row]);
        const auto detours = wave_.detours(wave_.in_row(taps[helper.taps.front()], row), kept.cell, axis);
        if (!allows_for(axis) || detours.empty()) continue;
        // select() takes no structs.
        const std::string usual = std::exchange(result, out_.fresh("shared"));
        out_.line("var {} = {};", result, usual);
        for (const Detour& detour : detours) {
            const std::string other = detour.offset ? by_age[kept.rows->last - *detour.offset]
                                                    : call_row_helper(job_, helper, outside, out_);
            out_.line("if ({}) {{ {} = {}; }}", takes(detour, axis, kept.cell, kept.stage->lag), result,
                      other);
        }
    }
    return results;
}

void Turns::load() {
    for (const auto& [channel, ages] : wave_.channels) {
        const Stream& stream = wave_.streams[channel.stream];
        if (!stream.loaded || !wave_.owns(channel.position)) continue;
        const bool single = loads_single_cells();
        Place place;
        for (size_t axis = 0; axis < 3; ++axis)
            place[axis] = source(axis, channel.position, stream.lag, single);
        value({channel, 0}) =
            single ? access_.load_at(stream.grid, place, channel.leaf)
                   : access_.load_near(stream.grid, place, channel.position[x_axis], channel.leaf);
    }
}

void Turns::exchange(const Stage& stage) {
    if (!stage.published.empty()) {
        ++rounds_;
        for (size_t slot = 0; slot < stage.published.size(); ++slot) {
            out_.line("wg_shared[{}][{}][lane] = bitcast<u32>({});", rounds_ % 2, slot,
                      value(stage.published[slot]));
        }
        out_.line("workgroupBarrier();");
    }
    for (const Fetch& fetch : stage.fetches) {
        const std::string fetched =
            fetch.slot
                ? fmt::format("bitcast<{}>(wg_shared[{}][{}][{}])", carrier(scalar_of(fetch.source.channel)),
                              rounds_ % 2, *fetch.slot, owner(fetch.distance))
                : fmt::format("subgroupShuffle{}({}, {}u)", fetch.distance < 0 ? "Up" : "Down",
                              value(fetch.source), std::abs(fetch.distance));
        value(fetch.wanted) = out_.fresh("beside");
        out_.line("let {} = {};", value(fetch.wanted), fetched);
    }
}

void Turns::compute(const Stage& stage) {
    const lang::Phase& phase = job_.program->phases[stage.phase];
    for (const lang::Offset& cell : wave_.cells) {
        Call call{.phase = stage.phase, .iteration = plus("wg_frame.iteration", stage.step)};
        const std::vector<SharedRows>& shared = wave_.shared[stage.phase];
        for (uint32_t index = 0; index < phase.taps.size(); ++index) {
            const lang::Tap& tap = phase.taps[index];
            const bool unread = !shared.empty() && phase.row_taps.contains(index);
            const Use& use = job_.uses[tap.parameter];
            const std::optional<lang::Tap> sent = wave_.held_tap(tap, cell);
            call.taps.push_back(unread ? fmt::format("{}()", carrier(use.type.leaves()[tap.leaf].scalar))
                                : sent ? read(stage, *sent, cell, sent->offset, 0)
                                       : frame_value(use, tap.leaf));
        }
        for (size_t axis = 0; phase.uses_index && axis < 3; ++axis) {
            call.place[axis] = position(axis, cell, stage.lag);
            call.wrapped[axis] = wave_.periodic[axis] && allows_for(axis);
        }
        for (const SharedRows& rows : shared) call.rows.push_back(share({&stage, &rows, cell}, call));
        const std::vector<Cell> results = call_phase(job_, call, out_);
        for (size_t write = 0; write < results.size(); ++write) {
            const uint32_t stream = stage.outputs[write];
            results_[stream].push_back(results[write]);
            for (uint32_t leaf = 0; leaf < results[write].size(); ++leaf) {
                const Channel channel{stream, leaf, cell};
                if (!values_.contains(channel)) continue;
                const std::string kept = as_stored(scalar_of(channel), results[write][leaf]);
                value({channel, 0}) = kept == results[write][leaf] ? kept : out_.let("rounded", kept);
            }
        }
    }
}

void Turns::store(uint32_t stream) {
    for (size_t first = 0, count = 0; first < wave_.cells.size(); first += count) {
        count = std::min(wave_.width, wave_.block[x_axis] - wave_.cells[first][x_axis]);
        Place place;
        for (size_t axis = 0; axis < 3; ++axis)
            place[axis] = position(axis, wave_.cells[first], wave_.streams[stream].lag);
        std::string test = stored_row(wave_.cells[first]);
        if (const auto walk = wave_.walk) {
            test += fmt::format(" & ({0} >= tile_low[{1}]) & ({0} < tile_high[{1}])", place[*walk], *walk);
        }
        const auto own = std::span(results_[stream]).subspan(first, count);
        std::vector<Cell> group(own.begin(), own.end());
        group.resize(wave_.width, own.back());  // A held row may end in padding.
        out_.open("if (" + test + ")");
        access_.store(wave_.streams[stream].grid, place, group);
        out_.close();
    }
}

void Turns::emit(uint32_t count, Edges edges) {
    edges_ = edges;
    values_ = variables_;
    row_values_ = row_variables_;
    rounds_ = 0;
    for (turn_ = 0; turn_ < static_cast<int32_t>(count); ++turn_) {
        results_.clear();
        load();
        for (const Stage& stage : wave_.stages) {
            exchange(stage);
            compute(stage);
        }
        for (const uint32_t stream : wave_.results) store(stream);
        for (auto& [channel, by_age] : values_) std::shift_right(by_age.begin(), by_age.end(), 1);
        for (auto& [kept, by_age] : row_values_) std::shift_right(by_age.begin(), by_age.end(), 1);
    }
    if (!wave_.walk) return;
    // The next turns start with the half of workgroup memory that these started with.
    if (rounds_ % 2 != 0) out_.line("workgroupBarrier();");
    // Oldest first, since a variable may take the value of a younger one.
    for (const auto& [channel, ages] : wave_.channels) {
        for (int32_t age = ages.oldest; age > ages.youngest; --age)
            out_.line("{} = {};", variables_[channel][age], value({channel, age}));
    }
    for (const auto& [kept, names] : row_variables_) {
        for (size_t age = names.size() - 1; age > 0; --age)
            out_.line("{} = {};", names[age], row_values_[kept][age]);
    }
}

}  // namespace widegrid::codegen
