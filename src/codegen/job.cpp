#include "codegen/job.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "layout/rounding.hpp"

namespace widegrid::codegen {
namespace {

bool reads_neighbours_of(const Job& job, const lang::Phase& phase, const std::vector<bool>& grids) {
    return std::ranges::any_of(phase.taps, [&](const lang::Tap& tap) {
        return tap.offset != lang::Offset{} && grids[job.grid_of(tap)];
    });
}

}  // namespace

uint32_t Use::word_of(uint32_t leaf) const {
    uint32_t word = first_word;
    for (const Leaf& earlier : type.leaves().first(leaf)) word += ceil_div(size_of(earlier.scalar), 4);
    return word;
}

std::span<const lang::Phase> Job::phases(Phases range) const {
    return std::span(program->phases).subspan(range.first, range.count);
}

bool Job::any(Phases range, bool lang::Phase::* property) const {
    return std::ranges::any_of(phases(range), property);
}

Extent Job::reach(Phases range) const {
    Extent farthest{};
    for (const lang::Phase& phase : phases(range)) {
        for (const lang::Tap& tap : phase.taps) {
            farthest =
                widest(farthest, {std::abs(tap.offset[0]), std::abs(tap.offset[1]), std::abs(tap.offset[2])});
        }
    }
    return farthest;
}

std::array<bool, 3> Job::periodic() const {
    std::array<bool, 3> axes{};
    for (const lang::Phase& phase : program->phases) {
        for (const lang::Tap& tap : phase.taps) {
            for (size_t axis = 0; axis < 3; ++axis) {
                if (tap.offset[axis] != 0 && uses[tap.parameter].modes[axis] == Mode::wrap) axes[axis] = true;
            }
        }
    }
    return axes;
}

std::vector<bool> Job::written(Phases range) const {
    std::vector<bool> result(grids.size());
    for (const lang::Phase& phase : phases(range)) {
        for (const uint32_t parameter : phase.writes) result[uses[parameter].grid] = true;
    }
    return result;
}

std::optional<uint32_t> find_table(const std::vector<Table>& tables, uint32_t array, bool accum) {
    const auto found = std::ranges::find_if(
        tables, [&](const Table& table) { return table.array == array && table.accum == accum; });
    if (found == tables.end()) return std::nullopt;
    return static_cast<uint32_t>(found - tables.begin());
}

std::vector<lang::Tap> Job::loads(Phases range) const {
    std::vector<lang::Tap> taps;
    for (uint32_t done = 0; done < range.count; ++done) {
        const std::vector<bool> earlier = written({range.first, done});
        for (const lang::Tap& tap : program->phases[range.first + done].taps) {
            if (!earlier[grid_of(tap)]) taps.push_back(tap);
        }
    }
    return taps;
}

std::vector<bool> Job::loaded(Phases range) const {
    std::vector<bool> result(grids.size());
    for (const lang::Tap& tap : loads(range)) result[grid_of(tap)] = true;
    return result;
}

bool Job::asks_shape_of(uint32_t parameter) const {
    const auto asks = [&](const lang::Piece& piece) {
        return piece.hole && piece.hole->kind == lang::Hole::Kind::table_shape &&
               piece.hole->index == parameter;
    };
    return std::ranges::any_of(
        program->phases, [&](const lang::Phase& phase) { return std::ranges::any_of(phase.code, asks); });
}

std::vector<uint32_t> Job::tables_of(Phases range) const {
    std::set<uint32_t> used;
    for (const lang::Phase& phase : phases(range)) {
        for (const lang::Lookup& lookup : phase.lookups) {
            const Use& use = uses[lookup.parameter];
            if (const auto table = lookup.combine ? use.accum : use.table) used.insert(*table);
        }
    }
    return {used.begin(), used.end()};
}

bool Job::accumulates(Phases range) const {
    return std::ranges::any_of(tables_of(range), [&](uint32_t table) { return tables[table].accum; });
}

const Table* Job::swept_table() const {
    // A cell that is skipped reads zeros, and must have no effect.
    if (tables.empty() || needs_real_cells(all()) || is_entangled() || all().count > 1) return nullptr;
    const Table& largest = *std::ranges::max_element(
        tables, {}, [](const Table& table) { return std::pair(table.gibibytes, table.slots); });
    return largest.slots > 1 && !tables_of(all()).empty() ? &largest : nullptr;
}

bool Job::logs(Phases range) const {
    return std::ranges::any_of(
        tables_of(range), [&](uint32_t table) { return tables[table].streamed && !tables[table].accum; });
}

uint32_t Job::log_entry_words() const {
    uint32_t words = 0;
    for (const Table& table : tables) {
        const Use cell{.type = table.form.type};
        if (table.streamed)
            words = std::max(words, cell.word_of(static_cast<uint32_t>(cell.type.leaves().size())));
    }
    return 2 + words;
}

// Past an edge, one result stands in for another, which takes one boundary for all that a helper reads.
bool Job::shares_rows(const lang::Phase& phase) const {
    const auto mode_of = [&](uint32_t tap) { return uses[phase.taps[tap].parameter].modes[3 - rank]; };
    const auto has_one_mode = [&](const lang::RowHelper& helper) {
        return std::ranges::count(helper.taps, mode_of(helper.taps.front()), mode_of) ==
               std::ssize(helper.taps);
    };
    return !phase.row_helpers.empty() && std::ranges::all_of(phase.row_helpers, has_one_mode);
}

bool Job::needs_real_cells(Phases range) const {
    return any(range, &lang::Phase::unbounded) || accumulates(range) || logs(range);
}

bool Job::is_entangled() const {
    const std::vector<bool> changing = written(all());
    return std::ranges::any_of(tables, [&](const Table& table) {
        if (table.array < grids.size() && (table.accum || changing[table.array])) return true;
        return std::ranges::count(tables, table.array, &Table::array) > 1;
    });
}

bool Job::cells_are_independent() const {
    if (is_entangled()) return false;
    const std::vector<bool> changing = written(all());
    return std::ranges::none_of(program->phases, [&](const lang::Phase& phase) {
        return reads_neighbours_of(*this, phase, changing);
    });
}

std::vector<Phases> Job::direct_passes() const {
    std::vector<Phases> passes;
    for (uint32_t phase = 0; phase < program->phases.size(); ++phase) {
        if (passes.empty() || is_entangled() ||
            reads_neighbours_of(*this, program->phases[phase], written(passes.back()))) {
            passes.push_back({phase, 0});
        }
        ++passes.back().count;
    }
    return passes;
}

}  // namespace widegrid::codegen
