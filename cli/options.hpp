// From the text of options to the library's values. Mistakes throw InputError.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "commands.hpp"
#include "layout/enum_names.hpp"
#include "widegrid/device.hpp"
#include "widegrid/error.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::cli {

/// "NAME=TEXT", or just "TEXT" with an empty name.
struct Named {
    std::string name;
    std::string text;
};

Named split_name(std::string_view text);

/// Starts the message of any mistake with `what`.
template <class Parse>
auto parse_for(std::string_view what, std::string_view text, Parse parse) {
    try {
        return parse(text);
    } catch (const InputError& error) {
        throw InputError(std::string(what) + ": " + error.what());
    }
}

Value parse_value(std::string_view text, std::string_view what);
/// The value as a number of the type T, which must hold it.
template <class T>
T number_as(const Value& value, std::string_view what) {
    T number{};
    std::memcpy(&number, value.pack(type_of<T>(), what).data(), sizeof number);
    return number;
}

/// Reads "1000" or "1e6".
template <class T>
T parse_as(std::string_view text, std::string_view what) {
    return number_as<T>(parse_value(text, what), what);
}
/// The position of `text` among `names`.
size_t parse_choice(std::string_view text, std::string_view option, const std::vector<std::string>& names);

template <class Enum>
Enum parse_choice(std::string_view text, std::string_view option) {
    return static_cast<Enum>(parse_choice(text, option, {enum_names<Enum>.begin(), enum_names<Enum>.end()}));
}

/// Whether two paths lead to one file, which need not exist yet.
bool same_file(const std::string& a, const std::string& b);

DeviceOptions device_options(const CommonFlags& flags);

}  // namespace widegrid::cli
