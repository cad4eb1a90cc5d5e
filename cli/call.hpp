// A kernel file, with the arguments and options that the command line gives it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "commands.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::cli {

/// The text of a file in the kernel language.
std::string read_source(const std::string& path);

struct Call {
    Call(const Device& device, const CallFlags& flags);

    /// Throws InputError, which starts with `where`, unless the kernel has an array of this name.
    [[nodiscard]] const Parameter& array(const std::string& name, std::string_view where) const;
    /// Whether this is the accum of --until.
    [[nodiscard]] bool watches(const Parameter& parameter) const;

    std::string source;
    Kernel kernel;
    Arguments values;
    std::map<std::string, std::string> files;  ///< By array name.
    RunOptions options;
};

/// "u: inout<f32>", "alpha: f32 = 0.2".
std::string declaration(const Parameter& parameter);
std::optional<std::string> default_text(const Parameter& parameter);
std::string type_text(const Parameter& parameter);
/// "in", "out", "inout", "table", "accum", "value" or "const".
std::string_view role(const Parameter& parameter);

}  // namespace widegrid::cli
