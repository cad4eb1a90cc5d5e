#include "lang/rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>

namespace widegrid::lang {
namespace {

constexpr size_t max_families = 64;

// What a function does, apart from the row in which it does it.
struct Likeness {
    size_t form = 0;      // Equal for functions that are alike.
    bool movable = true;  // Whether nothing but its taps tells it the row.
    std::set<Tap> taps;   // With those of its callees.
};

// Whether the text after index() picks one coordinate, and not the first.
bool picks_later_axis(std::string_view text) {
    return (text.starts_with(".y") || text.starts_with(".z")) &&
           (text.size() == 2 || std::isalnum(static_cast<unsigned char>(text[2])) == 0);
}

class Comparison {
public:
    Comparison(const Compilation& compilation, size_t axis) : compilation_(compilation), axis_(axis) {}

    const Likeness& of(uint32_t id) {
        if (const auto found = known_.find(id); found != known_.end()) return found->second;
        Likeness likeness;
        std::string form;
        std::map<uint32_t, size_t> locals;
        bool after_index = false;
        const auto plain = [&](std::string_view text) {
            if (std::exchange(after_index, false) && !picks_later_axis(text)) likeness.movable = false;
            form += text;
        };
        const auto marked = [&](Mark kind, uint32_t other) {
            after_index = kind == Mark::hole && compilation_.holes[other].kind == Hole::Kind::index;
            if (kind == Mark::local) {
                form += mark(kind, locals.try_emplace(other, locals.size()).first->second);
            } else if (kind != Mark::declaration || other != id) {
                form += fmt::format("{}{}{}{}", mark_start, static_cast<char>(kind),
                                    describe(kind, other, likeness), mark_end);
            }
        };
        for (const Line& line : compilation_.declarations[id].lines) {
            for_each_part(line.text, plain, marked);
            form += '\n';
        }
        likeness.form = forms_.try_emplace(std::move(form), forms_.size()).first->second;
        return known_[id] = std::move(likeness);
    }

    // The one row that it reads, if its result depends on nothing else that differs from row to row.
    std::optional<int32_t> row_of(uint32_t id) {
        const Likeness& likeness = of(id);
        if (!likeness.movable || likeness.taps.empty()) return std::nullopt;
        const int32_t row = likeness.taps.begin()->offset[axis_];
        const auto is_there = [&](const Tap& tap) { return tap.offset[axis_] == row; };
        return std::ranges::all_of(likeness.taps, is_there) ? std::optional(row) : std::nullopt;
    }

private:
    std::string describe(Mark kind, uint32_t id, Likeness& likeness) {
        if (kind == Mark::tap) {
            Tap tap = compilation_.taps[id];
            likeness.taps.insert(tap);
            tap.offset[axis_] = 0;
            return fmt::format("{} {} {}", tap.parameter, tap.leaf, tap.offset);
        }
        if (kind == Mark::hole) {
            const Hole& hole = compilation_.holes[id];
            if (hole.kind == Hole::Kind::index64) likeness.movable = false;
            return fmt::format("{} {} {}", static_cast<int>(hole.kind), hole.index, hole.leaf);
        }
        if (kind == Mark::lookup && !compilation_.lookups[id].combine)
            return std::to_string(compilation_.lookups[id].parameter);
        if (kind != Mark::declaration) {
            likeness.movable = false;
            return {};
        }
        if (!compilation_.declarations[id].has_holes) return std::to_string(id);
        const Likeness& callee = of(id);
        likeness.movable = likeness.movable && callee.movable;
        likeness.taps.insert(callee.taps.begin(), callee.taps.end());
        return fmt::format("like {}", callee.form);
    }

    const Compilation& compilation_;
    size_t axis_;
    std::map<uint32_t, Likeness> known_;
    std::map<std::string, size_t> forms_;
};

// Keeping a result must spare some work, and take no more room than what it was made from.
bool is_worth_keeping(const RowFamily& family, const Declaration& helper) {
    const auto elsewhere = [&](const auto& member) { return member.second != family.rows.begin()->second; };
    return std::ranges::any_of(family.rows, elsewhere) && helper.operations > 0 &&
           helper.cell_result <= family.taps.size();
}

}  // namespace

RowFamilies find_row_families(const Compilation& compilation, uint32_t function) {
    RowFamilies found;
    const uint32_t rank = compilation.rank.value_or(0);
    if (rank != 2 && rank != 3) return found;
    std::set<uint32_t> callees;
    for (const Line& line : compilation.declarations[function].lines) {
        for_each_mark(line.text, [&](Mark kind, uint32_t id) {
            if (kind == Mark::tap) found.other_taps.insert(compilation.taps[id]);
            if (kind == Mark::declaration && id != function && compilation.declarations[id].has_holes)
                callees.insert(id);
        });
    }
    Comparison comparison(compilation, 3 - rank);
    std::map<size_t, RowFamily> by_form;
    for (const uint32_t id : callees) {
        const std::optional<int32_t> row = comparison.row_of(id);
        if (!row || compilation.declarations[id].cell_result == 0) continue;
        RowFamily& family = by_form[comparison.of(id).form];
        if (family.rows.empty()) family.taps = comparison.of(id).taps;
        family.rows[id] = *row;
    }
    for (auto& [form, family] : by_form) {
        if (found.families.size() == max_families ||
            !is_worth_keeping(family, compilation.declarations[family.rows.begin()->first]))
            continue;
        for (const auto& [id, row] : family.rows) callees.erase(id);
        found.families.push_back(std::move(family));
    }
    for (const uint32_t id : callees)
        found.other_taps.insert(comparison.of(id).taps.begin(), comparison.of(id).taps.end());
    return found;
}

}  // namespace widegrid::lang
