#include "io/python_literal.hpp"

#include <fmt/format.h>

#include <optional>

#include "layout/numerals.hpp"
#include "layout/text.hpp"
#include "widegrid/error.hpp"

namespace widegrid::io {
namespace {

using Kind = Literal::Kind;

constexpr uint32_t max_nesting = 64;

void append_utf8(std::string& text, uint32_t code) {
    const uint32_t trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    const uint32_t lead = trailing == 0 ? 0 : 0xff80U >> trailing;
    text += static_cast<char>(lead | (code >> (6 * trailing)));
    for (uint32_t i = trailing; i-- > 0;) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3f));
}

class LiteralParser {
public:
    LiteralParser(std::string_view text, Encoding encoding) : rest_(trimmed(text)), encoding_(encoding) {}

    Literal parse() {
        Literal result = literal(0);
        if (!rest_.empty()) expected("the end");
        return result;
    }

private:
    [[noreturn]] void expected(std::string_view what) const {
        throw InputError(fmt::format("the header is damaged: expected {} at {}", what,
                                     rest_.empty() ? "its end" : in_quotes(rest_.substr(0, 24))));
    }

    bool take(std::string_view token) {
        if (!rest_.starts_with(token)) return false;
        rest_ = trimmed(rest_.substr(token.size()));
        return true;
    }

    char next() {
        if (rest_.empty()) expected("a closing quote");
        const char c = rest_.front();
        rest_.remove_prefix(1);
        return c;
    }

    uint64_t number(std::string_view digits, int base) {
        const std::optional<uint64_t> value = read_whole(digits, base);
        if (!value) expected("a whole number below 2^64");
        rest_.remove_prefix(digits.size());
        return *value;
    }

    uint32_t escape() {
        switch (const char c = next()) {
            case 'n': return '\n';
            case 'r': return '\r';
            case 't': return '\t';
            case 'x': return static_cast<uint32_t>(number(rest_.substr(0, 2), 16));
            case 'u': return static_cast<uint32_t>(number(rest_.substr(0, 4), 16));
            case 'U': return static_cast<uint32_t>(number(rest_.substr(0, 8), 16));
            default: return static_cast<unsigned char>(c);
        }
    }

    Literal string() {
        Literal result{.kind = Kind::string};
        const char quote = next();
        for (char c = next(); c != quote; c = next()) {
            if (c == '\\') {
                append_utf8(result.text, escape());
            } else if (encoding_ == Encoding::latin1) {
                append_utf8(result.text, static_cast<unsigned char>(c));
            } else {
                result.text += c;
            }
        }
        rest_ = trimmed(rest_);
        return result;
    }

    Literal items(Kind kind, std::string_view close, uint32_t depth) {
        Literal result{.kind = kind};
        while (!take(close)) {
            result.items.push_back(literal(depth));
            if (kind == Kind::dict) {
                if (!take(":")) expected("':'");
                result.items.push_back(literal(depth));
            }
            if (!take(",") && !rest_.starts_with(close)) expected(in_quotes(close));
        }
        return result;
    }

    Literal literal(uint32_t depth) {
        if (depth > max_nesting) {
            throw InputError(fmt::format("the header nests more than {} deep", max_nesting));
        }
        if (take("{")) return items(Kind::dict, "}", depth + 1);
        if (take("[")) return items(Kind::list, "]", depth + 1);
        if (take("(")) return items(Kind::tuple, ")", depth + 1);
        if (take("True")) return {.kind = Kind::boolean, .number = 1};
        if (take("False")) return {.kind = Kind::boolean};
        if (take("None")) return {};
        // Python 2 wrote u'text' and 3L.
        take("u");
        if (rest_.starts_with('\'') || rest_.starts_with('"')) return string();
        const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
        if (digits.empty()) expected("a value");
        const uint64_t value = number(digits, 10);
        if (!take("L")) rest_ = trimmed(rest_);
        return {.kind = Kind::integer, .number = value};
    }

    std::string_view rest_;
    Encoding encoding_;
};

}  // namespace

Literal parse_literal(std::string_view text, Encoding encoding) {
    return LiteralParser(text, encoding).parse();
}

std::string python_string(std::string_view text) {
    std::string result = "'";
    for (const char c : text) {
        if (static_cast<unsigned char>(c) < ' ' || c == '\'' || c == '\\') {
            result += fmt::format("\\x{:02x}", static_cast<int>(c));
        } else {
            result += c;
        }
    }
    return result + "'";
}

}  // namespace widegrid::io
