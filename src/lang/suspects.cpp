#include "lang/suspects.hpp"

#include <fmt/format.h>

#include <unordered_set>

namespace widegrid::lang {
namespace {

constexpr size_t most_suspects = 8;

// An integer literal with no suffix, perhaps negated.
std::optional<int64_t> plain_integer(const Expr& expr) {
    const bool negated = expr.kind == Expr::Kind::unary && expr.ops.front() == Op::negate;
    const Expr& number = negated ? expr.operands.front() : expr;
    if (number.kind != Expr::Kind::literal || number.literal.type->base != Base::abstract_int)
        return std::nullopt;
    return negated ? -number.literal[0].integer() : number.literal[0].integer();
}

class Search {
public:
    explicit Search(const File& file) {
        for (const Global& global : file.globals) {
            for (const Formal& formal : global.formals) {
                const bool written = formal.assigned || formal.access == Access::accum;
                if (global.kind == Global::Kind::kernel && written) written_.insert(formal.name);
            }
        }
        for (const Global& global : file.globals) {
            for (const Formal& formal : global.formals) visit(formal);
            visit(global.value);
            visit(global.body);
        }
    }

    std::vector<Mistake> found;

private:
    void add(Span where, std::string message, std::string help) {
        if (found.size() < most_suspects) found.emplace_back(where, std::move(message), std::move(help));
    }

    // One function may clear an array for another, or declare it as the others do and only read it.
    void visit(const Formal& formal) {
        const bool out = formal.access == Access::out;
        if ((out || formal.access == Access::inout) && written_.insert(formal.name).second) {
            add(formal.span,
                fmt::format("'{}' is never assigned, so it {}", formal.name,
                            out ? "becomes all zeros" : "does not change"),
                fmt::format("write '{} = ...;', or declare it in<T> to only read it", formal.name));
        }
        visit(formal.default_value);
    }

    void visit(const Expr& expr) {
        // Further on in a chain, the left side is the product so far, which may be a float.
        if (expr.kind == Expr::Kind::chain && expr.ops.front() == Op::divide) {
            const auto top = plain_integer(expr.operands[0]);
            const auto bottom = plain_integer(expr.operands[1]);
            if (top && bottom && *bottom != 0 && *top % *bottom != 0) {
                add({expr.operands[0].span.begin, expr.operands[1].span.end},
                    fmt::format("{} / {} is {}, since both are integers", *top, *bottom, *top / *bottom),
                    fmt::format("for the fraction, write {}.0 / {}.0", *top, *bottom));
            }
        }
        for (const Expr& operand : expr.operands) visit(operand);
    }

    void visit(const std::optional<Expr>& expr) {
        if (expr) visit(*expr);
    }

    void visit(const Block& block) {
        for (const Stmt& stmt : block) {
            visit(stmt.start);
            visit(stmt.value);
            for (const Clause& clause : stmt.clauses) {
                for (const Expr& test : clause.tests) visit(test);
                visit(clause.body);
            }
            visit(stmt.body);
            visit(stmt.continuing);
        }
    }

    std::unordered_set<std::string_view> written_;  ///< Or reported already.
};

}  // namespace

std::vector<Mistake> find_suspects(const File& file) {
    return Search(file).found;
}

}  // namespace widegrid::lang
