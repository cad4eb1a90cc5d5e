// Loops. Each is unrolled turn by turn for as long as known values decide whether it goes on. One that turns
// out to be long or to end at run time starts again as a loop, with whatever it assigns forgotten.
#include <fmt/format.h>

#include <algorithm>

#include "lang/bounds.hpp"
#include "lang/lowering.hpp"
#include "layout/rounding.hpp"

namespace widegrid::lang {
namespace {

bool is_slot(const Expr& expr, uint32_t slot) {
    return expr.kind == Expr::Kind::name && expr.scope == Expr::Scope::local && expr.target == slot;
}

bool changes_in(const Expr& expr, const Stmt& loop) {
    if (expr.scope == Expr::Scope::local && std::ranges::binary_search(loop.assigned, expr.target))
        return true;
    return std::ranges::any_of(expr.operands, [&](const Expr& operand) { return changes_in(operand, loop); });
}

// The turns until `counter op bound` fails, if it does so before the counter wraps.
std::optional<double> turns_until(Op op, Base base, int64_t counter, int64_t bound, int64_t step) {
    const bool upward = step > 0;
    if (step == 0 || op == Op::equal) return std::nullopt;
    if (op != Op::not_equal && upward != (op == Op::less || op == Op::less_equal)) return std::nullopt;
    const int64_t stride = upward ? step : -step;
    const int64_t distance = (upward ? bound - counter : counter - bound) +
                             (op == Op::less_equal || op == Op::greater_equal ? 1 : 0);
    if (op == Op::not_equal && (distance < 0 || distance % stride != 0)) return std::nullopt;
    const int64_t turns = ceil_div(std::max<int64_t>(distance, 0), stride);
    const Number last = Number::of_integer(counter + (turns * step));
    if (narrow(last, base).bits != last.bits) return std::nullopt;
    return static_cast<double>(turns);
}

}  // namespace

void Lowering::turn_body(const Stmt& stmt, bool native) {
    const size_t end = open_label(Label::Kind::turn_end, native);
    for (auto next = stmt.body.begin(); next != stmt.body.end() && reachable_; ++next) {
        // What is declared before the first `continue` must stay in scope for `continuing`.
        if (labels_[end].jumps == 0) labels_[end].first_line = lines_.size();
        statement(*next);
    }
    close_label();
}

// False if nothing known decided whether the loop goes on.
bool Lowering::unroll_turn(const Stmt& stmt) {
    begin(stmt, stmt.span);
    shared_.spend(1);
    labels_.back().tested = false;
    if (stmt.value) {
        const Operand test = condition(*stmt.value);
        if (!test.value && !test.partly_known) return false;
        break_if(unary(Op::logical_not, test, test.span));
    }
    labels_.back().began = true;
    turn_body(stmt, false);
    block(stmt.continuing);
    return !reachable_ || labels_.back().tested;
}

void Lowering::forget_assigned(const Stmt& stmt) {
    shared_.spend(stmt.assigned.size() / 4);
    for (const uint32_t slot : stmt.assigned) {
        if (Variable* variable = slots_[slot].operand.variable) remember(*variable, {});
    }
}

void Lowering::emit_loop(const Stmt& stmt) {
    forget_assigned(stmt);
    begin(stmt, stmt.span);
    const uint32_t returns_before = returns_;
    emit("loop {");
    lines_.back().unbounded = true;
    if (shared_.reads_may_miss) {
        // A break could leave the function without a return, and `continuing` allows no return.
        const bool continuing = std::ranges::any_of(labels_, &Label::in_continuing);
        emit("if (wg_missed) {");
        emit(continuing                ? "break;"
             : result_.type != nullptr ? fmt::format("return {}();", shared_.spell(result_.type))
                                       : "return;");
        emit("}");
    }
    const size_t end = open_label(Label::Kind::loop_end, true);
    if (stmt.value) break_if(unary(Op::logical_not, condition(*stmt.value), stmt.span));
    turn_body(stmt, true);
    if (reachable_ && !stmt.continuing.empty()) {
        emit("continuing {");
        labels_[end].in_continuing = true;
        block(stmt.continuing);
        emit("}");
    }
    emit("}");
    if (labels_[end].jumps == 0 && returns_ == returns_before) fail(stmt.span, "this loop never ends");
    reachable_ = false;
    close_label();
    forget_assigned(stmt);
}

// For `for (...; i < bound; i += step)` and its like, between two turns.
std::optional<Lowering::Countdown> Lowering::countdown(const Stmt& stmt) {
    if (!stmt.is_for || !stmt.value || stmt.has_effects || stmt.continuing.empty()) return std::nullopt;
    const Expr& test = *stmt.value;
    const Stmt& update = stmt.continuing.front();
    if (test.kind != Expr::Kind::chain || !is_comparison(test.ops[0]) || !update.target || !update.value ||
        (update.op != Op::add && update.op != Op::subtract)) {
        return std::nullopt;
    }
    const uint32_t slot = update.target->target;
    if (!is_slot(*update.target, slot) || !is_slot(test.operands[0], slot) ||
        std::ranges::equal_range(stmt.assigned, slot).size() != 1 || changes_in(test.operands[1], stmt) ||
        changes_in(*update.value, stmt)) {
        return std::nullopt;
    }
    const size_t first_line = lines_.size();
    const Operands terms{value(test.operands[0]), value(test.operands[1]), value(*update.value)};
    lines_.resize(first_line);
    const TypeRef counter = terms[0].type;
    if (counter != scalar_type(Base::i32) && counter != scalar_type(Base::u32)) return std::nullopt;
    for (const Operand& term : terms) {
        if (!term.value || !converts(term.type, counter) ||
            !convert(term.value[0], term.type->base, counter->base))
            return std::nullopt;
    }
    const int64_t now = terms[0].value[0].integer();
    const int64_t step = terms[2].value[0].integer() * (update.op == Op::add ? 1 : -1);
    const auto turns = turns_until(test.ops[0], counter->base, now, terms[1].value[0].integer(), step);
    if (!turns) return std::nullopt;
    return Countdown{slots_[slot].operand.variable, now, step, *turns};
}

std::optional<double> Lowering::turns_left(const Stmt& stmt) {
    const std::optional<Countdown> left = countdown(stmt);
    return left ? std::optional(left->turns) : std::nullopt;
}

// Runs the rest of the loop, keeping none of its lines.
std::optional<double> Lowering::count_turns(const Stmt& stmt) {
    const size_t first_line = lines_.size();
    const size_t first_change = changes_.size();
    open_label(Label::Kind::loop_end, false);
    uint64_t turns = 0;
    for (bool constant = true; constant && reachable_ && shared_.counting_work < max_counting_work; ++turns) {
        const uint64_t before = shared_.work;
        constant = unroll_turn(stmt);
        shared_.counting_work += shared_.work - before;
        lines_.resize(first_line);
    }
    labels_.pop_back();
    undo(first_change);
    if (std::exchange(reachable_, true)) return std::nullopt;
    return static_cast<double>(stmt.value ? turns - 1 : turns);
}

// Replaces the turns unrolled so far by a loop, unless something in it needs them.
bool Lowering::keep_loop(const Stmt& stmt, double turns_done) {
    const size_t first_line = lines_.size();
    const size_t first_change = changes_.size();
    const size_t open_labels = labels_.size();
    const uint32_t open_arms = open_arms_;
    const uint32_t widest_before = std::exchange(shared_.widest_indexed_cell, 0);
    std::vector<Line> kept;
    try {
        emit_loop(stmt);
        kept.assign(lines_.begin() + static_cast<std::ptrdiff_t>(first_line), lines_.end());
    } catch (const Mistake& mistake) {
        if (!mistake.needs_constant) throw;
        labels_.resize(open_labels);
        open_arms_ = open_arms;
    }
    const bool reaches_end = std::exchange(reachable_, true);
    const uint32_t widest = shared_.widest_indexed_cell;
    shared_.widest_indexed_cell = std::max(widest, widest_before);
    lines_.resize(first_line);
    undo(first_change);
    if (kept.empty()) return false;

    begin(stmt, stmt.span);
    std::optional<double> left = turns_left(stmt);
    const auto earlier = kept_loops_.find(&stmt);
    if (!left && (earlier == kept_loops_.end() || !earlier->second)) left = count_turns(stmt);
    // A loop over the components of a cell reads only those that it needs once it is unrolled.
    if (left && turns_done + *left <= widest) return false;
    kept.front().unbounded = !left;
    kept.front().turns = left ? turns_done + *left : 1;
    kept_loops_[&stmt] = !left;
    lines_.resize(labels_.back().first_line);
    labels_.pop_back();
    lines_.insert(lines_.end(), kept.begin(), kept.end());
    forget_assigned(stmt);
    reachable_ = reaches_end;
    return true;
}

// The same, where offsets may follow the counter.
bool Lowering::keep_roaming_loop(const Stmt& stmt, uint32_t turns_done) {
    begin(stmt, stmt.span);
    const std::optional<Countdown> left = countdown(stmt);
    if (!left || left->turns == 0) return false;
    const int64_t first = left->now - (turns_done * left->step);
    const int64_t last = left->now + (static_cast<int64_t>(left->turns - 1) * left->step);
    left->counter->range = held_by(left->counter->type, Range{std::min(first, last), std::max(first, last)});
    const bool kept = keep_loop(stmt, turns_done);
    left->counter->range.reset();
    return kept;
}

void Lowering::loop(const Stmt& stmt) {
    // Most loops end before it pays to ask how long they are.
    constexpr uint32_t turns_before_asking = 8;
    block(stmt.start);
    const size_t first_line = lines_.size();
    const uint64_t first_work = shared_.work;
    open_label(Label::Kind::loop_end, false);
    bool is_long = kept_loops_.contains(&stmt);
    bool must_unroll = false;
    bool may_roam = true;
    const uint64_t first_read = reads_;
    uint32_t busy_turns = 0;
    std::ptrdiff_t statements = 0;
    for (uint32_t turns = 0; reachable_; ++turns) {
        if (turns == turns_before_asking) {
            begin(stmt, stmt.span);
            is_long = is_long || turns + turns_left(stmt).value_or(0) >
                                     (busy_turns > 0 ? short_loop_turns : folded_loop_turns);
        }
        if (may_roam && reads_ - first_read > short_loop_reads) {
            if (keep_roaming_loop(stmt, turns)) return;
            may_roam = false;
        }
        if (is_long && !must_unroll) {
            if (keep_loop(stmt, turns)) return;
            must_unroll = true;
            kept_loops_.clear();
        }
        const auto turn_start = static_cast<std::ptrdiff_t>(lines_.size());
        if (!unroll_turn(stmt)) {
            // Trying a body twice at each level of a nest would take exponential time.
            if (labels_.back().began) kept_loops_[&stmt] = true;
            lines_.resize(first_line);
            labels_.pop_back();
            emit_loop(stmt);
            return;
        }
        const auto added = std::count_if(lines_.begin() + turn_start, lines_.end(),
                                         [](const Line& line) { return !line.folded; });
        statements += added;
        busy_turns += added > 0 ? 1 : 0;
        is_long = is_long || busy_turns > short_loop_turns || statements > ptrdiff_t{short_loop_statements} ||
                  turns > folded_loop_turns || shared_.work - first_work > folded_loop_work;
    }
    shared_.statement = stmt.span;
    close_label();
}

}  // namespace widegrid::lang
