// A call's arguments, checked against the kernel's parameters.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "codegen/job.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::runtime {

/// What decides a call's shaders. Calls with one signature share them.
struct Signature {
    struct Binding {
        uint32_t grid = 0;
        std::array<Mode, 3> modes{};

        auto operator<=>(const Binding&) const = default;
    };

    std::string constants;  ///< As text.
    uint32_t rank = 0;
    std::vector<Binding> bindings;  ///< By parameter.

    auto operator<=>(const Signature&) const = default;
};

struct Call {
    Signature signature;
    Shape shape;
    std::vector<Array> arrays;  ///< By grid.
    std::vector<Value> values;  ///< By parameter: its value, or its boundary's fill.
};

/// The arguments for @const parameters.
std::map<std::string, Value> constants_of(const std::vector<Parameter>& parameters,
                                          const Arguments& arguments);

/// Converts the arrays that need it. Throws InputError.
Call bind_call(const Device& device, const std::vector<Parameter>& parameters, const Arguments& arguments,
               const RunOptions& options);

/// The call that distinct arrays of `shape` would give. Values that are not given count as zero.
Call imagine_call(const std::vector<Parameter>& parameters, const Arguments& values,
                  const RunOptions& options, const Shape& shape);

codegen::Job job_of(const std::vector<Parameter>& parameters, const Call& call, lang::Program program);

/// The values and fills, as the frame holds them. Throws InputError if one does not fit its type.
std::vector<uint32_t> words_of(const codegen::Job& job, const Call& call);

}  // namespace widegrid::runtime
