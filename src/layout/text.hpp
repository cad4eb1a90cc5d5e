// Small helpers for the text that users type.
#pragma once

#include <string>
#include <string_view>

namespace widegrid {

std::string_view trimmed(std::string_view text);

/// ASCII letters only.
std::string lower_case(std::string_view text);

/// In single quotes, cut short and with control characters replaced, for a message.
std::string in_quotes(std::string_view text);

}  // namespace widegrid
