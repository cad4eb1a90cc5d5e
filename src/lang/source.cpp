#include "lang/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace widegrid::lang {

void fail(Span where, std::string message, std::string help) {
    throw Mistake(where, std::move(message), std::move(help));
}

void fail(Span where, std::string message, Span other, std::string note) {
    Mistake mistake(where, std::move(message));
    mistake.notes.emplace_back(other, std::move(note));
    throw std::move(mistake);
}

void fail_not_constant(Span where, std::string message, std::string help) {
    Mistake mistake(where, std::move(message), std::move(help));
    mistake.needs_constant = true;
    throw std::move(mistake);
}

std::string axes(uint32_t rank) {
    return fmt::format("{} {}", rank, rank == 1 ? "axis" : "axes");
}

Character first_character(std::string_view text) {
    constexpr Character invalid{0xFFFD, 1};
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return {lead, 1};
    const auto bytes = static_cast<uint32_t>(std::countl_one(lead));
    if (bytes < 2 || bytes > 4 || bytes > text.size()) return invalid;
    char32_t code = lead & (0x7FU >> bytes);
    for (uint32_t i = 1; i < bytes; ++i) {
        const auto next = static_cast<unsigned char>(text[i]);
        if ((next & 0xC0U) != 0x80) return invalid;
        code = (code << 6U) | (next & 0x3FU);
    }
    constexpr std::array<char32_t, 3> least{0x80, 0x800, 0x10000};
    if (code < least.at(bytes - 2) || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return invalid;
    return {code, bytes};
}

Diagnostic Source::diagnose(std::optional<Span> where, std::string message, std::string help) const {
    Diagnostic result{.file = file, .message = std::move(message), .help = std::move(help)};
    if (!where) return result;
    const std::string_view all = text;
    const size_t begin = std::min<size_t>(where->begin, all.size());
    size_t start = all.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    result.line = 1;
    for (size_t i = start; i < begin; ++i) {
        if (all[i] == '\n' || (all[i] == '\r' && all.substr(i, 2) != "\r\n")) {
            ++result.line;
            start = i + 1;
        }
    }
    const size_t end = std::min(all.find_first_of("\r\n", start), all.size());
    result.column = 1;
    for (size_t i = start; i < end;) {
        const auto [code, bytes] = first_character(all.substr(i));
        const bool printable = (code >= ' ' && code != 0x7F && code != 0xFFFD) || code == '\t';
        result.source_line += printable ? all.substr(i, bytes) : "?";
        if (i < begin) {
            ++result.column;
        } else if (i < where->end) {
            ++result.length;
        }
        i += bytes;
    }
    result.length = std::max(result.length, 1U);
    return result;
}

KernelError Source::explain(const Mistake& mistake) const {
    std::vector<Diagnostic> all{diagnose(mistake.where, mistake.message, mistake.help)};
    for (const auto& [where, note] : mistake.notes) {
        all.push_back(diagnose(where, note, {}));
        all.back().severity = Severity::note;
    }
    return KernelError(std::move(all));
}

}  // namespace widegrid::lang
