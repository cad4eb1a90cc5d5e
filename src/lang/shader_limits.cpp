#include "lang/shader_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lang/bounds.hpp"
#include "lang/source.hpp"

namespace widegrid::lang {
namespace {

bool is_one_of(std::string_view symbol, std::string_view symbols) {
    return symbol.size() == 1 && symbols.contains(symbol.front());
}

/// What stands between a pair of brackets, so far. Its depth is an upper bound on that of its syntax tree.
struct Level {
    uint32_t finished = 0;  ///< The deepest of the earlier arguments.
    uint32_t loose = 0;     ///< Operators that join terms.
    uint32_t tight = 0;     ///< Operators within the last term.
    uint32_t inner = 0;     ///< The deepest brackets within the last term.
    uint32_t term = 0;      ///< The deepest of the earlier terms.
    uint32_t angles = 0;    ///< Each unmatched '<' may open a list, which a comma does not end.
    uint32_t elses = 0;     ///< Each nests the rest of its chain.

    [[nodiscard]] uint32_t depth() const {
        return std::max(finished, angles + loose + std::max(term, tight + inner));
    }

    void add(std::string_view symbol) {
        if (symbol == ",") {
            *this = {.finished = depth(), .angles = angles, .elses = elses};
        } else if (is_one_of(symbol, ";{")) {
            *this = {.elses = elses};
        } else if (is_one_of(symbol, "*/%.[(!~")) {
            ++tight;
        } else if (!is_one_of(symbol, ":@")) {
            term = std::max(term, tight + inner);
            tight = inner = 0;
            ++loose;
            if (symbol == "<") ++angles;
            angles -= std::min(angles, static_cast<uint32_t>(std::ranges::count(symbol, '>')));
        }
    }
};

}  // namespace

void check_encoding(std::string_view source) {
    for (uint32_t at = 0; at < source.size();) {
        const auto [code, bytes] = first_character(source.substr(at));
        if (code == 0 || (code == 0xFFFD && bytes == 1))
            fail({at, at + 1}, "this is not UTF-8 text", "save the shader as UTF-8");
        at += bytes;
    }
}

void check_shader_nesting(const std::vector<Token>& tokens) {
    std::vector<Level> levels(1);
    uint32_t declarations = 0;
    uint32_t elses = 0;
    std::string_view previous;
    for (const Token& token : tokens) {
        const std::string_view text = token.text;
        if (text == "else") {
            ++levels.back().elses;
            ++elses;
        } else if (text == "if" && previous != "else") {
            elses -= std::exchange(levels.back().elses, 0);
        } else if (is_one_of(text, ")]}") && levels.size() > 1) {
            const Level closed = levels.back();
            levels.pop_back();
            elses -= closed.elses;
            if (text != "}") levels.back().inner = std::max(levels.back().inner, closed.depth());
        } else if (token.kind == Token::Kind::symbol) {
            if (levels.size() == 1 && is_one_of(text, ";{")) ++declarations;
            levels.back().add(text);
            if (is_one_of(text, "([{")) levels.emplace_back();
        }
        previous = text;
        if (levels.size() - 1 + elses > max_shader_nesting) {
            fail(token.span, fmt::format("brackets, blocks and 'else' together nest at most {} deep",
                                         max_shader_nesting));
        }
        if (levels.back().depth() > max_shader_expression_depth) {
            fail(token.span,
                 fmt::format("an expression is at most {} operators deep", max_shader_expression_depth),
                 "name its parts with 'let'");
        }
        if (declarations > max_shader_declarations)
            fail(token.span, fmt::format("a shader has at most {} declarations at module scope",
                                         max_shader_declarations));
    }
}

}  // namespace widegrid::lang
