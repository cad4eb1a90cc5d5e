// The syntax tree of a kernel file. Its text points into the source. `resolve` fills the fields marked so.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "lang/constant.hpp"
#include "lang/operators.hpp"
#include "lang/program.hpp"

namespace widegrid::lang {

/// An expression or a type.
struct Expr {
    enum class Kind : uint8_t {
        literal,
        name,    ///< `text<operands>`
        call,    ///< `operands[0](operands[1], ...)`, where `operands[0]` is a member for a method
        member,  ///< `operands[0].text`
        index,   ///< `operands[0][operands[1], ...]`
        unary,   ///< `ops[0] operands[0]`
        chain,  ///< `operands[0] ops[0] operands[1] ...`, left to right. Flat, so that long sums do not nest.
        group,  ///< `(operands[0])`
    };
    enum class Scope : uint8_t { predeclared, global, local };

    Kind kind = Kind::literal;
    Span span;
    std::string_view text;
    std::vector<Expr> operands;
    std::vector<Op> ops;
    TypedConstant literal;
    Scope scope = Scope::predeclared;  ///< Resolved.
    uint32_t target = 0;               ///< Resolved: an index into File::globals, or a function's slot.

    [[nodiscard]] bool is_predeclared(std::string_view name) const {
        return kind == Kind::name && scope == Scope::predeclared && text == name;
    }
    /// Of a member: the name after its dot.
    [[nodiscard]] Span member_span() const {
        return {span.end - static_cast<uint32_t>(text.size()), span.end};
    }
};

struct Stmt;
using Block = std::vector<Stmt>;

/// One arm of an `if` or a `switch`.
struct Clause {
    Span span;
    std::vector<Expr> tests;  ///< The condition, or the case's values.
    bool otherwise = false;   ///< `else` or `default`.
    Block body;
};

struct Stmt {
    enum class Kind : uint8_t {
        block,
        let,  ///< `let name: type = value`
        var,
        constant,
        assertion,  ///< `const_assert value`
        assign,     ///< `target op= value`; with no target, `_ = value`
        increment,  ///< `target++` or `target--`, with `op` and `value` as for `assign`
        call,
        branch,  ///< `if`
        choice,  ///< `switch value`
        loop,    ///< `for (start; value; continuing) body`, `while` or `loop`
        leave,   ///< `break`, or `break if value`
        next,    ///< `continue`
        finish,  ///< `return value`
    };

    Kind kind = Kind::block;
    Span span;  ///< Without the blocks that it holds.
    std::string_view name;
    std::optional<Expr> type;
    std::optional<Expr> target;
    std::optional<Expr> value;
    std::optional<Op> op;
    std::vector<Clause> clauses;
    Block start;
    Block body;
    Block continuing;
    bool is_for = false;  ///< Then `continuing` does not see the names of `body`.

    uint32_t slot = 0;               ///< Resolved.
    std::vector<uint32_t> assigned;  ///< Resolved: the slot of each assignment in a loop's turn, sorted.
    bool jumps = false;              ///< Resolved: it may break, continue or return.
    bool has_effects = false;        ///< Resolved: its own expressions may pass a pointer to a helper.
};

struct Attribute {
    Span span;
    std::string_view name;
    std::vector<Expr> arguments;
};

enum class Access : uint8_t { none, in, out, inout, table, accum };

/// The name of the parameter's type, such as "inout".
inline std::string_view to_string(Access access) {
    constexpr std::array<std::string_view, 6> words{"", "in", "out", "inout", "table", "accum"};
    return words.at(static_cast<size_t>(access));
}

/// Access::none for any other word.
inline Access find_access(std::string_view word) {
    for (const Access access : {Access::in, Access::out, Access::inout, Access::table, Access::accum}) {
        if (to_string(access) == word) return access;
    }
    return Access::none;
}

/// Whether the array is reached by coordinates, and not relative to the cell.
inline bool is_lookup(Access access) {
    return access == Access::table || access == Access::accum;
}

/// A function's parameter, or a struct's field.
struct Formal {
    std::string_view name;
    Span span;  ///< Of the name.
    std::vector<Attribute> attributes;
    Access access = Access::none;
    Expr type;  ///< For `in<T>` and its like, T.
    std::optional<Expr> default_value;
    bool assigned = false;  ///< Resolved.
};

/// A declaration at module scope.
struct Global {
    /// Only a plain shader has a `variable`, which may be an override. Its functions are all helpers.
    enum class Kind : uint8_t { constant, assertion, alias, record, helper, kernel, variable };

    Kind kind = Kind::constant;
    std::string_view name;
    Span span;                 ///< Of the name.
    std::optional<Expr> type;  ///< Of a constant or an alias, or a function's result.
    std::optional<Expr> value;
    std::vector<Formal> formals;
    Block body;
    uint32_t slots = 0;  ///< Resolved: parameters first, then each local declaration.
};

struct File {
    std::vector<Global> globals;
    std::vector<uint32_t> order;  ///< Resolved: each global after those that it uses.
};

}  // namespace widegrid::lang
