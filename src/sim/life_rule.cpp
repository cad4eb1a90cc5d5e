#include <fmt/format.h>

#include <cctype>

#include "widegrid/error.hpp"
#include "widegrid/life.hpp"

namespace widegrid {
namespace {

bool take(std::string_view& text, char wanted) {
    const bool found = text.starts_with(wanted);
    if (found) text.remove_prefix(1);
    return found;
}

uint32_t take_counts(std::string_view& text) {
    uint32_t counts = 0;
    for (; !text.empty() && text.front() >= '0' && text.front() <= '8'; text.remove_prefix(1))
        counts |= 1U << (text.front() - '0');
    return counts;
}

std::optional<LifeRule> read_rule(std::string_view text) {
    if (text == "life") return LifeRule{};
    const bool birth_first = take(text, 'b');
    const bool lettered = birth_first || take(text, 's');
    const uint32_t first = take_counts(text);
    const bool parted = take(text, '/') || take(text, '_');
    const bool complete = lettered ? take(text, birth_first ? 's' : 'b') : parted;
    const uint32_t second = take_counts(text);
    if (!complete || !text.empty()) return std::nullopt;
    return birth_first ? LifeRule{first, second} : LifeRule{second, first};
}

std::string digits_of(uint32_t counts) {
    std::string digits;
    for (char digit = '0'; digit <= '8'; ++digit, counts >>= 1) {
        if ((counts & 1) != 0) digits += digit;
    }
    return digits;
}

}  // namespace

LifeRule LifeRule::parse(std::string_view text) {
    std::string plain;
    for (const unsigned char c : text) {
        if (std::isspace(c) == 0) plain += static_cast<char>(std::tolower(c));
    }
    if (const auto rule = read_rule(plain)) return *rule;
    throw InputError(fmt::format(
        "the rule {:?} is not like B3/S23 or 23/3, with counts from 0 to 8{}", text.substr(0, 60),
        plain.contains(':') ? "; give the rule without its ':' part, and the grid's shape and edges apart"
                            : ""));
}

std::string to_string(const LifeRule& rule) {
    return fmt::format("B{}/S{}", digits_of(rule.birth), digits_of(rule.survival));
}

}  // namespace widegrid
