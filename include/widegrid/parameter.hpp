// What a kernel file asks of its caller.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widegrid/type.hpp"
#include "widegrid/value.hpp"

namespace widegrid {

/// What lies past an array's edge, with scipy.ndimage's meanings.
enum class Mode : uint8_t { reflect, nearest, mirror, wrap, constant };

std::string_view to_string(Mode mode);
std::optional<Mode> find_mode(std::string_view name);

struct Boundary {
    std::vector<Mode> modes;  ///< One for all axes, or one per axis.
    Value fill = 0;           ///< The cells outside, where the mode is `constant`.

    Boundary(Mode mode = Mode::reflect, Value value = 0)  // NOLINT(google-explicit-constructor)
        : modes{mode}, fill(std::move(value)) {}
    explicit Boundary(std::vector<Mode> per_axis, Value value = 0)
        : modes(std::move(per_axis)), fill(std::move(value)) {}

    /// Reads "wrap", "constant:1.5" or "wrap,constant:0".
    static Boundary parse(std::string_view text);

    bool operator==(const Boundary&) const = default;
};

/// One parameter of a kernel file. Parameters of one name in several @kernel functions are one.
struct Parameter {
    enum class Kind : uint8_t {
        grid,      ///< in, out or inout
        value,     ///< May change between calls for free
        constant,  ///< @const
    };

    std::string name;
    Kind kind = Kind::grid;
    Type type;            ///< Of a cell, or of the value. For a @const array of open length, of an element.
    bool open = false;    ///< A @const array whose length the call decides.
    bool input = false;   ///< A grid whose earlier contents matter: its first use in a step is in or inout.
    bool output = false;  ///< A grid that is out or inout in some function.
    std::optional<Value> default_value;
    std::optional<Boundary> boundary;  ///< From @boundary.
};

}  // namespace widegrid
