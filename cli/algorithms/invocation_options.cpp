// An invocation's options, from text to values.
#include <fmt/format.h>

#include "invocation.hpp"
#include "layout/text.hpp"
#include "options.hpp"

namespace widegrid::cli {
namespace {

template <class T>
std::vector<T> parse_each(const std::vector<std::string>& texts, std::string_view key) {
    std::vector<T> numbers;
    numbers.reserve(texts.size());
    for (const std::string& text : texts) numbers.push_back(parse_as<T>(text, key));
    return numbers;
}

}  // namespace

Value Invocation::value(std::string_view key) const {
    return parse_value(text(key), key);
}

uint64_t Invocation::count(std::string_view key) const {
    return parse_as<uint64_t>(text(key), key);
}

int64_t Invocation::integer(std::string_view key) const {
    return parse_as<int64_t>(text(key), key);
}

double Invocation::number(std::string_view key) const {
    return parse_as<double>(text(key), key);
}

Shape Invocation::shape(std::string_view key) const {
    return parse_for(key, text(key), parse_shape);
}

Type Invocation::type(std::string_view key) const {
    return parse_for(key, text(key), Type::parse);
}

std::vector<std::string> Invocation::list(std::string_view key) const {
    const std::string whole = text(key);
    std::vector<std::string> items;
    for (size_t start = 0; start <= whole.size();) {
        const size_t end = std::min(whole.find(',', start), whole.size());
        items.emplace_back(trimmed(std::string_view(whole).substr(start, end - start)));
        if (items.back().empty())
            throw InputError(fmt::format("{}: {} has an empty item", key, in_quotes(whole)));
        start = end + 1;
    }
    return items;
}

std::vector<uint64_t> Invocation::counts(std::string_view key) const {
    return parse_each<uint64_t>(list(key), key);
}

std::vector<int64_t> Invocation::integers(std::string_view key) const {
    return parse_each<int64_t>(list(key), key);
}

std::vector<double> Invocation::numbers(std::string_view key) const {
    return parse_each<double>(list(key), key);
}

size_t Invocation::choice(std::string_view key, const std::vector<std::string>& names) const {
    return parse_choice(text(key), key, names);
}

}  // namespace widegrid::cli
