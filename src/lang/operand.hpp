// What an expression gives while a function is lowered.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "lang/constant.hpp"
#include "lang/range.hpp"
#include "lang/syntax.hpp"

namespace widegrid::lang {

/// A `var`, an out or inout parameter, or what a pointer parameter points to. Every store to it is emitted,
/// so its value may be forgotten at any time.
struct Variable {
    std::optional<uint32_t> local;  ///< Unset for the caller's variable.
    TypeRef type = nullptr;
    Constant known;
    std::optional<Range> range;  ///< Of a counter, inside its loop.
    bool tracked = true;         ///< False once a pointer may change it unseen.

    const Formal* parameter = nullptr;
    TypeRef declared = nullptr;  ///< Of a parameter: the type of its cells.
    bool written = false;
    bool touched = false;   ///< Read or written yet.
    bool replaced = false;  ///< Its first value is certain to be overwritten unread.
};

/// Leaves of a cell or of a value parameter. They become holes only when their text is needed.
struct Leaves {
    Tap first;
    bool of_value = false;
    std::optional<uint32_t> local;  ///< For a table's cell: what holds the result of the read.
    /// For a roaming read: what holds its offset, which lies between that of `first` and `last`.
    /// For a value: what holds the number of leaves by which it lies past `first`.
    std::optional<uint32_t> offset;
    Offset last{};
};

/// Tightest first.
enum class Precedence : uint8_t { primary, unary, product, sum, loose };

/// The text has no effects, so it may be dropped or repeated.
struct Operand {
    TypeRef type = nullptr;  ///< Null for a call that returns nothing.
    Constant value;
    /// A const-expression, where an overflow is a mistake. Other known values follow the run-time rules.
    bool exact = false;
    bool partly_known = false;  ///< A chain of && or || from which a known term has dropped out.
    std::string text;           ///< Empty while `value` or `leaves` say it all. Of a pointer, the pointee's.
    Precedence precedence = Precedence::primary;
    uint32_t depth = 0;
    double operations = 0;
    std::optional<Leaves> leaves;
    Variable* variable = nullptr;  ///< For a place in a variable, or a pointer to one.
    std::optional<uint32_t> leaf;  ///< Where in the variable, if that is known.
    bool is_component = false;     ///< The place is in a vector.
    Span span;
    std::optional<Range> range;

    [[nodiscard]] bool is_place() const { return variable != nullptr && !type->is(TypeKind::pointer); }
    [[nodiscard]] TypedConstant constant() const { return {type, value}; }
    /// The range, which for a known integer is that alone.
    [[nodiscard]] std::optional<Range> bounds() const {
        if (!value || !type->is(TypeKind::scalar) || !is_integer(type->base)) return range;
        return Range{value[0].integer(), value[0].integer()};
    }
};

/// What a local name stands for.
struct Slot {
    Operand operand;
    Access access = Access::none;
    uint32_t parameter = 0;     ///< For an array: into Module::parameters().
    const Stmt* let = nullptr;  ///< Its declaration, if that is a `let`.
};

}  // namespace widegrid::lang
