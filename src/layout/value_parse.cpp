#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "layout/numerals.hpp"
#include "layout/text.hpp"
#include "widegrid/error.hpp"
#include "widegrid/value.hpp"

namespace widegrid {
namespace {

constexpr uint32_t max_nesting = 32;
constexpr size_t max_text = size_t{1} << 20;

std::optional<Value> read_integer(std::string_view digits, bool hex, bool negative) {
    constexpr auto largest = static_cast<uint64_t>(std::numeric_limits<int64_t>::max());
    const auto size = read_whole(digits, hex ? 16 : 10);
    if (!size || (negative && *size > largest + 1)) return std::nullopt;
    if (!negative && *size > largest) return Value(*size);
    return Value(static_cast<int64_t>(negative ? 0 - *size : *size));
}

std::optional<Value> read_float(std::string_view digits, bool hex, bool negative) {
    const auto size = read_real(digits, hex);
    if (!size) return std::nullopt;
    return Value(negative ? -*size : *size);
}

// `word` is in lower case.
std::optional<Value> read_word(std::string_view word) {
    if (word == "true" || word == "false") return Value(word == "true");
    const bool negative = word.starts_with('-');
    if (negative || word.starts_with('+')) word.remove_prefix(1);
    const bool hex = word.starts_with("0x");
    if (hex) word.remove_prefix(2);
    if (word.empty() || word.starts_with('-')) return std::nullopt;
    if (auto integer = read_integer(word, hex, negative)) return integer;
    if (auto real = read_float(word, hex, negative)) return real;
    const std::string_view digits = word.substr(0, word.size() - 1);
    if (word.ends_with('u') || word.ends_with('i')) return read_integer(digits, hex, negative);
    if (word.ends_with('f') || word.ends_with('h')) return read_float(digits, hex, negative);
    return std::nullopt;
}

class ValueParser {
public:
    explicit ValueParser(std::string_view text) : text_(text), rest_(trimmed(text)) {}

    Value parse() {
        Value::List items{value(0)};
        const bool list = rest_.starts_with(',');
        while (take(',') && !rest_.empty()) items.push_back(value(0));
        if (!rest_.empty()) fail("expected ',' before " + in_quotes(rest_));
        return list ? Value(items) : items.front();
    }

private:
    [[noreturn]] void fail(const std::string& why) const {
        throw InputError(fmt::format("{} is not a value: {}", in_quotes(text_), why));
    }

    bool take(char c) {
        if (!rest_.starts_with(c)) return false;
        rest_ = trimmed(rest_.substr(1));
        return true;
    }

    std::string_view word() {
        const std::string_view result = rest_.substr(0, rest_.find_first_of(" \t\r\n,:=[](){}\"'"));
        rest_ = trimmed(rest_.substr(result.size()));
        return result;
    }

    // Whether another item follows before `close`. A comma may follow the last one.
    bool more(char close, bool first) {
        const bool separated = first || take(',');
        if (take(close)) return false;
        if (!separated || rest_.empty()) fail(fmt::format("expected '{}'", close));
        return true;
    }

    Value list(char close, uint32_t depth) {
        Value::List items;
        while (more(close, items.empty())) items.push_back(value(depth));
        return items;
    }

    Value record(uint32_t depth) {
        Value::Record fields;
        while (more('}', fields.empty())) {
            const char quote = rest_.front();
            const bool quoted = take('"') || take('\'');
            const std::string_view name = word();
            if (name.empty() || (quoted && !take(quote)) || !(take(':') || take('='))) {
                fail("write fields as {name: value, name: value}");
            }
            fields.emplace_back(name, value(depth));
        }
        return fields;
    }

    Value value(uint32_t depth) {
        if (depth > max_nesting) fail(fmt::format("brackets may nest at most {} deep", max_nesting));
        if (take('[')) return list(']', depth + 1);
        if (take('(')) return list(')', depth + 1);
        if (take('{')) return record(depth + 1);
        const std::string_view text = word();
        if (auto number = read_word(lower_case(text))) return *number;
        if (text.empty() || text == trimmed(text_)) {
            fail("expected a number, true, false, a list such as 1,2,3 or fields such as {mass: 2}");
        }
        fail(in_quotes(text) + " is not a number");
    }

    std::string_view text_;
    std::string_view rest_;
};

}  // namespace

Value Value::parse(std::string_view text) {
    if (text.size() > max_text) throw InputError(fmt::format("a value has at most {} characters", max_text));
    return ValueParser(text).parse();
}

}  // namespace widegrid
