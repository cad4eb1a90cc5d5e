#include "widegrid/diagnostic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lang/source.hpp"
#include "layout/enum_names.hpp"

namespace widegrid {
namespace {

// The source line without its indentation, and a line of marks under it. Long lines are cut around the marks.
std::string excerpt(const Diagnostic& diagnostic) {
    constexpr size_t most_before = 80;
    constexpr size_t most_shown = 160;
    std::vector<std::string_view> characters;
    for (std::string_view rest = diagnostic.source_line; !rest.empty();) {
        const uint32_t bytes = lang::first_character(rest).bytes;
        characters.push_back(rest.front() == '\t' ? " " : rest.substr(0, bytes));
        rest.remove_prefix(bytes);
    }
    const size_t mark = std::min<size_t>(std::max(diagnostic.column, 1U) - 1, characters.size());
    size_t first = 0;
    while (first < mark && characters[first] == " ") ++first;
    std::string line = "    ";
    if (characters.size() - first > most_shown && mark - first > most_before) {
        first = mark - most_before;
        line += "...";
    }
    const size_t last = std::min(characters.size(), first + most_shown);
    const std::string indent(line.size() + mark - first, ' ');
    for (size_t i = first; i < last; ++i) line += characters[i];
    if (last < characters.size()) line += "...";
    const size_t length = std::max<size_t>(std::min<size_t>(diagnostic.length, last - mark), 1);
    return fmt::format("\n{}\n{}^{}", line, indent, std::string(length - 1, '~'));
}

std::string join(const std::vector<Diagnostic>& diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics)
        text += (text.empty() ? "" : "\n") + to_string(diagnostic);
    return text;
}

}  // namespace

std::string to_string(const Diagnostic& diagnostic) {
    std::string text = diagnostic.file;
    if (diagnostic.line != 0) text += fmt::format(":{}:{}", diagnostic.line, diagnostic.column);
    text += fmt::format(": {}: {}", enum_name(diagnostic.severity), diagnostic.message);
    if (!diagnostic.source_line.empty()) text += excerpt(diagnostic);
    if (!diagnostic.help.empty()) text += "\nhelp: " + diagnostic.help;
    return text;
}

KernelError::KernelError(std::vector<Diagnostic> diagnostics)
    : InputError(join(diagnostics)), diagnostics_(std::move(diagnostics)) {}

}  // namespace widegrid
