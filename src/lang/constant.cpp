#include "lang/constant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace widegrid::lang {
namespace {

constexpr int64_t least_int64 = std::numeric_limits<int64_t>::min();

int width(Base base) {
    return base == Base::i32 || base == Base::u32 ? 32 : 64;
}

// Truncates, and clamps to the integers that both types can hold.
Number float_to_integer(double value, Base from, Base to) {
    if (std::isnan(value)) return {};
    const double end = std::ldexp(1.0, width(to) - (is_unsigned(to) ? 0 : 1));
    const double most =
        from == Base::f32 ? std::nextafter(static_cast<float>(end), 0.0F) : std::nextafter(end, 0.0);
    const double clamped = std::clamp(value, is_unsigned(to) ? 0.0 : -end, most);
    return is_unsigned(to) ? Number{static_cast<uint64_t>(clamped)}
                           : Number::of_integer(static_cast<int64_t>(clamped));
}

template <class T>
Number integer_to_float(T value, Base to) {
    return Number::of_real(to == Base::f32 ? static_cast<float>(value) : static_cast<double>(value));
}

template <class T>
bool compare(Op op, T left, T right) {
    switch (op) {
        case Op::equal: return left == right;
        case Op::not_equal: return left != right;
        case Op::less: return left < right;
        case Op::less_equal: return left <= right;
        case Op::greater: return left > right;
        default: return left >= right;
    }
}

double fold_real(Op op, double left, double right) {
    switch (op) {
        case Op::add: return left + right;
        case Op::subtract: return left - right;
        case Op::multiply: return left * right;
        case Op::divide: return left / right;
        case Op::remainder: return std::fmod(left, right);
        default: return -left;
    }
}

uint64_t fold_division(Op op, Base base, Number left, Number right) {
    const bool quotient = op == Op::divide;
    if (right.bits == 0) return quotient ? left.bits : 0;
    if (is_unsigned(base)) return quotient ? left.bits / right.bits : left.bits % right.bits;
    if (right.integer() == -1) return quotient ? 0 - left.bits : 0;
    return static_cast<uint64_t>(quotient ? left.integer() / right.integer()
                                          : left.integer() % right.integer());
}

uint64_t fold_integer(Op op, Base base, Number left, Number right) {
    const uint64_t shift = base == Base::abstract_int ? std::min<uint64_t>(right.bits, 63)
                                                      : right.bits % static_cast<uint64_t>(width(base));
    switch (op) {
        case Op::add: return left.bits + right.bits;
        case Op::subtract: return left.bits - right.bits;
        case Op::multiply: return left.bits * right.bits;
        case Op::divide:
        case Op::remainder: return fold_division(op, base, left, right);
        case Op::shift_left: return left.bits << shift;
        case Op::shift_right:
            return is_unsigned(base) ? left.bits >> shift : static_cast<uint64_t>(left.integer() >> shift);
        case Op::bit_and: return left.bits & right.bits;
        case Op::bit_or: return left.bits | right.bits;
        case Op::bit_xor: return left.bits ^ right.bits;
        case Op::logical_not: return left.bits ^ 1U;
        case Op::complement: return ~left.bits;
        default: return 0 - left.bits;
    }
}

bool overflowed(Op op, int64_t left, int64_t right, int64_t wrapped) {
    switch (op) {
        case Op::add: return (left < 0) == (right < 0) && (wrapped < 0) != (left < 0);
        case Op::subtract: return (left < 0) != (right < 0) && (wrapped < 0) != (left < 0);
        case Op::multiply: return left == -1 ? right == least_int64 : left != 0 && wrapped / left != right;
        case Op::divide: return left == least_int64 && right == -1;
        case Op::negate: return left == least_int64;
        case Op::shift_left: return right > 63 ? left != 0 : (wrapped >> right) != left;
        default: return false;
    }
}

}  // namespace

Number narrow(Number number, Base base) {
    switch (base) {
        case Base::f32: return Number::of_real(static_cast<float>(number.real()));
        case Base::i32: return Number::of_integer(static_cast<int32_t>(number.bits));
        case Base::u32: return {static_cast<uint32_t>(number.bits)};
        default: return number;
    }
}

std::optional<Number> convert(Number number, Base from, Base to) {
    if (to == Base::boolean) return Number::of_bool(is_float(from) ? number.real() != 0 : number.bits != 0);
    if (is_float(from) && !is_float(to)) return float_to_integer(number.real(), from, to);
    if (!is_float(from) && is_float(to)) {
        return is_unsigned(from) ? integer_to_float(number.bits, to) : integer_to_float(number.integer(), to);
    }
    const Number result = narrow(number, to);
    if (from == Base::abstract_float && !std::isfinite(result.real())) return std::nullopt;
    if (from == Base::abstract_int &&
        (result.bits != number.bits || (is_unsigned(to) && number.integer() < 0))) {
        return std::nullopt;
    }
    return result;
}

bool is_finite(TypeRef type, const Constant& value) {
    if (type->is(TypeKind::scalar)) return !is_float(type->base) || std::isfinite(value[0].real());
    for (uint32_t i = 0; i < type->count; ++i) {
        if (!is_finite(type->part(i), value.from(type->first_leaf(i)))) return false;
    }
    return true;
}

std::optional<Number> fold(Op op, Base base, Number left, Number right) {
    if (is_comparison(op)) {
        if (is_float(base)) return Number::of_bool(compare(op, left.real(), right.real()));
        if (is_unsigned(base)) return Number::of_bool(compare(op, left.bits, right.bits));
        return Number::of_bool(compare(op, left.integer(), right.integer()));
    }
    if (is_float(base)) return narrow(Number::of_real(fold_real(op, left.real(), right.real())), base);
    const Number result{fold_integer(op, base, left, right)};
    if (base == Base::abstract_int && overflowed(op, left.integer(), right.integer(), result.integer())) {
        return std::nullopt;
    }
    return narrow(result, base);
}

Numbers fold_product(const TypedConstant& left, const TypedConstant& right) {
    const uint32_t inner = left.type->count;
    const uint32_t rows = left.type->leaves / inner;
    Numbers product;
    for (uint32_t column = 0; column < right.type->leaves / inner; ++column) {
        for (uint32_t row = 0; row < rows; ++row) {
            double sum = 0;
            for (uint32_t k = 0; k < inner; ++k)
                sum += left[(k * rows) + row].real() * right[(column * inner) + k].real();
            product.push_back(narrow(Number::of_real(sum), left.type->base));
        }
    }
    return product;
}

std::string to_string(Number number, Base base) {
    if (base == Base::boolean) return number.bits != 0 ? "true" : "false";
    if (base == Base::f32) return fmt::format("{}", static_cast<float>(number.real()));
    if (is_float(base)) return fmt::format("{}", number.real());
    return is_unsigned(base) ? std::to_string(number.bits) : std::to_string(number.integer());
}

}  // namespace widegrid::lang
