// The part of Python's literals that .npy headers use.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace widegrid::io {

struct Literal {
    enum class Kind : uint8_t { none, boolean, integer, string, tuple, list, dict };

    Kind kind = Kind::none;
    uint64_t number = 0;
    std::string text;            ///< In UTF-8.
    std::vector<Literal> items;  ///< In a dict, keys and values take turns.
};

enum class Encoding : uint8_t { latin1, utf8 };

/// Throws InputError.
Literal parse_literal(std::string_view text, Encoding encoding);

/// A string literal, in UTF-8 like `text`.
std::string python_string(std::string_view text);

}  // namespace widegrid::io
