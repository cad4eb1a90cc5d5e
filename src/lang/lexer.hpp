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

/// A kernel file, or a plain shader, in which the WebGPU implementation judges names and attributes.
enum class Dialect : uint8_t { kernel, shader };

/// Throws Mistake past max_source_bytes.
void check_source_size(std::string_view source);

/// The last token is of kind `end`.
std::vector<Token> tokenise(std::string_view source, Dialect dialect);

/// The type and value of a token of kind `number`.
std::pair<Base, Number> read_number(const Token& token);

}  // namespace widegrid::lang
