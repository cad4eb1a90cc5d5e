#include "lang/copies.hpp"

#include <algorithm>
#include <optional>
#include <span>

namespace widegrid::lang {
namespace {

bool is_local(const Expr& expr) {
    return expr.kind == Expr::Kind::name && expr.scope == Expr::Scope::local;
}

bool is_zero(const Expr& expr) {
    return expr.kind == Expr::Kind::literal && expr.literal.value[0].bits == 0;
}

bool takes_address(const Expr& expr) {
    return (expr.kind == Expr::Kind::unary && expr.ops[0] == Op::address) ||
           std::ranges::any_of(expr.operands, takes_address);
}

class Copies {
public:
    explicit Copies(const Global& kernel) : kernel_(kernel) {
        for (uint32_t slot = 0; slot < kernel.formals.size(); ++slot) {
            if (has_cells_to_read(slot)) holds_[slot] = slot;
        }
    }

    std::map<uint32_t, uint32_t> find() {
        for (const Stmt& stmt : kernel_.body) {
            const bool declares = stmt.kind == Stmt::Kind::let || stmt.kind == Stmt::Kind::var;
            const bool replaces =
                stmt.kind == Stmt::Kind::assign && !stmt.op && stmt.target && is_local(*stmt.target);
            const auto source = stmt.value ? source_of(*stmt.value) : std::nullopt;
            forget(stmt);
            if (source && (declares || replaces))
                holds_[declares ? stmt.slot : stmt.target->target] = *source;
        }
        std::erase_if(holds_, [&](const auto& held) {
            return lost_ || held.first >= kernel_.formals.size() || held.first == held.second;
        });
        return holds_;
    }

private:
    [[nodiscard]] bool has_cells_to_read(uint32_t slot) const {
        return slot < kernel_.formals.size() &&
               (kernel_.formals[slot].access == Access::in || kernel_.formals[slot].access == Access::inout);
    }

    [[nodiscard]] std::optional<uint32_t> source_of(const Expr& expr) const {
        if (is_local(expr) && holds_.contains(expr.target)) return holds_.at(expr.target);
        if (expr.kind != Expr::Kind::index) return std::nullopt;
        const Expr& array = expr.operands[0];
        const bool centre = is_local(array) && has_cells_to_read(array.target) &&
                            std::ranges::all_of(std::span(expr.operands).subspan(1), is_zero);
        return centre ? std::optional(array.target) : std::nullopt;
    }

    void forget_names_in(const Expr& target) {
        if (is_local(target)) holds_.erase(target.target);
        for (const Expr& operand : target.operands) forget_names_in(operand);
    }

    // Whatever the statement may change.
    void forget(const Stmt& stmt) {
        lost_ = lost_ || stmt.kind == Stmt::Kind::finish || (stmt.value && takes_address(*stmt.value)) ||
                (stmt.target && takes_address(*stmt.target));
        if (stmt.target) forget_names_in(*stmt.target);
        for (const Block* block : {&stmt.start, &stmt.body, &stmt.continuing}) {
            for (const Stmt& inner : *block) forget(inner);
        }
        for (const Clause& clause : stmt.clauses) {
            lost_ = lost_ || std::ranges::any_of(clause.tests, takes_address);
            for (const Stmt& inner : clause.body) forget(inner);
        }
    }

    const Global& kernel_;
    std::map<uint32_t, uint32_t> holds_;  // The array whose cell each slot is known to hold.
    bool lost_ = false;                   // A return or a pointer has made that uncertain.
};

}  // namespace

std::map<uint32_t, uint32_t> find_copies(const Global& kernel) {
    return Copies(kernel).find();
}

}  // namespace widegrid::lang
