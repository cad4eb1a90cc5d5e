// One function, from syntax to lines of WGSL, by partial evaluation: types are checked, what is known is
// folded, constant loops are unrolled, and code that cannot run is skipped.
//
// Each local gets a name of its own, so blocks that do not branch need no braces.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/builtins.hpp"
#include "lang/compilation.hpp"
#include "lang/link.hpp"
#include "lang/operand.hpp"

namespace widegrid::lang {

using Operands = std::vector<Operand>;

/// Whether a type is written `array<T>`.
bool is_open_array(const Expr& type);
/// The type of an arithmetic, bitwise or comparing operation. Null if the operator does not apply.
TypeRef operation_type(Op op, TypeRef left, TypeRef right, Types& types);
/// For a table or an accum that is used as a value.
[[noreturn]] void refuse_bare_use(Access access, std::string_view title, Span where);

class Lowering {
public:
    explicit Lowering(Compilation& compilation) : shared_(compilation) {}

    // lower_function.cpp
    /// A constant, alias, struct or assertion.
    TypedConstant global(const Global& declared);
    /// `arguments` hold each parameter's number, declared type, and value if it is @const.
    Entry kernel(const Global& function, std::vector<Slot> arguments);

    // lower_type.cpp
    /// As declared, so perhaps narrow.
    TypeRef type(const Expr& expr);

    // lower_expression.cpp
    /// `what` starts the message if the value is not known.
    Operand constant(const Expr& expr, std::string_view what);

    // lower_operand.cpp
    /// Converts as WGSL does unasked. `what` starts the message if that is not enough.
    Operand expect(Operand operand, TypeRef wanted, std::string_view what);

private:
    /// Where a `break` or a `continue` goes.
    struct Label {
        enum class Kind : uint8_t { loop_end, turn_end, switch_end };

        Kind kind = Kind::loop_end;
        bool native =
            false;  ///< The output has the loop or switch. Otherwise jumps leave a `switch` made for them.
        size_t first_line = 0;
        uint32_t jumps = 0;
        size_t first_change = 0;       ///< In `changes_`, since the first jump.
        std::optional<uint32_t> flag;  ///< A local that carries a jump out of inner switches.
        std::set<size_t> crossed_by;   ///< The outer labels whose jumps pass this one.
        bool in_continuing = false;    ///< Of a native loop.
        bool began = false;            ///< A turn's body has been unrolled.
        bool tested = false;           ///< A known value decided in this turn whether the loop goes on.
    };

    /// The arms of a run-time `if` or `switch` so far.
    struct Arms {
        std::vector<Variable*> changed;
        bool reach_end = false;
    };

    /// What is left of a loop that steps a counter toward a bound.
    struct Countdown {
        Variable* counter = nullptr;
        int64_t now = 0;
        int64_t step = 0;
        double turns = 0;
    };

    // lower_operand.cpp
    void emit(std::string text, double operations = 0, std::optional<uint32_t> sets = std::nullopt);
    uint32_t new_local(std::string_view name);
    std::string text(const Operand& operand, Precedence loosest = Precedence::loose);
    Operand make(TypeRef result, std::string code, Precedence precedence, std::span<const Operand> inputs,
                 double cost);
    Operand apply(TypeRef result, std::string_view function, std::span<const Operand> inputs,
                  double cost = 0);
    Operand named(const Operand& operand, std::string_view name, std::string_view keyword = "let");
    Operand repeatable(Operand operand);
    Operand hidden(const Operand& operand);
    Operand known(TypeRef result, Numbers leaves, bool exact, Span where);
    Operand part(const Operand& whole, uint32_t index);
    Operand assemble(TypeRef result, const Operands& parts);
    Operand load(Operand operand);
    Operand with_base(Operand operand, Base base);
    Operand concretised(Operand operand);

    // lower_expression.cpp
    Operand expression(const Expr& expr);
    Operand value(const Expr& expr);
    Operand condition(const Expr& expr);
    Operand name(const Expr& expr);
    Operand whole_of(const Expr& expr);
    Operand member(const Expr& expr);
    Operand swizzle(const Expr& expr, const Operand& vector);
    Operand index(const Expr& expr);
    Operand pointer_operation(const Expr& expr);

    // lower_operator.cpp
    Operand unary(Op op, const Operand& operand, Span where);
    Operand chain(const Expr& expr);
    Operand logical(Op op, Operand left, const Expr& right_side);
    Operand binary(Op op, Operand left, Operand right);
    Operand shift(Op op, Operand left, Operand right);
    Operand operate(Op op, TypeRef result, Operand left, Operand right);
    Operand signed_remainder(TypeRef result, Operand left, Operand right);
    Operand infix(Op op, TypeRef result, Operand left, Operand right);

    // lower_constructor.cpp
    Operand construct(const Expr& call, Operands arguments);
    TypeRef inferred_type(const Expr& call, const Operands& arguments);
    Operand cast(const Operand& operand, TypeRef result);
    Operand construct_vector(TypeRef result, Operands arguments, Span where);
    Operand bitcast(const Expr& call, Operand operand);

    // lower_call.cpp
    Operand call(const Expr& expr);
    Operand call_builtin(const Builtin& builtin, Operands arguments, Span where);
    Operand call_helper(const Expr& expr);
    Slot helper_argument(const Global& helper, const Formal& formal, const Expr& given);
    const Instance& instantiate(uint32_t helper, std::vector<Slot> arguments);
    Operand emit_call(const Instance& instance, Operands arguments);

    // lower_cells.cpp
    [[nodiscard]] const Slot* array_named(const Expr& expr) const;
    Operand offset_of(const Expr& given, std::string_view title);
    Operand neighbour(const Expr& expr, const Slot& array);
    std::optional<Operand> value_element(const Operand& whole, const Operand& at);
    Operand coordinates(const Expr& call);
    Operand read(TypeRef result, Leaves leaves);
    void list_results(const Operand& operand, Operands& list);

    // lower_lookup.cpp
    Operand method(const Expr& call);
    Operands cell_coordinates(const Slot& array, std::string_view title, std::span<const Expr> given);
    Operand look_up(Lookup lookup, const Operands& at, const Operands& more);
    Operand table_cell(const Slot& table, const Operands& at);
    Operand sample(const Expr& call, const Slot& table, std::string_view title);
    Operand interpolate(TypeRef result, Operands corners, const Operands& shares);
    void accumulate(const Expr& call, const Slot& accum, std::string_view title, Combine combine);

    // lower_wide.cpp
    Operand from_words(Operand words, Base base);
    Operand to_words(Operand number);
    Operand compare_words(Op op, Operand left, Operand right);
    Operand choose_words(std::string_view function, Operands arguments);

    // lower_statement.cpp
    void block(const Block& statements);
    void statement(const Stmt& stmt);
    void begin(const Stmt& stmt, Span where);
    Operand initial_value(const std::optional<Expr>& declared, const Expr& given, std::string_view name);
    void check_assertion(const Expr& claim);
    void declare(const Stmt& stmt);
    Operand new_variable(std::string_view name, TypeRef held);
    void check_not_read_only(const Expr& target) const;
    Operand place(const Expr& target);
    void assign(const Stmt& stmt);
    void store(const Operand& target, const Operand& stored);
    Mistake wrong_store(const Operand& target, const Operand& stored);
    void finish(const Stmt& stmt);

    // lower_flow.cpp
    void remember(Variable& variable, Constant now);
    std::vector<Variable*> undo(size_t first_change);
    size_t open_label(Label::Kind kind, bool native);
    void close_label();
    [[nodiscard]] size_t jump_target(bool is_break) const;
    void jump(size_t target);
    void break_if(const Operand& test);
    void note_test(const Operand& test);
    void arm(const Block& body, Arms& arms);
    void join(const Arms& arms);
    void branch(const Stmt& stmt);
    void choice(const Stmt& stmt);

    // lower_loop.cpp
    void loop(const Stmt& stmt);
    void turn_body(const Stmt& stmt, bool native);
    bool unroll_turn(const Stmt& stmt);
    void forget_assigned(const Stmt& stmt);
    void emit_loop(const Stmt& stmt);
    std::optional<Countdown> countdown(const Stmt& stmt);
    std::optional<double> turns_left(const Stmt& stmt);
    std::optional<double> count_turns(const Stmt& stmt);
    bool keep_loop(const Stmt& stmt, double turns_done);
    bool keep_roaming_loop(const Stmt& stmt, uint32_t turns_done);

    // lower_function.cpp
    Instance helper(const Global& function, std::vector<Slot> arguments);
    std::vector<uint32_t> finish_kernel();
    Declaration declaration(std::string name);

    Compilation& shared_;
    const Global* function_ = nullptr;
    TypedConstant result_;  ///< The value, while every `return` so far is the only one.
    uint32_t returns_ = 0;
    std::vector<Slot> slots_;
    std::deque<Variable> variables_;
    std::vector<std::string> locals_;
    std::vector<Line> lines_;
    std::vector<std::pair<Variable*, Constant>> changes_;  ///< Each with what was known before it.
    std::vector<Label> labels_;
    std::map<const Stmt*, bool>
        kept_loops_;      ///< Those not worth trying again, and whether they are unbounded.
    uint64_t reads_ = 0;  ///< Neighbours lowered so far, in helpers and in discarded turns too.
    uint32_t open_arms_ = 0;
    bool reachable_ = true;
    bool has_effects_ = false;  ///< The statement may change variables midway, so it reads each one at once.
    bool indexes_at_run_time_ = false;
};

}  // namespace widegrid::lang
