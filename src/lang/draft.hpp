// WGSL in the making: lines of text with marks in place of names and holes.
//
// Names, taps and helpers are settled last, from the marks that survive. So whatever is folded away, or was
// tried and discarded, leaves no trace in the Program.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lang/program.hpp"

namespace widegrid::lang {

enum class Mark : char { local = 'l', declaration = 'd', tap = 't', hole = 'h', lookup = 'k', roam = 'r' };

inline constexpr char mark_start = '\x01';
inline constexpr char mark_end = '\x02';

std::string mark(Mark kind, size_t id);

/// Calls `plain(text)` and `marked(kind, id)` for the parts of `text`, in order.
template <class Plain, class Marked>
void for_each_part(std::string_view text, const Plain& plain, const Marked& marked) {
    for (size_t at = text.find(mark_start); at != std::string_view::npos; at = text.find(mark_start)) {
        plain(text.substr(0, at));
        const auto kind = static_cast<Mark>(text[at + 1]);
        uint32_t id = 0;
        for (at += 2; text[at] != mark_end; ++at) id = (id * 10) + static_cast<uint32_t>(text[at] - '0');
        marked(kind, id);
        text.remove_prefix(at + 1);
    }
    plain(text);
}

template <class Marked>
void for_each_mark(std::string_view text, const Marked& marked) {
    for_each_part(text, [](std::string_view) {}, marked);
}

struct Line {
    std::string text;
    std::optional<Span> origin;
    std::optional<uint32_t> sets;  ///< A local. The line is dropped if nothing reads that.
    double operations = 0;
    double turns = 1;        ///< Of the block that it opens.
    bool unbounded = false;  ///< It opens a loop whose turns are unknown.
    bool folded = false;     ///< It only records a value that is known.
    std::optional<size_t> jumps_to;

    [[nodiscard]] bool opens() const { return text.ends_with('{'); }
    [[nodiscard]] bool closes() const { return text.starts_with('}'); }
};

/// A function, struct or constant of the output, or a file of fixed WGSL.
struct Declaration {
    std::string name;     ///< Wished for. Empty for fixed WGSL, whose mark prints nothing.
    bool is_own = false;  ///< The front end's, not the user's.
    std::vector<Line> lines;
    std::vector<std::string> locals;
    uint32_t cell_result = 0;  ///< For a helper that takes nothing but `wg_cell`: the leaves that it returns.

    // Each of these includes the functions that it calls.
    bool has_holes = false;
    bool unbounded = false;
    double operations = 0;
    double statements = 0;
};

/// Drops the lines that set what is never read.
void prune(Declaration& function);

/// Fills in what a function holds and costs, and fails if WebGPU could not compile it.
void measure(Declaration& function, const std::vector<Declaration>& others, Span where);

[[noreturn]] void refuse_size(Span where);

}  // namespace widegrid::lang
