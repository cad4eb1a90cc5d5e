// The parameters of a file's @kernel functions, and the values given for them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "lang/compilation.hpp"
#include "lang/operand.hpp"
#include "widegrid/parameter.hpp"

namespace widegrid::lang {

struct Interface {
    struct Kernel {
        const Global* function = nullptr;
        std::vector<Slot> arguments;  ///< With their declared types; for an open array, that of an element.
    };

    std::vector<Parameter> parameters;
    std::vector<Kernel> kernels;
};

/// Whether it is an option of every call, such as "steps", and so no parameter's name.
bool is_call_option(std::string_view name);

/// Throws Mistake.
Interface read_interface(Compilation& compilation);

/// A kernel's arguments with the values of its @const parameters. Throws InputError.
std::vector<Slot> bind_constants(const Interface::Kernel& kernel, const std::vector<Parameter>& parameters,
                                 const std::map<std::string, Value>& constants, Types& types);

}  // namespace widegrid::lang
