#include "lang/range.hpp"

#include <algorithm>
#include <limits>

namespace widegrid::lang {
namespace {

// Products of such numbers fit 64 bits.
bool is_modest(const std::optional<Range>& range) {
    return range && range->low >= std::numeric_limits<int32_t>::min() &&
           range->high <= std::numeric_limits<int32_t>::max();
}

}  // namespace

std::optional<Range> held_by(TypeRef type, const std::optional<Range>& range) {
    if (!range || !is_modest(range)) return std::nullopt;
    const bool holds = type == scalar_type(Base::i32) || (type == scalar_type(Base::u32) && range->low >= 0);
    return holds ? range : std::nullopt;
}

std::optional<Range> combine(Op op, const std::optional<Range>& left, const std::optional<Range>& right) {
    if (!left || !right || !is_modest(left) || !is_modest(right)) return std::nullopt;
    const auto [a, b] = *left;
    const auto [c, d] = *right;
    if (op == Op::add) return Range{a + c, b + d};
    if (op == Op::subtract) return Range{a - d, b - c};
    if (op == Op::multiply)
        return Range{std::min({a * c, a * d, b * c, b * d}), std::max({a * c, a * d, b * c, b * d})};
    if (a < 0 || c <= 0) return std::nullopt;
    if (op == Op::divide) return Range{a / d, b / c};
    if (op == Op::remainder) return Range{0, std::min(b, d - 1)};
    return std::nullopt;
}

}  // namespace widegrid::lang
