// Random damage to text, for fuzz tests. A seed always gives the same result.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <span>
#include <string>
#include <string_view>

namespace widegrid {

/// WIDEGRID_FUZZ_ROUNDS asks for a longer run.
inline uint64_t fuzz_rounds(uint64_t usual) {
    const char* given = std::getenv("WIDEGRID_FUZZ_ROUNDS");  // NOLINT(concurrency-mt-unsafe)
    return given != nullptr ? std::stoull(given) : usual;
}

/// Makes one edit or three, mostly to whole words, some of which come from `words`.
inline std::string mutated(std::string text, std::span<const std::string_view> words, uint64_t seed) {
    std::mt19937_64 random(seed);
    const auto below = [&](size_t count) { return static_cast<size_t>(random() % count); };
    const auto pick_word = [&] {
        constexpr std::string_view letters =
            "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
        size_t begin = below(text.size());
        if (below(8) != 0) begin = std::min(text.find_first_of(letters, begin), text.size() - 1);
        if (!letters.contains(text[begin])) return std::pair{begin, size_t{1}};
        begin = text.find_last_not_of(letters, begin) + 1;
        return std::pair{begin, std::min(text.find_first_not_of(letters, begin), text.size()) - begin};
    };
    for (size_t edits = below(4) == 0 ? 3 : 1; edits > 0 && !text.empty(); --edits) {
        const auto [begin, length] = pick_word();
        const auto [other, other_length] = pick_word();
        switch (below(10)) {
            case 0: text.erase(begin, length); break;
            case 1: text[begin] = static_cast<char>(random()); break;
            case 2: text.insert(begin, text.substr(other, below(40))); break;
            case 3: text.insert(begin + length, words[below(words.size())]); break;
            case 4:
            case 5: text.replace(begin, length, text.substr(other, other_length)); break;
            default: text.replace(begin, length, words[below(words.size())]); break;
        }
    }
    return text;
}

}  // namespace widegrid
