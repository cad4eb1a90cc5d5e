#include "lang/draft.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lang/bounds.hpp"
#include "lang/source.hpp"

namespace widegrid::lang {

std::string mark(Mark kind, size_t id) {
    std::string text{mark_start, static_cast<char>(kind)};
    text += std::to_string(id);
    text += mark_end;
    return text;
}

void prune(Declaration& function) {
    std::vector<std::vector<const Line*>> setters(function.locals.size());
    std::vector<bool> read(function.locals.size());
    std::vector<const Line*> pending;
    for (const Line& line : function.lines) (line.sets ? setters[*line.sets] : pending).push_back(&line);
    while (!pending.empty()) {
        const Line* line = pending.back();
        pending.pop_back();
        for_each_mark(line->text, [&](Mark kind, uint32_t id) {
            if (kind != Mark::local || read[id]) return;
            read[id] = true;
            pending.insert(pending.end(), setters[id].begin(), setters[id].end());
        });
    }
    std::erase_if(function.lines, [&](const Line& line) { return line.sets && !read[*line.sets]; });
}

void measure(Declaration& function, const std::vector<Declaration>& others, Span where) {
    // Browsers allow a depth of 127, where a statement and its block count one each, as does every `else if`.
    constexpr uint32_t deepest = 120;
    constexpr double most_operations = 1e18;
    struct Level {
        double turns = 1;
        uint32_t depth = 0;
    };
    std::vector<Level> levels(1);
    for (const Line& line : function.lines) {
        double operations = line.operations;
        for_each_mark(line.text, [&](Mark kind, uint32_t id) {
            if (kind != Mark::local && kind != Mark::declaration) function.has_holes = true;
            if (kind != Mark::declaration) return;
            function.has_holes = function.has_holes || others[id].has_holes;
            function.unbounded = function.unbounded || others[id].unbounded;
            function.statements += others[id].statements;
            operations += others[id].operations;
        });
        const Level level = levels.back();
        function.unbounded = function.unbounded || line.unbounded;
        function.operations = std::min(function.operations + (operations * level.turns), most_operations);
        if (++function.statements > max_statements) refuse_size(line.origin.value_or(where));
        if (line.closes()) levels.pop_back();
        if (!line.opens()) continue;
        levels.push_back(
            {std::min(level.turns * line.turns, most_operations), level.depth + (line.closes() ? 1 : 2)});
        if (levels.back().depth > deepest) {
            fail(line.origin.value_or(where), "branches and loops nest here more deeply than WebGPU allows",
                 "each 'else if' nests one deeper; use 'switch', or move a part to a helper");
        }
    }
}

void refuse_size(Span where) {
    fail(where,
         fmt::format("the kernel has more than {} statements once loops are unrolled and helpers inlined",
                     max_statements));
}

}  // namespace widegrid::lang
