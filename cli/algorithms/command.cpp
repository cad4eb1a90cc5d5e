#include "command.hpp"

#include <utility>

namespace widegrid::cli {

Option positional(std::string name, std::string form, std::string help) {
    return required(option(std::move(name), std::move(form), std::move(help)));
}

Option option(std::string names, std::string form, std::string help, std::optional<std::string> fallback) {
    return {.names = std::move(names),
            .form = std::move(form),
            .help = std::move(help),
            .fallback = std::move(fallback)};
}

Option repeated(std::string names, std::string form, std::string help) {
    return {std::move(names), std::move(form), std::move(help), Option::Kind::repeated};
}

Option flag(std::string names, std::string help) {
    return {std::move(names), "", std::move(help), Option::Kind::flag};
}

Option required(Option option) {
    option.required = true;
    return option;
}

Option input_file(std::string help) {
    return positional("input", "FILE", std::move(help));
}

Option type_option() {
    return option("--type", "TYPE", "Convert the input to this type first, such as f32");
}

Option output_file(std::string help) {
    return extra_output("-o,--output", std::move(help));
}

Option extra_output(std::string names, std::string help) {
    return {std::move(names), "FILE", std::move(help), Option::Kind::output};
}

std::vector<Family> families() {
    return {
        {"STATISTICS", reduce_commands()},
        {"STATISTICS", histogram_commands()},
        {"SCANS AND SORTING", scan_commands()},
        {"SCANS AND SORTING", sort_commands()},
        {"FILTERS AND DISTANCES", filter_commands()},
        {"FILTERS AND DISTANCES", distance_commands()},
        {"REARRANGING AND MAKING ARRAYS", rearrange_commands()},
        {"REARRANGING AND MAKING ARRAYS", generate_commands()},
        {"SEEING", view_commands()},
    };
}

}  // namespace widegrid::cli
