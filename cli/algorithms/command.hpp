// Subcommands as data. A family of algorithms is one file that returns a table of them:
//
//     void run_flip(Invocation& call) {
//         const int64_t axis = call.integer("--axis");
//         call.expect(call.inspect_input());
//         const Array input = call.input();
//         call.result(flip(input, {.axis = axis, .progress = call.progress("flipping")}));
//     }
//
//     {.name = "flip",
//      .summary = "Reverse an array along an axis",
//      .examples = {"flip a.npy --axis 1 -o b.npy"},
//      .options = {input_file(), output_file(), option("--axis", "N", "The axis", "0"), type_option()},
//      .run = run_flip}
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace widegrid::cli {

class Invocation;

struct Option {
    enum class Kind : uint8_t { single, repeated, flag, output };

    /// "input" for a positional, "--axis" or "-o,--output" for an option.
    std::string names;
    std::string form;  ///< What --help shows for the value, such as "FILE".
    std::string help;
    Kind kind = Kind::single;
    bool required = false;
    std::optional<std::string> fallback;  ///< The value if none is given. --help shows it.

    /// The last of the names, by which an Invocation knows it.
    [[nodiscard]] std::string key() const { return names.substr(names.rfind(',') + 1); }
};

/// Required.
Option positional(std::string name, std::string form, std::string help);
Option option(std::string names, std::string form, std::string help,
              std::optional<std::string> fallback = {});
Option repeated(std::string names, std::string form, std::string help);
Option flag(std::string names, std::string help);
Option required(Option option);

/// The positional "input", which Invocation::input() loads.
Option input_file(std::string help = "The array to read");
/// --type, which converts the input as it is loaded.
Option type_option();
/// -o, where Invocation::result() saves. Without it, a small result is printed.
Option output_file(std::string help = "Save the result; without this, a small one is printed");
/// A further file to write, for Invocation::save().
Option extra_output(std::string names, std::string help);

struct Command {
    std::string name;
    std::string summary;
    std::vector<std::string> examples;  ///< Without the word "widegrid".
    std::string notes;                  ///< Lines that follow the examples.
    std::vector<Option> options;
    std::function<void(Invocation&)> run;
};

/// What was typed for each option, by its key: nothing if it is absent, and an empty text for a flag.
using Given = std::map<std::string, std::vector<std::string>, std::less<>>;

std::vector<Command> reduce_commands();
std::vector<Command> scan_commands();
std::vector<Command> histogram_commands();
std::vector<Command> sort_commands();
std::vector<Command> filter_commands();
std::vector<Command> distance_commands();
std::vector<Command> rearrange_commands();
std::vector<Command> generate_commands();
std::vector<Command> view_commands();

/// Those under `widegrid sim`.
std::vector<Command> simulation_commands();

struct Family {
    std::string_view heading;  ///< In --help. Families may share one.
    std::vector<Command> commands;
};

std::vector<Family> families();

}  // namespace widegrid::cli
