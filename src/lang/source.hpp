// A kernel file's text, and mistakes in it.
#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/program.hpp"
#include "widegrid/diagnostic.hpp"

namespace widegrid::lang {

/// What the front end throws internally. Module turns it into a KernelError.
struct Mistake : std::exception {
    Mistake(std::optional<Span> at, std::string text, std::string advice = {})
        : where(at), message(std::move(text)), help(std::move(advice)) {}

    [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }

    std::optional<Span> where;
    std::string message;
    std::string help;
    std::vector<std::pair<Span, std::string>> notes;
    bool needs_constant = false;  ///< Unrolling a loop or specialising a helper may cure it.
};

[[noreturn]] void fail(Span where, std::string message, std::string help = {});
/// Fails with a note at a second place.
[[noreturn]] void fail(Span where, std::string message, Span other, std::string note);
[[noreturn]] void fail_not_constant(Span where, std::string message, std::string help = {});

/// "1 axis", "2 axes".
std::string axes(uint32_t rank);

struct Character {
    char32_t code = 0;  ///< U+FFFD for a byte that is not UTF-8.
    uint32_t bytes = 1;
};

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// `text` must not be empty.
Character first_character(std::string_view text);

struct Source {
    std::string file;
    std::string text;

    [[nodiscard]] Diagnostic diagnose(std::optional<Span> where, std::string message, std::string help) const;
    [[nodiscard]] KernelError explain(const Mistake& mistake) const;
};

}  // namespace widegrid::lang
