// Branches and jumps, and what is known of variables across them.
#include <fmt/format.h>

#include <algorithm>

#include "lang/bounds.hpp"
#include "lang/lowering.hpp"

namespace widegrid::lang {

void Lowering::remember(Variable& variable, Constant now) {
    if (!variable.tracked || (!variable.known && !now)) return;
    changes_.emplace_back(&variable, std::exchange(variable.known, std::move(now)));
}

// Takes back the later changes, and returns their variables.
std::vector<Variable*> Lowering::undo(size_t first_change) {
    std::vector<Variable*> changed;
    for (; changes_.size() > first_change; changes_.pop_back()) {
        auto& [variable, before] = changes_.back();
        if (variable->tracked) variable->known = std::move(before);
        changed.push_back(variable);
    }
    for (Label& label : labels_) label.first_change = std::min(label.first_change, first_change);
    return changed;
}

size_t Lowering::open_label(Label::Kind kind, bool native) {
    labels_.push_back({.kind = kind, .native = native, .first_line = lines_.size()});
    return labels_.size() - 1;
}

void Lowering::close_label() {
    Label label = std::move(labels_.back());
    labels_.pop_back();
    reachable_ = reachable_ || label.jumps > 0;
    if (label.jumps > 0 && lines_.back().jumps_to == labels_.size()) {
        lines_.pop_back();
        --label.jumps;
    }
    if (label.jumps > 0) {
        for (Variable* variable : undo(label.first_change)) remember(*variable, {});
    }
    if (label.native ? label.kind != Label::Kind::switch_end : label.jumps == 0) return;
    if (!label.native) {
        std::vector<Line> opening{{"switch 0 {", shared_.statement}, {"default: {", shared_.statement}};
        if (label.flag) {
            opening.insert(opening.begin(), {fmt::format("var {} = false;", mark(Mark::local, *label.flag)),
                                             shared_.statement, label.flag});
        }
        lines_.insert(lines_.begin() + static_cast<std::ptrdiff_t>(label.first_line), opening.begin(),
                      opening.end());
        emit("}");
        emit("}");
    }
    for (const size_t outer : label.crossed_by) {
        emit(fmt::format("if ({}) {{", mark(Mark::local, labels_[outer].flag.value_or(0))));
        emit("break;");
        emit("}");
    }
}

size_t Lowering::jump_target(bool is_break) const {
    size_t target = labels_.size() - 1;
    while ((labels_[target].kind != Label::Kind::turn_end) != is_break) --target;
    return target;
}

void Lowering::jump(size_t target) {
    Label& label = labels_[target];
    if (label.jumps++ == 0) label.first_change = changes_.size();
    const bool is_continue = label.kind == Label::Kind::turn_end;
    if (!label.native && target + 1 < labels_.size()) {
        for (size_t inner = target + 1; inner < labels_.size(); ++inner)
            labels_[inner].crossed_by.insert(target);
        if (!label.flag) label.flag = new_local(is_continue ? "skipped" : "done");
        emit(mark(Mark::local, *label.flag) + " = true;", 0, label.flag);
        lines_.back().folded = true;
    }
    emit(label.native && is_continue ? "continue;" : "break;");
    lines_.back().jumps_to = target;
    lines_.back().folded = true;
    reachable_ = false;
}

// Leaves the innermost loop, from its condition or from the end of its `continuing`.
void Lowering::break_if(const Operand& test) {
    note_test(test);
    const size_t target = labels_.size() - 1;
    if (test.value && test.value[0].bits == 0) return;
    if (labels_[target].in_continuing) {
        if (labels_[target].jumps++ == 0) labels_[target].first_change = changes_.size();
        emit(fmt::format("break if {};", text(test)), test.operations);
    } else if (test.value) {
        jump(target);
    } else {
        emit(fmt::format("if {} {{", text(test, Precedence::primary)), test.operations);
        jump(target);
        emit("}");
        reachable_ = true;
    }
}

// A test that decides whether to jump lets a loop be unrolled further if it depends on what is known.
void Lowering::note_test(const Operand& test) {
    if (!test.partly_known && (!test.value || test.exact)) return;
    const auto innermost = std::find_if(labels_.rbegin(), labels_.rend(), [](const Label& label) {
        return label.kind == Label::Kind::loop_end;
    });
    if (innermost != labels_.rend()) innermost->tested = true;
}

void Lowering::arm(const Block& body, Arms& arms) {
    const size_t first_change = changes_.size();
    ++open_arms_;
    block(body);
    --open_arms_;
    const std::vector<Variable*> changed = undo(first_change);
    arms.changed.insert(arms.changed.end(), changed.begin(), changed.end());
    arms.reach_end = std::exchange(reachable_, true) || arms.reach_end;
}

void Lowering::join(const Arms& arms) {
    for (Variable* variable : arms.changed) remember(*variable, {});
    reachable_ = arms.reach_end;
}

void Lowering::branch(const Stmt& stmt) {
    Arms arms;
    size_t open_blocks = 0;
    bool in_chain = false;  // The innermost open block can still take an `else`.
    bool exhaustive = false;
    for (auto clause = stmt.clauses.begin(); clause != stmt.clauses.end() && !exhaustive; ++clause) {
        begin(stmt, clause->span);
        const size_t first_line = lines_.size();
        const Operand test = clause->otherwise
                                 ? known(scalar_type(Base::boolean), {Number{1}}, true, clause->span)
                                 : condition(clause->tests[0]);
        if (stmt.jumps) note_test(test);
        if (in_chain && lines_.size() > first_line) {
            lines_.insert(lines_.begin() + static_cast<std::ptrdiff_t>(first_line),
                          {"} else {", clause->span});
            in_chain = false;
        }
        if (test.value && test.value[0].bits == 0) continue;
        exhaustive = static_cast<bool>(test.value);
        if (exhaustive && open_blocks == 0) {
            block(clause->body);
            return;
        }
        if (!exhaustive) {
            emit(fmt::format("{}if {} {{", in_chain ? "} else " : "", text(test, Precedence::primary)),
                 test.operations + 1);
            if (!std::exchange(in_chain, true)) ++open_blocks;
        } else if (in_chain) {
            emit("} else {");
        }
        arm(clause->body, arms);
    }
    for (; open_blocks > 0; --open_blocks) emit("}");
    arms.reach_end = arms.reach_end || !exhaustive;
    join(arms);
}

void Lowering::choice(const Stmt& stmt) {
    if (!stmt.value) return;
    Operand selector = value(*stmt.value);
    Base base = selector.type->base;
    if (!selector.type->is(TypeKind::scalar) || !is_integer(base) || is_64_bit(base)) {
        fail(selector.span, fmt::format("a switch takes i32 or u32, not {}", to_string(selector.type)));
    }
    std::vector<Operands> values;
    for (const Clause& clause : stmt.clauses) {
        values.emplace_back();
        for (const Expr& test : clause.tests) {
            values.back().push_back(constant(test, "a case"));
            if (is_abstract(base) && values.back().back().type->base == Base::u32) base = Base::u32;
        }
    }
    const TypeRef common = scalar_type(concrete(base));
    selector = with_base(std::move(selector), common->base);
    std::map<uint64_t, size_t> clause_of;
    for (size_t i = 0; i < values.size(); ++i) {
        for (Operand& one : values[i]) {
            one = expect(std::move(one), common, "this case");
            if (!clause_of.emplace(one.value[0].bits, i).second)
                fail(one.span, "an earlier case has this value");
        }
    }
    if (clause_of.size() > max_switch_values)
        fail(stmt.span, fmt::format("a switch has at most {} values", max_switch_values));
    if (selector.value) {
        if (stmt.jumps) note_test(selector);
        const auto found = clause_of.find(selector.value[0].bits);
        open_label(Label::Kind::switch_end, false);
        block(found != clause_of.end() ? stmt.clauses[found->second].body
                                       : std::ranges::find(stmt.clauses, true, &Clause::otherwise)->body);
        close_label();
        return;
    }
    emit(fmt::format("switch {} {{", text(selector, Precedence::primary)), selector.operations + 1);
    open_label(Label::Kind::switch_end, true);
    Arms arms;
    for (size_t i = 0; i < values.size(); ++i) {
        begin(stmt, stmt.clauses[i].span);
        std::string list;
        for (const Operand& one : values[i]) list += (list.empty() ? "case " : ", ") + text(one);
        emit((stmt.clauses[i].otherwise ? "default" : list) + ": {");
        arm(stmt.clauses[i].body, arms);
        emit("}");
    }
    emit("}");
    join(arms);
    close_label();
}

}  // namespace widegrid::lang
