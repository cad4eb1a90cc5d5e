// What keeps a plain shader from crashing the WebGPU implementation, which recurses on its syntax.
#pragma once

#include <string_view>
#include <vector>

#include "lang/lexer.hpp"

namespace widegrid::lang {

/// Throws Mistake unless all of the text, comments too, is UTF-8 with no null character.
void check_encoding(std::string_view source);

/// Throws Mistake past the limits in bounds.hpp. It works on tokens, so it holds for text that does not
/// parse.
void check_shader_nesting(const std::vector<Token>& tokens);

}  // namespace widegrid::lang
