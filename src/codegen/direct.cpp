#include "codegen/direct.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "codegen/leaf.hpp"
#include "codegen/locate.hpp"
#include "codegen/phase.hpp"
#include "codegen/roaming.hpp"

namespace widegrid::codegen {
namespace {

// From this reach across rows, the edges of every axis get code of their own.
constexpr int64_t long_reach = 4;

class Direct {
public:
    Direct(const Job& job, const Pass& pass, const Outline& outline, Access& access, Writer& out)
        : job_(job),
          pass_(pass),
          outline_(outline),
          access_(access),
          out_(out),
          thin_(pass.schedule.thin != 0),
          width_(static_cast<int32_t>(outline.tile[2])),
          row_axis_(outline.tile[0] > 1 ? 0 : 1),
          height_(static_cast<int32_t>(outline.tile[row_axis_])),
          reach_(job.reach(pass.phases)),
          periodic_(job.periodic()),
          first_checked_(job.any(pass.phases, &lang::Phase::roams) ||
                                 std::max(reach_[0], reach_[1]) >= long_reach
                             ? 0
                             : x_axis),
          branches_(!thin_ && (first_checked_ == 0 || (reach_[x_axis] > 0 && width_ > 1))),
          maps_sides_(first_checked_ == x_axis && reach_[x_axis] == 1 && branches_ &&
                      (width_ <= 4 || mostly_streams(job, pass.phases))) {}

    void emit() {
        emit_location(job_, pass_, outline_, out_);
        if (thin_) places_ = emit_thin_places(job_, width_, out_);
        if (job_.accumulates(pass_.phases)) {
            out_.line("wg_replica = (group.x + group.y * 97u + group.z * 389u) * {}u + lane;",
                      outline_.invocations);
        }
        if (outline_.logs) {
            const Place place = in_three_axes(place_of(0, 0));
            out_.line("wg_open_log(vec3({}), {}u, {}u);", fmt::join(place, ", "), width_,
                      job_.log_entry_words());
        }
        if (!branches_) {
            block(!thin_ && reach_[x_axis] == 0);
        } else if (maps_sides_ && !periodic_[x_axis]) {
            block(true);  // Only periodic images lie outside the array.
        } else {
            out_.open(fmt::format("if ({})", is_clear()));
            block(true);
            out_.otherwise();
            block(false);
            out_.close();
        }
    }

private:
    // The grid and leaf, then the row and column in the block.
    using Slot = std::tuple<uint32_t, uint32_t, int32_t, int32_t>;
    using State = std::map<Slot, std::string>;

    // Whether all that the block reads is inside the array and the page, along the checked axes. If its sides
    // are mapped, its own cells are enough.
    [[nodiscard]] std::string is_clear() const {
        if (maps_sides_) {
            return fmt::format("x >= wg_frame.first[2] && min(x + {}, wg_frame.high[2]) <= wg_frame.end[2]",
                               width_);
        }
        std::vector<std::string> tests;
        for (size_t axis = first_checked_; axis < 3; ++axis) {
            if (reach_[axis] == 0) continue;
            tests.push_back(
                fmt::format("{0} - {2} >= max(wg_frame.first[{1}], 0) && {0} + {3} <= min(wg_frame.end[{1}], "
                            "wg_frame.stored[{1}])",
                            axis_names[axis], axis, reach_[axis], outline_.tile[axis] + reach_[axis]));
        }
        return fmt::format("{}", fmt::join(tests, " && "));
    }

    // That of the neighbour at `offset` of the block's cell.
    std::string coordinate(size_t axis, const lang::Offset& cell, int32_t offset = 0) {
        if (axis + (thin_ ? job_.rank : outline_.axes) < 3) return "";
        return out_.let(axis_names[axis], thin_ ? plus(places_[cell[x_axis]][axis], offset)
                                                : plus(axis_names[axis], cell[axis] + offset));
    }

    [[nodiscard]] lang::Offset cell_at(int32_t row, int32_t column) const {
        return row_axis_ == 0 ? lang::Offset{row, 0, column} : lang::Offset{0, row, column};
    }

    Place place_of(int32_t row, int32_t column) {
        const lang::Offset cell = cell_at(row, column);
        return {coordinate(0, cell), coordinate(1, cell), coordinate(2, cell)};
    }

    Place group_of(int32_t row) { return thin_ ? Place{"", "", "x"} : place_of(row, 0); }

    [[nodiscard]] bool is_checked(size_t axis) const { return axis >= first_checked_ && reach_[axis] > 0; }

    // A slab's halo may hold periodic images. An array that does not wrap has its edges where their originals
    // do.
    std::string original(size_t axis, const lang::Offset& cell, int32_t offset) {
        if (!periodic_[axis]) return coordinate(axis, cell, offset);
        return plus(out_.let("image", fmt::format("wg_image({}, {})", coordinate(axis, cell), axis)), offset);
    }

    // Where the page holds the neighbour at `offset` of the block's cell at `cell`.
    std::string mapped(size_t axis, const lang::Offset& cell, int32_t offset, Mode mode, bool clear) {
        std::string plain = coordinate(axis, cell, offset);
        if (clear && is_checked(axis)) return plain;
        if ((thin_ ? 0 : cell[axis]) + offset == 0 && (offset == 0 || !periodic_[axis] || mode == Mode::wrap))
            return plain;
        std::string sent = plain;
        if (periodic_[axis] && (mode == Mode::wrap || offset == 0)) {
            sent = fmt::format("wg_wrap{}({}, {})", thin_ ? "_once" : "", plain, axis);
        } else if (reach_[axis] > 0 && mode != Mode::wrap) {
            sent = past_edge(mode, axis, plain, original(axis, cell, offset),
                             thin_                 ? Outside::within_a_length
                             : branches_ && !clear ? Outside::often
                                                   : Outside::seldom);
        }
        return out_.let(axis_names[axis], fmt::format("wg_in_page({}, {})", sent, axis));
    }

    // The column just before the block, or just after its last cell in the array.
    std::string side(int32_t direction) {
        return out_.let("side",
                        direction < 0 ? "x - 1" : fmt::format("min(x + {}, wg_frame.end[2])", width_));
    }

    std::string mapped_side(int32_t direction, Mode mode) {
        const std::string plain = side(direction);
        const std::string sent = mode == Mode::wrap ? fmt::format("wg_wrap({}, 2)", plain)
                                                    : past_edge(mode, x_axis, plain, plain, Outside::seldom);
        return out_.let("x", fmt::format("wg_in_page({}, 2)", sent));
    }

    // `clear` says that is_clear() holds.
    std::string load(const lang::Tap& tap, int32_t row, int32_t column, bool clear) {
        const int32_t reached = column + tap.offset[2];
        if (!clear || !maps_sides_ || (tap.offset[2] <= 0 && reached >= 0))
            return fetch(tap, row, column, clear, false);
        std::string beside = fetch(tap, row, column, clear, true);
        if (reached < 0 || reached == width_) return beside;
        const std::string ends =
            out_.let("ends", fmt::format("{} == wg_frame.end[2]", coordinate(x_axis, {}, reached)));
        return out_.let(
            job_.uses[tap.parameter].name,
            fmt::format("select({}, {}, {})", fetch(tap, row, column, clear, false), beside, ends));
    }

    std::string fetch(const lang::Tap& tap, int32_t row, int32_t column, bool clear, bool at_side) {
        const Use& use = job_.uses[tap.parameter];
        const lang::Offset cell = cell_at(row, column);
        if (thin_ && tap.offset == lang::Offset{})
            return access_.load_near(use.grid, group_of(0), column, tap.leaf);
        const bool in_group = !at_side && !thin_ && (clear || (tap.offset[2] == 0 && width_ > 1));
        Place place;
        std::vector<std::string> inside;
        for (size_t axis = 0; axis < 3; ++axis) {
            if (axis == x_axis && in_group) {
                place[axis] = "x";
                continue;
            }
            if (axis == x_axis && at_side) {
                place[axis] = mapped_side(tap.offset[axis], use.modes[axis]);
                if (use.modes[axis] == Mode::constant)
                    inside.push_back(
                        out_.let("inside", fmt::format("wg_inside({}, 2)", side(tap.offset[axis]))));
                continue;
            }
            place[axis] = mapped(axis, cell, tap.offset[axis], use.modes[axis], clear);
            if (use.modes[axis] == Mode::constant && tap.offset[axis] != 0 && !(clear && is_checked(axis))) {
                inside.push_back(
                    out_.let("inside",
                             fmt::format("wg_inside({}, {})", original(axis, cell, tap.offset[axis]), axis)));
            }
        }
        std::string value = in_group ? access_.load_near(use.grid, place, column + tap.offset[2], tap.leaf)
                                     : access_.load_at(use.grid, place, tap.leaf);
        if (inside.empty()) return value;
        return out_.let(use.name, fmt::format("select({}, {}, {})", frame_value(use, tap.leaf), value,
                                              fmt::join(inside, " & ")));
    }

    template <class Visit>
    void for_each_cell(const Visit& visit) const {
        for (int32_t row = 0; row < height_; ++row) {
            for (int32_t column = 0; column < width_; ++column) visit(row, column);
        }
    }

    // Boundaries branch, so all of them come before the first load, and all loads can be in flight at once.
    void load_everything(bool clear) {
        for (const lang::Tap& tap : job_.loads(pass_.phases)) {
            const Use& use = job_.uses[tap.parameter];
            if (clear && maps_sides_ && tap.offset[2] != 0) mapped_side(tap.offset[2], use.modes[2]);
            for_each_cell([&](int32_t row, int32_t column) {
                const lang::Offset cell = cell_at(row, column);
                for (size_t axis = 0; axis < (clear || tap.offset[2] == 0 ? 2 : 3); ++axis)
                    mapped(axis, cell, tap.offset[axis], use.modes[axis], clear);
            });
        }
        for (const lang::Tap& tap : job_.loads(pass_.phases)) {
            for_each_cell([&](int32_t row, int32_t column) { load(tap, row, column, clear); });
        }
    }

    [[nodiscard]] Scalar scalar_of(const Slot& slot) const {
        return job_.grids[std::get<0>(slot)].form.type.leaves()[std::get<1>(slot)].scalar;
    }

    void run_cell(uint32_t index, int32_t row, int32_t column, const std::string& iteration, bool clear,
                  State& state) {
        const lang::Phase& phase = job_.program->phases[index];
        Call call{.phase = index, .iteration = iteration, .clear = clear};
        for (const lang::Tap& tap : phase.taps) {
            const Slot slot{job_.grid_of(tap), tap.leaf, row, column};
            const auto own = state.find(slot);
            call.taps.push_back(own != state.end() ? as_stored(scalar_of(slot), own->second)
                                                   : load(tap, row, column, clear));
        }
        const bool guarded = job_.needs_real_cells({index, 1});
        if (phase.uses_index || phase.uses_index64 || phase.roams || guarded) {
            call.place = place_of(row, column);
            call.wrapped = periodic_;
        }
        if (guarded && (row != 0 || column != 0)) {
            call.valid = call.place[2] + " < wg_frame.high[2]";
            if (row != 0)
                call.valid += fmt::format(" && {} < wg_frame.high[{}]", call.place[row_axis_], row_axis_);
        }
        if (job_.accumulates({index, 1})) {
            out_.line("wg_counts = wg_is_own(vec3({}));", fmt::join(in_three_axes(call.place), ", "));
        }
        const std::vector<Cell> results = call_phase(job_, call, out_);
        for (size_t write = 0; write < results.size(); ++write) {
            for (uint32_t leaf = 0; leaf < results[write].size(); ++leaf) {
                state[{job_.uses[phase.writes[write]].grid, leaf, row, column}] = results[write][leaf];
            }
        }
    }

    void run_step(const std::string& iteration, bool clear, State& state) {
        for (uint32_t phase = 0; phase < pass_.phases.count; ++phase) {
            for_each_cell([&](int32_t row, int32_t column) {
                run_cell(pass_.phases.first + phase, row, column, iteration, clear, state);
            });
        }
    }

    // Cells that do not depend on one another take many steps in registers.
    State run_steps(bool clear) {
        const std::vector<bool> written = job_.written(pass_.phases);
        State initial;
        for (const lang::Tap& tap : job_.loads(pass_.phases)) {
            for_each_cell([&](int32_t row, int32_t column) {
                initial[{job_.grid_of(tap), tap.leaf, row, column}] = load(tap, row, column, clear);
            });
        }
        State variables;
        for (uint32_t grid = 0; grid < written.size(); ++grid) {
            for (uint32_t leaf = 0; written[grid] && leaf < job_.grids[grid].form.type.leaves().size();
                 ++leaf) {
                for_each_cell([&](int32_t row, int32_t column) {
                    const Slot slot{grid, leaf, row, column};
                    variables[slot] = out_.fresh(job_.grids[grid].name);
                    out_.line("var {} = {}({});", variables[slot], carrier(scalar_of(slot)), initial[slot]);
                });
            }
        }
        out_.open("for (var done = 0u; done < wg_frame.steps; done++)");
        State state = variables;
        run_step("wg_frame.iteration + done", clear, state);
        for (const auto& [slot, variable] : variables) out_.line("{} = {};", variable, state[slot]);
        out_.close();
        return variables;
    }

    void store(State& state) {
        if (pass_.schedule.sweeps > 1) out_.line("if (!wg_claim(0u)) {{ return; }}");
        if (job_.accumulates(pass_.phases) || outline_.logs)
            out_.line("if (wg_frame.stores == 0u) {{ return; }}");
        std::vector<bool> written(job_.grids.size());
        for (const Binding& binding : outline_.bindings) {
            if (!binding.writes) continue;
            for (const Port& port : binding.ports) written[port.grid] = true;
        }
        for (int32_t row = 0; row < height_; ++row) {
            const Place place = group_of(row);
            if (row > 0) out_.line("if ({} >= wg_frame.high[{}]) {{ return; }}", place[row_axis_], row_axis_);
            for (uint32_t grid = 0; grid < written.size(); ++grid) {
                if (!written[grid]) continue;
                std::vector<Cell> cells(width_);
                for (int32_t column = 0; column < width_; ++column) {
                    for (uint32_t leaf = 0; leaf < job_.grids[grid].form.type.leaves().size(); ++leaf) {
                        cells[column].push_back(state[{grid, leaf, row, column}]);
                    }
                }
                access_.store(grid, place, cells);
            }
        }
    }

    void block(bool clear) {
        load_everything(clear);
        State state;
        if (pass_.schedule.steps > 1) {
            state = run_steps(clear);
        } else {
            run_step("wg_frame.iteration", clear, state);
        }
        store(state);
    }

    const Job& job_;
    const Pass& pass_;
    const Outline& outline_;
    Access& access_;
    Writer& out_;
    bool thin_;
    std::vector<Place> places_;  // Of a thin block's cells.
    int32_t width_;
    size_t row_axis_;
    int32_t height_;
    Extent reach_;
    std::array<bool, 3> periodic_;
    size_t first_checked_;
    bool branches_;  // Whether blocks near an edge have code of their own.
    // Whether the columns on both sides of every block go through the boundary. That costs a little, but a
    // subgroup that holds the end of a row does not wait for memory twice.
    bool maps_sides_;
};

}  // namespace

void outline_direct(const Job& job, const Pass& pass, Outline& outline) {
    const Schedule& schedule = pass.schedule;
    if (schedule.steps > 1 && !job.cells_are_independent()) {
        throw UnfitSchedule(schedule,
                            "without an exchange, steps fuse only if no cell reads what another writes");
    }
    outline.needs.halo = job.reach(pass.phases);
    const bool images =
        std::ranges::any_of(job.grids, [](const Grid& grid) { return grid.form.medium == Medium::image; });
    const bool flattens =
        !job.any(pass.phases, &lang::Phase::uses_index64) && !job.needs_real_cells(pass.phases) && !images;
    if (schedule.thin != 0 && (!flattens || job.rank < 2 || job.rank > 3)) {
        throw UnfitSchedule(schedule,
                            "thin blocks need rank 2 or 3, no tiled texture, and a kernel with no accum, "
                            "index64() or loop of unknown length");
    }
    outline.flat = schedule.thin != 0 || (flattens && outline.needs.halo == Extent{} &&
                                          !job.any(pass.phases, &lang::Phase::uses_index));
    if (outline.flat) {
        outline.axes = 1;
        outline.needs.alignment = 1;
    }
    outline.tile = {1, 1, schedule.width};
    if (outline.axes > 1) outline.tile[row_axis(outline.needs.halo)] = schedule.height;
    outline.cells = static_cast<uint32_t>(volume(outline.tile));
    outline.invocations = schedule.lanes;
}

void emit_direct(const Job& job, const Pass& pass, const Outline& outline, Access& access, Writer& out) {
    Direct(job, pass, outline, access, out).emit();
}

}  // namespace widegrid::codegen
