// Functions of each cell, with the names, types, values and broadcasting of NumPy 2. See docs/elementwise.md.
//
// Arrays hold single numbers, and a unorm8 counts as its byte. Bad arguments throw InputError before anything
// changes. If `progress` throws, a target is partly written.
#pragma once

#include <concepts>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "widegrid/array.hpp"
#include "widegrid/kernel.hpp"
#include "widegrid/value.hpp"

namespace widegrid {

/// An array, or one number for every cell.
struct Operand {
    // NOLINTBEGIN(google-explicit-constructor)
    Operand(Array array) : value(std::move(array)) {}
    /// Like a number in Python, it takes the other operands' type if that is of its kind or a wider kind.
    template <class T>
        requires std::integral<T> || std::floating_point<T>
    Operand(T number) : value(Value(number)) {}
    // NOLINTEND(google-explicit-constructor)
    /// With a type, it counts as an array of that type would.
    Operand(Value number, std::optional<Scalar> as) : value(std::move(number)), type(as) {}

    std::variant<Array, Value> value;
    std::optional<Scalar> type;
};

/// NumPy's astype, as a new array, on every device. Integers wrap, floats round to nearest and overflow to
/// infinity, and a float loses its fraction. One that no integer of the type's size holds gives any integer.
Array cast(const Array& array, Scalar type, const Progress& progress = {});

/// A new array, such as elementwise("add", {a, 1}). At least one operand is an array.
Array elementwise(std::string_view function, const std::vector<Operand>& operands,
                  const Progress& progress = {});
/// The same into `target`, which may be an operand. The operands are broadcast to its shape, and the results
/// are cast to its type, which may not be of a narrower kind (NumPy's "same_kind").
void elementwise_into(const Array& target, std::string_view function, const std::vector<Operand>& operands,
                      const Progress& progress = {});

/// The names that elementwise() takes.
std::vector<std::string_view> elementwise_functions();

}  // namespace widegrid
