#include "ops/directives.hpp"

#include <fmt/format.h>

#include <cctype>
#include <utility>

#include "layout/text.hpp"
#include "widegrid/error.hpp"

namespace widegrid::ops {
namespace {

std::string next_word(std::string_view& words) {
    words = trimmed(words);
    const std::string_view word = words.substr(0, words.find(' '));
    words.remove_prefix(word.size());
    return std::string(word);
}

class Expander {
public:
    explicit Expander(Constants constants) : constants_(std::move(constants)) {}

    // Consumes `text` up to the #else or #end that closes this level, and returns that word.
    std::string expand(std::string_view& text, bool wanted) {
        while (!text.empty()) {
            const std::string_view line = text.substr(0, text.find('\n'));
            text.remove_prefix(std::min(line.size() + 1, text.size()));
            if (!trimmed(line).starts_with('#')) {
                if (wanted) out_.append(line).push_back('\n');
                continue;
            }
            std::string_view words = line;
            std::string directive = next_word(words);
            if (directive == "#if") {
                const bool holds = wanted && condition(words);
                if (expand(text, holds) == "#else") expand(text, wanted && !holds);
            } else if (directive == "#each" && value_of("LOOPS") != 0) {
                loop(words, line.substr(0, line.find('#')), text, wanted);
            } else if (directive == "#unroll" || directive == "#each") {
                unroll(words, line.substr(0, line.find('#')), text, wanted);
            } else {
                return directive;
            }
        }
        return {};
    }

    std::string take() { return std::move(out_); }

private:
    [[nodiscard]] int64_t value_of(const std::string& word) const {
        if (!word.empty() && std::isdigit(static_cast<unsigned char>(word[0])) != 0) return std::stoll(word);
        const auto found = constants_.find(word);
        if (found == constants_.end())
            throw InternalError(fmt::format("a shader has no constant '{}'", word));
        return found->second;
    }

    bool condition(std::string_view words) const {
        const std::string left = next_word(words);
        const std::string relation = next_word(words);
        const std::string right = next_word(words);
        if (relation == "==") return value_of(left) == value_of(right);
        if (relation == "<") return value_of(left) < value_of(right);
        if (!relation.empty()) throw InternalError(fmt::format("a shader's #if has '{}'", relation));
        return left.starts_with('!') ? value_of(left.substr(1)) == 0 : value_of(left) != 0;
    }

    void unroll(std::string_view words, std::string_view indent, std::string_view& text, bool wanted) {
        const std::string counter = next_word(words);
        const std::string count = next_word(words);
        for (int64_t i = 0, turns = wanted ? value_of(count) : 0; i < turns; ++i) {
            std::string_view body = text;
            constants_[counter] = i;
            out_ += fmt::format("{0}{{\n{0}    const {1} = {2}u;\n", indent, counter, i);
            expand(body, true);
            out_ += fmt::format("{}}}\n", indent);
        }
        expand(text, false);
    }

    void loop(std::string_view words, std::string_view indent, std::string_view& text, bool wanted) {
        const std::string counter = next_word(words);
        const std::string count = next_word(words);
        if (wanted)
            out_ += fmt::format("{0}for (var {1} = 0u; {1} < {2}; {1}++) {{\n", indent, counter, count);
        expand(text, wanted);
        if (wanted) out_ += fmt::format("{}}}\n", indent);
    }

    Constants constants_;
    std::string out_;
};

}  // namespace

std::string expand_directives(std::string_view wgsl, Constants constants) {
    Expander expander(std::move(constants));
    if (const std::string stray = expander.expand(wgsl, true); !stray.empty())
        throw InternalError(fmt::format("a shader has a stray {}", stray));
    return expander.take();
}

}  // namespace widegrid::ops
