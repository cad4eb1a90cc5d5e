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
        uint32_t array = 0;
        uint32_t rank = 0;
        Mode outer_mode{};
        std::array<Mode, 3> modes{};
        bool muted = false;  ///< An accum whose contributions are dropped.

        auto operator<=>(const Binding&) const = default;
    };

    std::string constants;  ///< As text.
    std::string storage;    ///< The forms and the tables, as text.
    uint32_t rank = 0;
    std::vector<Binding> bindings;  ///< By parameter.

    auto operator<=>(const Signature&) const = default;
};

/// Where grids that hold only some cells of a call's shape lie in it. The regions count from their own first
/// cell.
struct Bounds {
    Extent offset{};            ///< Of that cell.
    Region filled;              ///< The cells that hold values.
    Region own;                 ///< Those that must be right in the end.
    Region counted;             ///< Those that count toward accums.
    std::array<bool, 3> cut{};  ///< The axes of which they have only a part.
};

struct Call {
    Signature signature;
    Shape shape;
    std::vector<Array> arrays;  ///< Distinct. The first `grids` are in, out or inout.
    uint32_t grids = 0;
    std::vector<Value> values;     ///< By parameter: its value, or its boundary's fill.
    std::optional<Bounds> within;  ///< Set if the grids are one rank's share of the shape.

    [[nodiscard]] const Shape& grid_shape() const { return within ? arrays.front().shape() : shape; }
    [[nodiscard]] Bounds bounds() const {
        const Region all{.high = fold(shape)};
        return within.value_or(Bounds{{}, all, all, all});
    }
};

/// Throws InputError, with a suggestion.
size_t find_parameter(const std::vector<Parameter>& parameters, const std::string& name);

/// The arguments for @const parameters.
std::map<std::string, Value> constants_of(const std::vector<Parameter>& parameters,
                                          const Arguments& arguments);

/// Converts the arrays that need it. Throws InputError.
Call bind_call(const Device& device, const std::vector<Parameter>& parameters, const Arguments& arguments,
               const RunOptions& options);

/// The call that distinct arrays would give: grids of `shape`, and others of `ranks`, by parameter. It has no
/// arrays, and values that are not given count as zero.
Call imagine_call(const std::vector<Parameter>& parameters, const Arguments& values,
                  const RunOptions& options, const Shape& shape, const std::vector<uint32_t>& ranks);

}  // namespace widegrid::runtime
