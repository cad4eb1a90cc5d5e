// Numbers from their text, in any locale.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace widegrid {

/// std::from_chars for a double, which Emscripten's standard library lacks.
std::from_chars_result real_from_chars(const char* begin, const char* end, double& value, bool hex = false);

/// Nothing unless all of the text is one number that fits.
std::optional<uint64_t> read_whole(std::string_view text, int base = 10);
std::optional<double> read_real(std::string_view text, bool hex = false);

}  // namespace widegrid
