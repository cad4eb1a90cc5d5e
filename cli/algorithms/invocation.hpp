// One run of a Command: its options, its device, its files and what it prints.
//
// Options are named by their keys, such as "input" or "--axis". One that is absent and has no fallback, or
// whose text is wrong, throws InputError. Read them before loading files, so that mistakes are found at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "command.hpp"
#include "layout/enum_names.hpp"
#include "widegrid/error.hpp"
#include "widegrid/io.hpp"

namespace widegrid::cli {

struct CommonFlags;

class Invocation {
public:
    /// Checks the outputs' paths, runs the command and prints what it reported. Returns the exit status.
    static int run(const Command& command, const CommonFlags& common, const Given& given);

    Invocation(const Invocation&) = delete;
    Invocation& operator=(const Invocation&) = delete;
    ~Invocation();

    /// Whether it was typed. This is also how a flag is read.
    [[nodiscard]] bool has(std::string_view key) const;
    [[nodiscard]] std::string text(std::string_view key) const;
    /// Of a repeated option; may be empty.
    [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
    [[nodiscard]] Value value(std::string_view key) const;
    [[nodiscard]] uint64_t count(std::string_view key) const;
    [[nodiscard]] int64_t integer(std::string_view key) const;
    [[nodiscard]] double number(std::string_view key) const;
    [[nodiscard]] Shape shape(std::string_view key) const;
    [[nodiscard]] Type type(std::string_view key) const;

    /// These read one or more items, with commas between them.
    [[nodiscard]] std::vector<std::string> list(std::string_view key) const;
    [[nodiscard]] std::vector<uint64_t> counts(std::string_view key) const;
    [[nodiscard]] std::vector<int64_t> integers(std::string_view key) const;
    [[nodiscard]] std::vector<double> numbers(std::string_view key) const;

    /// The position of the option's text among `names`.
    [[nodiscard]] size_t choice(std::string_view key, const std::vector<std::string>& names) const;
    template <class T>
    [[nodiscard]] T choice(std::string_view key,
                           std::initializer_list<std::pair<std::string_view, T>> choices) const {
        std::vector<std::string> names;
        for (const auto& item : choices) names.emplace_back(item.first);
        return choices.begin()[choice(key, names)].second;
    }
    template <class Enum>
    [[nodiscard]] Enum choice(std::string_view key) const {
        return static_cast<Enum>(choice(key, {enum_names<Enum>.begin(), enum_names<Enum>.end()}));
    }

    /// Opened on first use, with the common options.
    const Device& device();
    /// A bar on the terminal, which lasts as long as the callback does.
    [[nodiscard]] Progress progress(std::string label) const;
    /// A line on stderr, unless --quiet is given.
    void note(std::string_view line) const;

    /// What input() will give, from the file's header.
    [[nodiscard]] FileInfo inspect_input() const;
    /// The positional "input", converted to --type if the command has that option and it is given.
    Array input();
    /// The file that an option names. Outputs keep the GeoTIFF tags of the first loaded file that has any.
    Array load(std::string_view key, const std::optional<Type>& type = {});

    /// For results whose cells have moved, which the inputs' GeoTIFF tags would misplace.
    void drop_georeference();

    /// Refuses, before the work, a result that the file's format cannot hold or that is too large to print.
    /// Does nothing for an extra output that was not asked for.
    void expect(const FileInfo& array, std::string_view key = "--output") const;
    /// Saves the array if -o is given, and else prints it: as text, or as "value" in the JSON.
    void result(const Array& array);
    /// Saves the array if the extra output `key` is given.
    void save(std::string_view key, const Array& array);

    /// Whether --json is given. Then stdout is one object, and a command prints nothing itself.
    [[nodiscard]] bool json() const;
    /// These add a member to that object.
    void report(const std::string& name, const Value& value);
    void report_text(const std::string& name, std::string_view text);
    void report_cells(const std::string& name, const Array& array);

private:
    struct State;

    Invocation(const Command& command, const CommonFlags& common, const Given& given);
    [[nodiscard]] std::optional<Type> input_type() const;
    void check_outputs() const;

    std::unique_ptr<State> state_;
};

}  // namespace widegrid::cli
