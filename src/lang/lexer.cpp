#include "lang/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "lang/bounds.hpp"
#include "lang/source.hpp"
#include "layout/numerals.hpp"

namespace widegrid::lang {
namespace {

bool is_digit(char32_t c) {
    return c >= '0' && c <= '9';
}

bool is_blank(char32_t c) {
    return c == ' ' || (c >= '\t' && c <= '\r') || c == 0x85 || c == 0x200E || c == 0x200F || c == 0x2028 ||
           c == 0x2029;
}

// Past ASCII this takes the blocks that hold alphabets, and leaves out those of punctuation and symbols.
bool is_letter(char32_t c, Dialect dialect) {
    if (c < 0x80) return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (dialect == Dialect::shader) return c != 0xFFFD && !is_blank(c);
    return c == 0xB5 || (c >= 0xC0 && c < 0x2000 && c != 0xD7 && c != 0xF7) || (c >= 0x3040 && c < 0xD800);
}

Span span_of(size_t begin, size_t length) {
    return {static_cast<uint32_t>(begin), static_cast<uint32_t>(begin + length)};
}

size_t block_comment_length(std::string_view rest, size_t at) {
    size_t depth = 0;
    for (size_t i = 0; i + 1 < rest.size(); ++i) {
        if (rest[i] == '/' && rest[i + 1] == '*') {
            ++depth;
            ++i;
        } else if (rest[i] == '*' && rest[i + 1] == '/') {
            if (--depth == 0) return i + 2;
            ++i;
        }
    }
    fail(span_of(at, 2), "this comment is never closed", "block comments nest, so each /* needs its own */");
}

// WGSL has more line breaks than editors show.
size_t line_length(std::string_view rest) {
    size_t length = 0;
    while (length < rest.size()) {
        const auto [code, bytes] = first_character(rest.substr(length));
        if ((code >= '\n' && code <= '\r') || code == 0x85 || code == 0x2028 || code == 0x2029) break;
        length += bytes;
    }
    return length;
}

bool is_hexadecimal(std::string_view text) {
    return text.starts_with("0x") || text.starts_with("0X");
}

size_t word_length(std::string_view rest, Dialect dialect = Dialect::kernel) {
    size_t length = 0;
    while (length < rest.size()) {
        const auto [code, bytes] = first_character(rest.substr(length));
        if (!is_letter(code, dialect) && !is_digit(code)) break;
        length += bytes;
    }
    return length;
}

size_t number_length(std::string_view rest) {
    const std::string_view exponent = is_hexadecimal(rest) ? "pP" : "eE";
    size_t length = word_length(rest);
    if (rest.substr(length).starts_with('.')) length += 1 + word_length(rest.substr(length + 1));
    const bool sign = rest.substr(length).starts_with('+') || rest.substr(length).starts_with('-');
    if (sign && exponent.contains(rest[length - 1])) {
        length += 1 + word_length(rest.substr(length + 1));
    }
    return length;
}

size_t symbol_length(std::string_view rest) {
    if (std::string_view("()[]{},;:.@~").contains(rest.front())) return 1;
    static constexpr std::array<std::string_view, 21> longer{
        "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
        "--",  "->",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    for (const std::string_view symbol : longer) {
        if (rest.starts_with(symbol)) return symbol.size();
    }
    return std::string_view("+-*/%&|^!<>=").contains(rest.front()) ? 1 : 0;
}

[[noreturn]] void refuse_character(Character character, size_t at) {
    const Span where = span_of(at, character.bytes);
    const auto code = static_cast<uint32_t>(character.code);
    if (code == '?') fail(where, "WGSL has no '?' operator", "write select(if_false, if_true, condition)");
    if (code == '#')
        fail(where, "unexpected character '#'", "comments start with //, and constants with 'const'");
    if (code == 0 || code == 0xFFFD) fail(where, "this is not UTF-8 text", "save the kernel file as UTF-8");
    if (code > ' ' && code < 0x7F)
        fail(where, fmt::format("unexpected character '{}'", static_cast<char>(code)));
    fail(where, fmt::format("unexpected character U+{:04X}", code));
}

// Removes a type suffix from `digits`.
std::optional<Base> take_suffix(std::string_view& digits, bool floats) {
    static constexpr std::array<std::pair<std::string_view, Base>, 7> suffixes{{{"lf", Base::f64},
                                                                                {"li", Base::i64},
                                                                                {"lu", Base::u64},
                                                                                {"f", Base::f32},
                                                                                {"h", Base::f32},
                                                                                {"i", Base::i32},
                                                                                {"u", Base::u32}}};
    for (const auto& [suffix, base] : suffixes) {
        if (digits.ends_with(suffix) && (floats || !is_float(base))) {
            digits.remove_suffix(suffix.size());
            return base;
        }
    }
    return std::nullopt;
}

}  // namespace

void check_source_size(std::string_view source) {
    if (source.size() <= max_source_bytes) return;
    throw Mistake(std::nullopt,
                  fmt::format("a kernel file has at most {} bytes, not {}", max_source_bytes, source.size()));
}

std::vector<Token> tokenise(std::string_view source, Dialect dialect) {
    std::vector<Token> tokens;
    size_t at = source.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    const auto take = [&](Token::Kind kind, size_t length) {
        tokens.push_back({kind, source.substr(at, length), span_of(at, length)});
        if (length > max_name_bytes && dialect == Dialect::kernel) {
            fail(tokens.back().span, fmt::format("a name or a number has at most {} bytes", max_name_bytes));
        }
        at += length;
    };
    while (at < source.size()) {
        const std::string_view rest = source.substr(at);
        const Character first = first_character(rest);
        if (is_blank(first.code)) {
            at += first.bytes;
        } else if (is_letter(first.code, dialect)) {
            take(Token::Kind::word, word_length(rest, dialect));
        } else if (is_digit(first.code) ||
                   (first.code == '.' && rest.size() > 1 && is_digit(static_cast<unsigned char>(rest[1])))) {
            take(Token::Kind::number, number_length(rest));
        } else if (rest.starts_with("//")) {
            at += line_length(rest);
        } else if (rest.starts_with("/*")) {
            at += block_comment_length(rest, at);
        } else if (const size_t length = symbol_length(rest)) {
            take(Token::Kind::symbol, length);
        } else {
            refuse_character(first, at);
        }
    }
    at = tokens.empty() ? 0 : tokens.back().span.end;
    take(Token::Kind::end, 0);
    return tokens;
}

std::pair<Base, Number> read_number(const Token& token) {
    const bool hex = is_hexadecimal(token.text);
    std::string_view digits = token.text.substr(hex ? 2 : 0);
    const bool exponent = digits.find_first_of(hex ? "pP" : "eE") != std::string_view::npos;
    const bool fraction = exponent || digits.contains('.');
    const Base base =
        take_suffix(digits, !hex || exponent).value_or(fraction ? Base::abstract_float : Base::abstract_int);
    if (!hex && !fraction && digits.size() > 1 && digits.front() == '0') {
        fail(token.span, "a whole number cannot start with 0");
    }
    const char* begin = digits.data();
    const char* end = begin + digits.size();
    Number number;
    std::from_chars_result read{};
    bool fits = false;
    if (is_float(base)) {
        double value = 0;
        read = real_from_chars(begin, end, value, hex);
        number = narrow(Number::of_real(value), base);
        fits = std::isfinite(number.real());
    } else {
        read = std::from_chars(begin, end, number.bits, hex ? 16 : 10);
        fits = base == Base::u64 || (number.integer() >= 0 && narrow(number, base).bits == number.bits);
    }
    if (read.ptr != end || digits.empty()) fail(token.span, fmt::format("'{}' is not a number", token.text));
    if (read.ec != std::errc{} || !fits) {
        const std::string type = is_abstract(base) ? "64 bits" : to_string(scalar_type(base));
        fail(token.span, fmt::format("{} does not fit in {}", token.text, type));
    }
    return {base, number};
}

}  // namespace widegrid::lang
