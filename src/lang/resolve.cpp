#include "lang/resolve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

#include "lang/builtins.hpp"
#include "lang/source.hpp"
#include "layout/suggest.hpp"

namespace widegrid::lang {
namespace {

// For what other languages have under this name.
std::string spelling_help(std::string_view name) {
    const std::string_view stem = name.substr(0, name.find_first_of("0123456789"));
    if (stem == "float" || stem == "double" || stem == "int" || stem == "uint")
        return "types of numbers are written with their bits: f32, i32, u32, u8 and so on";
    return name == "PI" || name == "pi" ? "declare it: const PI = radians(180.0);" : "";
}

// The ways in which a statement can end, as bits.
using Endings = uint32_t;
constexpr Endings falls = 1;
constexpr Endings breaks = 2;
constexpr Endings continues = 4;
constexpr Endings returns = 8;

struct Use {
    uint32_t global;
    Span span;
};

const std::vector<std::string>& special_names() {
    static const std::vector<std::string> names{"array", "ptr",   "bitcast", "arrayLength",
                                                "index", "shape", "index64", "iteration"};
    return names;
}

bool is_function(const Global& global) {
    return global.kind == Global::Kind::helper || global.kind == Global::Kind::kernel;
}

class Resolver {
public:
    explicit Resolver(File& file) : file_(file), uses_(file.globals.size()) {}

    void run() {
        for (uint32_t i = 0; i < file_.globals.size(); ++i) {
            const Global& global = file_.globals[i];
            if (global.kind == Global::Kind::assertion) continue;
            const auto [earlier, fresh] = globals_.emplace(global.name, i);
            if (!fresh) redeclared(global.name, global.span, file_.globals[earlier->second].span);
        }
        for (current_ = 0; current_ < file_.globals.size(); ++current_) visit(file_.globals[current_]);
        sort_globals();
    }

private:
    struct Local {
        std::string_view name;
        Span span;
        uint32_t slot = 0;
        bool skippable = false;  ///< A `continue` may jump over it to the `continuing` block being read.
    };

    struct Place {
        bool can_break = false;
        bool can_continue = false;
        bool in_continuing = false;
    };

    [[noreturn]] static void redeclared(std::string_view name, Span where, Span first) {
        fail(where, fmt::format("'{}' is declared twice", name), first, "the first declaration is here");
    }

    uint32_t declare(std::string_view name, Span where) {
        std::vector<size_t>& meanings = visible_[name];
        if (!meanings.empty() && meanings.back() >= scope_start_)
            redeclared(name, where, locals_[meanings.back()].span);
        meanings.push_back(locals_.size());
        locals_.push_back({name, where, file_.globals[current_].slots++});
        return locals_.back().slot;
    }

    size_t open_scope() { return std::exchange(scope_start_, locals_.size()); }

    void close_scope(size_t outer) {
        for (; locals_.size() > scope_start_; locals_.pop_back()) visible_[locals_.back().name].pop_back();
        scope_start_ = outer;
    }

    [[noreturn]] void unknown(const Expr& name, std::string_view what) const {
        if (what == "type" && find_access(name.text) != Access::none) {
            fail(name.span, name.operands.empty()
                                ? fmt::format("'{0}' takes the type of a cell, as in {0}<f32>", name.text)
                                : fmt::format("{}<T> can only be the type of a parameter", name.text));
        } else if (const std::string_view help = instead_of(name.text); !help.empty() && what != "name") {
            fail(name.span, fmt::format("a kernel cannot use '{}'", name.text), std::string(help));
        }
        std::vector<std::string> candidates;
        if (what == "name") {
            for (const Local& local : locals_) candidates.emplace_back(local.name);
        }
        for (const Global& global : file_.globals) {
            const bool value = global.kind == Global::Kind::constant;
            if (value == (what == "name") && !global.name.empty()) candidates.emplace_back(global.name);
        }
        if (what == "function") {
            for (const Builtin& builtin : builtins()) candidates.emplace_back(builtin.name);
            candidates.insert(candidates.end(), special_names().begin(), special_names().end());
        }
        if (what == "type")
            candidates.insert(candidates.end(), {"in", "out", "inout", "table", "accum", "array"});
        if (what != "name") {
            for (const auto& entry : named_types()) candidates.push_back(entry.first);
        }
        fail({name.span.begin, name.span.begin + static_cast<uint32_t>(name.text.size())},
             fmt::format("unknown {} '{}'{}", what, name.text, did_you_mean(name.text, candidates)),
             spelling_help(name.text));
    }

    void bind(Expr& name, std::string_view what) {
        if (const auto local = visible_.find(name.text); local != visible_.end() && !local->second.empty()) {
            const Local& found = locals_[local->second.back()];
            if (found.skippable) {
                fail(name.span, fmt::format("a 'continue' may skip the declaration of '{}'", name.text),
                     "declare it before the first 'continue'");
            }
            name.scope = Expr::Scope::local;
            name.target = found.slot;
        } else if (const auto global = globals_.find(name.text); global != globals_.end()) {
            name.scope = Expr::Scope::global;
            name.target = global->second;
            uses_[current_].push_back({global->second, name.span});
        } else if (!named_types().contains(name.text) && generic_shape(name.text) == nullptr &&
                   find_builtin(name.text) == nullptr && !std::ranges::contains(special_names(), name.text)) {
            unknown(name, what);
        }
        const bool pointer = name.is_predeclared("ptr");
        for (size_t i = 0; i < name.operands.size(); ++i) {
            if (!pointer || i == 1) visit(name.operands[i], i == 0 || pointer ? "type" : "name");
        }
    }

    void note_assignment(const Expr& target) {
        const Expr* root = &target;
        while (root->kind != Expr::Kind::name && !root->operands.empty()) root = &root->operands.front();
        if (root->scope != Expr::Scope::local) return;
        assigned_.push_back(root->target);
        std::vector<Formal>& formals = file_.globals[current_].formals;
        if (root->target < formals.size()) formals[root->target].assigned = true;
    }

    [[nodiscard]] bool may_take_pointer(const Expr& callee) const {
        if (callee.scope != Expr::Scope::global) return false;
        return std::ranges::any_of(file_.globals[callee.target].formals, [&](const Formal& formal) {
            const auto named = globals_.find(formal.type.text);
            return named == globals_.end() ? formal.type.text == "ptr"
                                           : file_.globals[named->second].kind == Global::Kind::alias;
        });
    }

    void visit(Expr& expr, std::string_view what = "name") {
        if (expr.kind == Expr::Kind::name) {
            bind(expr, what);
            return;
        }
        const bool call = expr.kind == Expr::Kind::call;
        for (Expr& operand : expr.operands)
            visit(operand, call && &operand == expr.operands.data() ? "function" : "name");
        if (call && statement_ != nullptr && may_take_pointer(expr.operands.front()))
            statement_->has_effects = true;
        if (expr.kind == Expr::Kind::unary && expr.ops.front() == Op::address) note_assignment(expr);
    }

    void visit(Global& global) {
        statement_ = nullptr;
        if (global.type) visit(*global.type, "type");
        if (global.value) visit(*global.value);
        for (Formal& formal : global.formals) visit(formal, global);
        const size_t outer = open_scope();
        for (const Formal& formal : global.formals) declare(formal.name, formal.span);
        const Endings endings = statements(global.body, {});
        close_scope(outer);
        if (!is_function(global) || !global.type) return;
        if (global.kind == Global::Kind::kernel) {
            fail(global.type->span, "a @kernel function returns nothing",
                 "assign the result to an out<T> parameter");
        }
        if ((endings & falls) != 0) {
            fail(global.span, fmt::format("'{}' can reach its end without returning a value", global.name));
        }
    }

    void visit(Formal& formal, const Global& owner) {
        visit(formal.type, "type");
        if (formal.default_value) visit(*formal.default_value);
        for (Attribute& attribute : formal.attributes) {
            for (Expr& argument : attribute.arguments) {
                // A bare name may be a boundary mode.
                if (argument.kind != Expr::Kind::name || globals_.contains(argument.text)) visit(argument);
            }
        }
        if (owner.kind != Global::Kind::helper) return;
        if (formal.access == Access::out || formal.access == Access::inout) {
            fail(formal.span,
                 fmt::format("'{}' is not a @kernel function, so it cannot write an array", owner.name),
                 "mark it @kernel; a helper takes in<T> and returns its result");
        }
        if (!formal.attributes.empty() || formal.default_value) {
            fail(formal.span, "only the parameters of a @kernel function have attributes and defaults",
                 "a helper's parameter is constant whenever its argument is");
        }
    }

    Endings statements(Block& block, Place place, size_t* before_continue = nullptr) {
        Endings all = falls;
        for (Stmt& stmt : block) {
            const Endings own = visit(stmt, place);
            stmt.jumps = (own & ~falls) != 0;
            if ((all & falls) != 0) all = (all & ~falls) | own;
            if (before_continue != nullptr && (all & continues) == 0) *before_continue = locals_.size();
        }
        return all;
    }

    Endings scoped(Block& block, Place place) {
        const size_t outer = open_scope();
        const Endings endings = statements(block, place);
        close_scope(outer);
        return endings;
    }

    Endings clauses(Stmt& stmt, Place place) {
        const bool choice = stmt.kind == Stmt::Kind::choice;
        place.can_break = place.can_break || choice;
        Endings all = choice || stmt.clauses.back().otherwise ? 0 : falls;
        for (Clause& clause : stmt.clauses) {
            statement_ = &stmt;
            for (Expr& test : clause.tests) visit(test);
            all |= scoped(clause.body, place);
        }
        return choice && (all & breaks) != 0 ? (all & ~breaks) | falls : all;
    }

    Endings loop(Stmt& stmt, Place place) {
        const size_t outer = open_scope();
        statements(stmt.start, place);
        const auto first = static_cast<std::ptrdiff_t>(assigned_.size());
        statement_ = &stmt;
        if (stmt.value) visit(*stmt.value);
        if (stmt.is_for) statements(stmt.continuing, place);
        const size_t header = open_scope();
        size_t safe = locals_.size();
        Endings all = statements(stmt.body, {true, true, place.in_continuing}, &safe);
        if (!stmt.is_for) {
            for (size_t i = safe; i < locals_.size(); ++i) locals_[i].skippable = true;
            const Stmt* enclosing =
                std::exchange(last_continuing_, stmt.continuing.empty() ? nullptr : &stmt.continuing.back());
            all |= scoped(stmt.continuing, {.in_continuing = true});
            last_continuing_ = enclosing;
        }
        close_scope(header);
        close_scope(outer);
        stmt.assigned.assign(assigned_.begin() + first, assigned_.end());
        std::ranges::sort(stmt.assigned);
        const bool tested =
            stmt.value && !(stmt.value->kind == Expr::Kind::literal && stmt.value->text == "true");
        return (all & returns) | (tested || (all & breaks) != 0 ? falls : 0);
    }

    Endings jump(const Stmt& stmt, Place place) const {
        if (stmt.kind == Stmt::Kind::leave && stmt.value) {
            if (&stmt != last_continuing_) {
                fail(stmt.span, "'break if' can only end a 'continuing' block",
                     "write if (condition) { break; }");
            }
            return falls | breaks;
        }
        const bool leave = stmt.kind == Stmt::Kind::leave;
        const bool next = stmt.kind == Stmt::Kind::next;
        if ((leave && place.can_break) || (next && place.can_continue)) return leave ? breaks : continues;
        if (place.in_continuing) fail(stmt.span, "only a final 'break if' can leave a 'continuing' block");
        if (leave) fail(stmt.span, "'break' is outside any loop or switch");
        if (next) fail(stmt.span, "'continue' is outside any loop", "'return;' ends the work on this cell");
        const Global& function = file_.globals[current_];
        if (stmt.value && !function.type) {
            fail(stmt.value->span, fmt::format("'{}' returns nothing", function.name),
                 function.kind == Global::Kind::kernel ? "assign the result to an out<T> parameter"
                                                       : "declare its result with '-> T'");
        }
        if (!stmt.value && function.type)
            fail(stmt.span, fmt::format("'{}' must return a value", function.name));
        return returns;
    }

    Endings visit(Stmt& stmt, Place place) {
        if (stmt.kind == Stmt::Kind::loop) return loop(stmt, place);
        statement_ = &stmt;
        if (stmt.type) visit(*stmt.type, "type");
        if (stmt.target) {
            visit(*stmt.target);
            note_assignment(*stmt.target);
        }
        if (stmt.value) visit(*stmt.value);
        if (!stmt.name.empty()) stmt.slot = declare(stmt.name, stmt.span);
        switch (stmt.kind) {
            case Stmt::Kind::block: return scoped(stmt.body, place);
            case Stmt::Kind::branch:
            case Stmt::Kind::choice: return clauses(stmt, place);
            case Stmt::Kind::leave:
            case Stmt::Kind::next:
            case Stmt::Kind::finish: return jump(stmt, place);
            default: return falls;
        }
    }

    // Depth first, with its own stack: a file may chain thousands of constants.
    void sort_globals() {
        enum class State : uint8_t { unseen, open, done };
        std::vector<State> states(file_.globals.size());
        std::vector<std::pair<uint32_t, size_t>> path;
        for (uint32_t root = 0; root < states.size(); ++root) {
            if (states[root] == State::unseen) path.emplace_back(root, 0);
            while (!path.empty()) {
                const auto [global, next] = path.back();
                states[global] = next < uses_[global].size() ? State::open : State::done;
                if (states[global] == State::done) {
                    file_.order.push_back(global);
                    path.pop_back();
                    continue;
                }
                ++path.back().second;
                const Use use = uses_[global][next];
                if (states[use.global] == State::open) cycle(file_.globals[global], use);
                if (states[use.global] == State::unseen) path.emplace_back(use.global, 0);
            }
        }
    }

    [[noreturn]] void cycle(const Global& user, Use use) const {
        const Global& used = file_.globals[use.global];
        const std::string through = &used == &user ? "" : fmt::format(", through '{}'", user.name);
        if (!is_function(used))
            fail(use.span, fmt::format("'{}' is defined in terms of itself{}", used.name, through));
        fail(use.span, fmt::format("'{}' calls itself{}", used.name, through),
             "WGSL has no recursion; use a loop");
    }

    File& file_;
    std::unordered_map<std::string_view, uint32_t> globals_;
    std::vector<std::vector<Use>> uses_;
    uint32_t current_ = 0;
    std::vector<Local> locals_;
    std::unordered_map<std::string_view, std::vector<size_t>> visible_;  ///< Into `locals_`, innermost last.
    size_t scope_start_ = 0;
    std::vector<uint32_t> assigned_;
    Stmt* statement_ = nullptr;
    const Stmt* last_continuing_ = nullptr;
};

}  // namespace

void resolve(File& file) {
    Resolver(file).run();
}

}  // namespace widegrid::lang
