#include "layout/numerals.hpp"

#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <string>

namespace widegrid {

std::from_chars_result real_from_chars(const char* begin, const char* end, double& value, bool hex) {
#ifdef __cpp_lib_to_chars
    return std::from_chars(begin, end, value, hex ? std::chars_format::hex : std::chars_format::general);
#else
    // strtod also takes leading blanks, a plus sign and a 0x. Emscripten's knows no locale.
    const std::from_chars_result nothing{begin, std::errc::invalid_argument};
    if (begin == end || *begin == '+' || std::isspace(static_cast<unsigned char>(*begin)) != 0)
        return nothing;
    const std::string prefix = hex ? "0x" : "";
    std::string text = prefix + std::string(begin, end);
    text.resize(std::min(text.find_first_of("xX", prefix.size()), text.size()));
    char* stop = nullptr;
    errno = 0;
    const double read = std::strtod(text.c_str(), &stop);
    const auto length = stop - text.c_str() - std::ssize(prefix);
    if (length <= 0) return nothing;
    if (errno == ERANGE && (read == 0 || std::isinf(read)))
        return {begin + length, std::errc::result_out_of_range};
    value = read;
    return {begin + length, {}};
#endif
}

std::optional<uint64_t> read_whole(std::string_view text, int base) {
    uint64_t number = 0;
    const char* end = std::to_address(text.end());
    const auto result = std::from_chars(std::to_address(text.begin()), end, number, base);
    return result.ec == std::errc{} && result.ptr == end ? std::optional(number) : std::nullopt;
}

std::optional<double> read_real(std::string_view text, bool hex) {
    double number = 0;
    const char* end = std::to_address(text.end());
    const auto result = real_from_chars(std::to_address(text.begin()), end, number, hex);
    return result.ec == std::errc{} && result.ptr == end ? std::optional(number) : std::nullopt;
}

}  // namespace widegrid
