// From the text of options to the library's values. Mistakes throw InputError.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "commands.hpp"
#include "widegrid/device.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::cli {

/// "NAME=TEXT", or just "TEXT" with an empty name.
struct Named {
    std::string name;
    std::string text;
};

Named split_name(std::string_view text);

Value parse_value(std::string_view text, std::string_view what);
/// Reads "1000" or "1e6", within the range of an unsigned type.
uint64_t parse_count(std::string_view text, std::string_view option, Scalar type = Scalar::u64);

Tuning parse_tuning(std::string_view text);
DeviceOptions device_options(const CommonFlags& flags);

}  // namespace widegrid::cli
