#include "lang/link.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>

#include "lang/bounds.hpp"
#include "lang/names.hpp"
#include "lang/rows.hpp"

namespace widegrid::lang {
namespace {

/// The names of some declarations, in the order in which they were made.
using Named = std::map<uint32_t, std::string>;

class Linker {
public:
    Linker(const Compilation& compilation, const std::vector<Entry>& entries)
        : compilation_(compilation), entries_(entries) {}

    Program run() {
        // A helper with holes is printed for each phase, since taps are numbered by phase.
        std::vector<Named> own(entries_.size());
        for (size_t i = 0; i < entries_.size(); ++i) gather(entries_[i], own[i]);
        Program program;
        if (compilation_.uses_rank) program.rank = compilation_.rank;
        Phase none;
        print(shared_, none);
        program.declarations = std::move(none.code);
        for (size_t i = 0; i < entries_.size(); ++i) {
            const Entry& entry = entries_[i];
            const Declaration& function = compilation_.declarations[entry.declaration];
            Phase phase{.name = std::string(entry.source->name),
                        .function = own[i].at(entry.declaration),
                        .writes = entry.writes,
                        .copies = entry.copies,
                        .unbounded = function.unbounded,
                        .operations = static_cast<uint64_t>(function.operations)};
            const RowFamilies rows = find_row_families(compilation_, entry.declaration);
            list_row_helpers(rows, own[i], phase);
            print(own[i], phase);
            list_row_taps(rows, phase);
            if (phase.taps.size() > max_taps) {
                fail(entry.source->span,
                     fmt::format("'{}' reads {} values for each cell, and the limit is {}", phase.name,
                                 phase.taps.size(), max_taps),
                     "split it into several @kernel functions, such as one for each axis");
            }
            program.phases.push_back(std::move(phase));
        }
        return program;
    }

private:
    void gather(const Entry& entry, Named& own) {
        std::vector<uint32_t> pending{entry.declaration};
        while (!pending.empty()) {
            const uint32_t id = pending.back();
            pending.pop_back();
            const Declaration& declaration = compilation_.declarations[id];
            const auto [place, fresh] = (declaration.has_holes ? own : shared_).emplace(id, "");
            if (!fresh) continue;
            statements_ += declaration.lines.size();
            if (statements_ > max_statements) refuse_size(entry.source->span);
            if (!declaration.name.empty()) {
                place->second =
                    declaration.is_own ? names_.take_own(declaration.name) : names_.take(declaration.name);
            }
            std::vector<uint32_t> used;
            for (const Line& line : declaration.lines) {
                for_each_mark(line.text, [&](Mark kind, uint32_t other) {
                    if (kind == Mark::declaration) used.push_back(other);
                });
            }
            pending.insert(pending.end(), used.rbegin(), used.rend());
        }
    }

    void list_row_helpers(const RowFamilies& found, const Named& own, Phase& phase) {
        row_calls_.clear();
        for (const RowFamily& family : found.families) {
            const uint32_t first = family.rows.begin()->first;
            const Declaration& declaration = compilation_.declarations[first];
            RowHelper helper{.function = own.at(first),
                             .leaves = declaration.cell_result,
                             .operations = static_cast<uint64_t>(declaration.operations)};
            std::string_view type = declaration.lines.front().text;
            type.remove_prefix(type.rfind("-> ") + 3);
            type.remove_suffix(2);
            for_each_part(
                type, [&](std::string_view plain) { helper.type += plain; },
                [&](Mark, uint32_t id) { helper.type += shared_.at(id); });
            for (const auto& [id, row] : family.rows) {
                const auto place = std::ranges::find(helper.rows, row) - helper.rows.begin();
                if (place == std::ssize(helper.rows)) helper.rows.push_back(row);
                row_calls_[id] = {static_cast<uint32_t>(phase.row_helpers.size()),
                                  static_cast<uint32_t>(place)};
            }
            phase.row_helpers.push_back(std::move(helper));
        }
    }

    // Once the taps have their numbers.
    void list_row_taps(const RowFamilies& found, Phase& phase) {
        if (found.families.empty()) return;
        for (size_t i = 0; i < found.families.size(); ++i) {
            for (const Tap& tap : found.families[i].taps)
                phase.row_helpers[i].taps.push_back(tap_numbers_.at(tap));
        }
        for (const auto& [tap, number] : tap_numbers_) {
            if (!found.other_taps.contains(tap)) phase.row_taps.insert(number);
        }
    }

    uint32_t number_of(const Tap& tap, Phase& phase) {
        const auto [place, fresh] = tap_numbers_.emplace(tap, static_cast<uint32_t>(phase.taps.size()));
        if (fresh) phase.taps.push_back(tap);
        return place->second;
    }

    Hole fill(Mark kind, uint32_t id, Phase& phase) {
        if (kind == Mark::tap) return {Hole::Kind::tap, number_of(compilation_.taps[id], phase)};
        if (kind == Mark::roam) {
            const auto& corners = compilation_.roams[id];
            auto& [low, high] =
                roamed_.try_emplace({corners[0].parameter, corners[0].leaf}, corners).first->second;
            for (size_t axis = 0; axis < 3; ++axis) {
                low.offset[axis] = std::min(low.offset[axis], corners[0].offset[axis]);
                high.offset[axis] = std::max(high.offset[axis], corners[1].offset[axis]);
            }
            phase.roams = true;
            return {Hole::Kind::roaming_read, corners[0].parameter, corners[0].leaf};
        }
        if (kind == Mark::lookup) {
            const Lookup& lookup = compilation_.lookups[id];
            if (!std::ranges::contains(phase.lookups, lookup)) phase.lookups.push_back(lookup);
            if (!lookup.combine) return {Hole::Kind::table_read, lookup.parameter};
            return {Hole::Kind::accumulate, lookup.parameter, static_cast<uint32_t>(*lookup.combine)};
        }
        const Hole hole = compilation_.holes[id];
        phase.uses_index = phase.uses_index || hole.kind == Hole::Kind::index;
        phase.uses_shape = phase.uses_shape || hole.kind == Hole::Kind::shape;
        phase.uses_index64 = phase.uses_index64 || hole.kind == Hole::Kind::index64;
        phase.uses_iteration = phase.uses_iteration || hole.kind == Hole::Kind::iteration;
        return hole;
    }

    void print(const Named& declarations, Phase& phase) {
        tap_numbers_.clear();
        for (const auto& entry : declarations) {
            print(compilation_.declarations[entry.first], declarations, phase,
                  entry.second == phase.function);
            phase.code.push_back({.text = "\n"});
        }
        for (const auto& entry : std::exchange(roamed_, {})) {
            for (const Tap& corner : entry.second) number_of(corner, phase);
        }
    }

    void print(const Declaration& declaration, const Named& own, Phase& phase, bool is_kernel) {
        constexpr std::string_view cell_argument = "(wg_cell)";
        Names scope(&names_);
        std::vector<std::string> locals(declaration.locals.size());
        size_t indent = 0;
        for (const Line& line : declaration.lines) {
            if (line.closes()) indent -= 4;
            std::string text(indent, ' ');
            size_t taken = 0;  // From the start of the next plain text.
            const auto plain = [&](std::string_view part) { text += part.substr(std::exchange(taken, 0)); };
            const auto marked = [&](Mark kind, uint32_t id) {
                if (kind == Mark::local) {
                    if (locals[id].empty()) locals[id] = scope.take(declaration.locals[id]);
                    text += locals[id];
                } else if (kind == Mark::declaration && is_kernel && row_calls_.contains(id)) {
                    phase.code.push_back({.text = std::exchange(text, {}), .origin = line.origin});
                    phase.code.push_back({.text = own.at(id) + std::string(cell_argument),
                                          .origin = line.origin,
                                          .call = row_calls_.at(id)});
                    taken = cell_argument.size();
                } else if (kind == Mark::declaration) {
                    text += (own.contains(id) ? own : shared_).at(id);
                } else {
                    phase.code.push_back({.text = std::exchange(text, {}), .origin = line.origin});
                    phase.code.push_back({.hole = fill(kind, id, phase), .origin = line.origin});
                }
            };
            for_each_part(line.text, plain, marked);
            phase.code.push_back({.text = text + '\n', .origin = line.origin});
            if (line.opens()) indent += 4;
        }
    }

    const Compilation& compilation_;
    const std::vector<Entry>& entries_;
    Names names_;
    Named shared_;
    std::map<Tap, uint32_t> tap_numbers_;
    std::map<std::pair<uint32_t, uint32_t>, std::array<Tap, 2>> roamed_;  // Corners, by parameter and leaf.
    std::map<uint32_t, RowCall> row_calls_;                               // By declaration.
    size_t statements_ = 0;
};

}  // namespace

Program link(const Compilation& compilation, const std::vector<Entry>& entries) {
    return Linker(compilation, entries).run();
}

}  // namespace widegrid::lang
