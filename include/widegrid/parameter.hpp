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
        array,     ///< in, out, inout, table or accum
        value,     ///< May change between calls for free
        constant,  ///< @const
    };

    std::string name;
    Kind kind = Kind::array;
    Type type;          ///< Of a cell, or of the value. For a @const array of open length, of an element.
    bool open = false;  ///< A @const array whose length the call decides.
    // An array may be declared in different ways in different functions.
    bool cellwise = false;  ///< in, out or inout somewhere. All such arrays share one shape.
    bool table = false;
    bool accum = false;
    bool input = false;   ///< An array whose earlier contents matter: its first use in a step is not `out`.
    bool output = false;  ///< An array that is out, inout or accum somewhere.
    std::optional<Value> default_value;
    std::optional<Boundary> boundary;  ///< From @boundary.
};

}  // namespace widegrid
