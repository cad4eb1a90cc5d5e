// Text to tokens.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "lang/constant.hpp"
#include "lang/program.hpp"

namespace widegrid::lang {

struct Token {
    enum class Kind : uint8_t { word, number, symbol, end };

    Kind kind = Kind::end;
    std::string_view text;
    Span span;
};

/// The last token is of kind `end`.
std::vector<Token> tokenise(std::string_view source);

/// The type and value of a token of kind `number`.
std::pair<Base, Number> read_number(const Token& token);

}  // namespace widegrid::lang
