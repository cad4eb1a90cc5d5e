// Small helpers for the text that users type.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace widegrid {

std::string_view trimmed(std::string_view text);

/// ASCII letters only.
std::string lower_case(std::string_view text);

void replace_all(std::string& text, std::string_view old, std::string_view now);

/// "1 page", "2 pages".
std::string counted(uint64_t count, std::string_view noun);

/// In single quotes, cut short and with control characters replaced, for a message.
std::string in_quotes(std::string_view text);

}  // namespace widegrid
