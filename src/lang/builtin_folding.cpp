#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <unordered_map>

#include "lang/builtins.hpp"
#include "layout/cast.hpp"

namespace widegrid::lang {
namespace {

using Arguments = std::span<const TypedConstant>;
using Reals = std::vector<double>;
using RealFunction = double (*)(double, double, double);

double saturate(double x) {
    return std::fmin(std::fmax(x, 0.0), 1.0);
}

uint16_t to_half(double value) {
    uint16_t half = value < 0 ? 0xFC00 : 0x7C00;  // What does not fit is infinite.
    uint16_t rounded = 0;
    const CastResult cast = cast_scalars({Scalar::f64, reinterpret_cast<const std::byte*>(&value), 0},
                                         {Scalar::f16, reinterpret_cast<std::byte*>(&rounded), 0}, 1);
    if (cast.done == 1) half = rounded;
    return half;
}

double from_half(uint16_t half) {
    return read_as<double>(Scalar::f16, reinterpret_cast<const std::byte*>(&half));
}

RealFunction real_function(std::string_view name) {
    using D = double;
    static const std::unordered_map<std::string_view, RealFunction> table{
        {"saturate", [](D x, D, D) { return saturate(x); }},
        {"ceil", [](D x, D, D) { return std::ceil(x); }},
        {"floor", [](D x, D, D) { return std::floor(x); }},
        {"round", [](D x, D, D) { return std::nearbyint(x); }},
        {"trunc", [](D x, D, D) { return std::trunc(x); }},
        {"fract", [](D x, D, D) { return x - std::floor(x); }},
        {"fma", [](D x, D y, D z) { return std::fma(x, y, z); }},
        {"mix", [](D x, D y, D t) { return (x * (1 - t)) + (y * t); }},
        {"step", [](D edge, D x, D) { return edge <= x ? 1.0 : 0.0; }},
        {"smoothstep",
         [](D low, D high, D x) {
             const D t = saturate((x - low) / (high - low));
             return t * t * (3 - (2 * t));
         }},
        {"sqrt", [](D x, D, D) { return std::sqrt(x); }},
        {"inverseSqrt", [](D x, D, D) { return 1 / std::sqrt(x); }},
        {"exp", [](D x, D, D) { return std::exp(x); }},
        {"exp2", [](D x, D, D) { return std::exp2(x); }},
        {"log", [](D x, D, D) { return std::log(x); }},
        {"log2", [](D x, D, D) { return std::log2(x); }},
        {"pow", [](D x, D y, D) { return std::pow(x, y); }},
        {"quantizeToF16", [](D x, D, D) { return from_half(to_half(x)); }},
        {"sin", [](D x, D, D) { return std::sin(x); }},
        {"cos", [](D x, D, D) { return std::cos(x); }},
        {"tan", [](D x, D, D) { return std::tan(x); }},
        {"asin", [](D x, D, D) { return std::asin(x); }},
        {"acos", [](D x, D, D) { return std::acos(x); }},
        {"atan", [](D x, D, D) { return std::atan(x); }},
        {"atan2", [](D y, D x, D) { return std::atan2(y, x); }},
        {"sinh", [](D x, D, D) { return std::sinh(x); }},
        {"cosh", [](D x, D, D) { return std::cosh(x); }},
        {"tanh", [](D x, D, D) { return std::tanh(x); }},
        {"asinh", [](D x, D, D) { return std::asinh(x); }},
        {"acosh", [](D x, D, D) { return std::acosh(x); }},
        {"atanh", [](D x, D, D) { return std::atanh(x); }},
        {"degrees", [](D x, D, D) { return x * (180 / std::numbers::pi); }},
        {"radians", [](D x, D, D) { return x * (std::numbers::pi / 180); }},
    };
    const auto found = table.find(name);
    return found == table.end() ? nullptr : found->second;
}

// An abstract integer that overflows stays as it was.
Number apply(Op op, Base base, Number left, Number right = {}) {
    return fold(op, base, left, right).value_or(left);
}

bool less(Base base, Number a, Number b) {
    return apply(Op::less, base, a, b).bits != 0;
}

Number extreme(bool greatest, Base base, Number a, Number b) {
    if (is_float(base) && std::isnan(a.real())) return b;
    return (greatest ? less(base, a, b) : less(base, b, a)) ? b : a;
}

uint64_t fold_bit_field(std::string_view name, Arguments a, uint32_t i) {
    const uint64_t offset = std::min<uint64_t>(a[a.size() - 2][0].bits, 32);
    const uint64_t count = std::min(a.back()[0].bits, 32 - offset);
    const uint64_t mask = (uint64_t{1} << count) - 1;
    if (name == "insertBits") return (a[0][i].bits & ~(mask << offset)) | ((a[1][i].bits & mask) << offset);
    const uint64_t field = (a[0][i].bits >> offset) & mask;
    const bool negative = a[0].type->base == Base::i32 && field > mask / 2;
    return negative ? field | ~mask : field;
}

int64_t fold_bits(std::string_view name, Number number) {
    const auto word = static_cast<uint32_t>(number.bits);
    if (name == "countLeadingZeros") return std::countl_zero(word);
    if (name == "countTrailingZeros") return std::countr_zero(word);
    if (name == "countOneBits") return std::popcount(word);
    if (name == "firstTrailingBit") return word == 0 ? -1 : std::countr_zero(word);
    if (name == "firstLeadingBit") return 31 - std::countl_zero(number.integer() < 0 ? ~word : word);
    uint32_t reversed = 0;
    for (uint32_t bit = 0; bit < 32; ++bit) reversed |= ((word >> bit) & 1U) << (31 - bit);
    return reversed;
}

Number fold_component(std::string_view name, Arguments a, uint32_t i) {
    const Base base = a[0].type->base;
    const Number x = a[0][i];
    if (const RealFunction function = real_function(name)) {
        return Number::of_real(
            function(x.real(), a[std::min<size_t>(1, a.size() - 1)][i].real(), a.back()[i].real()));
    }
    if (name == "select") return a[2][i].bits != 0 ? a[1][i] : x;
    if (name == "min" || name == "max") return extreme(name == "max", base, x, a[1][i]);
    if (name == "clamp") return extreme(false, base, extreme(true, base, x, a[1][i]), a[2][i]);
    if (name == "abs" && is_float(base)) return Number::of_real(std::fabs(x.real()));
    if (name == "abs") return less(base, x, {}) ? apply(Op::negate, base, x) : x;
    if (name == "sign") {
        const int sign = static_cast<int>(less(base, {}, x)) - static_cast<int>(less(base, x, {}));
        return is_float(base) ? Number::of_real(sign) : Number::of_integer(sign);
    }
    if (name == "ldexp") return Number::of_real(std::ldexp(x.real(), static_cast<int>(a[1][i].integer())));
    return a.size() > 1 ? Number{fold_bit_field(name, a, i)} : Number::of_integer(fold_bits(name, x));
}

Reals reals(const TypedConstant& constant) {
    Reals values;
    for (const Number number : constant.value.leaves(constant.type->leaves)) values.push_back(number.real());
    return values;
}

double dot(const Reals& a, const Reals& b) {
    double sum = 0;
    for (size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
    return sum;
}

// p * a + q * b
Reals combine(double p, Reals a, double q, const Reals& b) {
    for (size_t i = 0; i < a.size(); ++i) a[i] = (p * a[i]) + (q * b[i]);
    return a;
}

double determinant(const Reals& matrix, size_t size) {
    if (size == 1) return matrix[0];
    double sum = 0;
    for (size_t row = 0; row < size; ++row) {
        Reals minor;
        for (size_t i = size; i < matrix.size(); ++i) {
            if (i % size != row) minor.push_back(matrix[i]);
        }
        sum += (row % 2 == 0 ? 1 : -1) * matrix[row] * determinant(minor, size - 1);
    }
    return sum;
}

// Empty for a function that is not one of these.
Reals fold_geometry(std::string_view name, Arguments arguments) {
    const Reals a = reals(arguments.front());
    const Reals b = reals(arguments[std::min<size_t>(1, arguments.size() - 1)]);
    const uint32_t count = arguments[0].type->count;
    if (name == "length") return {std::sqrt(dot(a, a))};
    if (name == "normalize") return combine(1 / std::sqrt(dot(a, a)), a, 0, a);
    if (name == "reflect") return combine(1, a, -2 * dot(a, b), b);
    if (name == "faceForward") return combine(dot(b, reals(arguments[2])) < 0 ? 1 : -1, a, 0, a);
    if (name == "determinant") return {determinant(a, count)};
    if (name == "cross") {
        return {(a[1] * b[2]) - (a[2] * b[1]), (a[2] * b[0]) - (a[0] * b[2]), (a[0] * b[1]) - (a[1] * b[0])};
    }
    if (name == "distance") {
        const Reals between = combine(1, a, -1, b);
        return {std::sqrt(dot(between, between))};
    }
    if (name == "refract") {
        const double ratio = arguments[2][0].real();
        const double k = 1 - (ratio * ratio * (1 - (dot(a, b) * dot(a, b))));
        return k < 0 ? Reals(count) : combine(ratio, a, -((ratio * dot(a, b)) + std::sqrt(k)), b);
    }
    Reals transposed;
    const size_t rows = a.size() / count;
    for (size_t i = 0; name == "transpose" && i < a.size(); ++i)
        transposed.push_back(a[(i % count * rows) + (i / count)]);
    return transposed;
}

// The lanes of a packed word, as the function's name describes them.
struct Lanes {
    explicit Lanes(std::string_view name)
        : width(name.contains("x16") ? 16 : 8),
          is_signed(name.ends_with("snorm") || name.contains("I8")),
          high((int64_t{1} << (is_signed ? width - 1 : width)) - 1) {}

    [[nodiscard]] int64_t read(Number word, uint32_t lane) const {
        const auto bits = static_cast<int64_t>((word.bits >> (lane * width)) & mask());
        return bits > high ? bits - (int64_t{1} << width) : bits;
    }
    [[nodiscard]] uint64_t mask() const { return (uint64_t{1} << width) - 1; }

    uint32_t width;
    bool is_signed;
    int64_t high;
};

Number pack(std::string_view name, const TypedConstant& vector) {
    const Lanes lanes(name);
    Number word;
    for (uint32_t i = 0; i < vector.type->count; ++i) {
        int64_t lane = vector[i].integer();
        if (name.ends_with("float")) lane = to_half(vector[i].real());
        if (name.ends_with("Clamp"))
            lane = std::clamp(lane, lanes.is_signed ? -lanes.high - 1 : 0, lanes.high);
        if (name.ends_with("norm")) {
            const double unit = std::fmin(1, std::fmax(lanes.is_signed ? -1 : 0, vector[i].real()));
            lane = static_cast<int64_t>(std::floor(0.5 + (static_cast<double>(lanes.high) * unit)));
        }
        word.bits |= (static_cast<uint64_t>(lane) & lanes.mask()) << (i * lanes.width);
    }
    return word;
}

Number unpack(std::string_view name, Number word, uint32_t i) {
    const Lanes lanes(name);
    const int64_t lane = lanes.read(word, i);
    if (name.ends_with("float")) return Number::of_real(from_half(static_cast<uint16_t>(lane)));
    if (!name.ends_with("norm")) return Number::of_integer(lane);
    return Number::of_real(std::fmax(static_cast<double>(lane) / static_cast<double>(lanes.high), -1));
}

Numbers split_float(bool exponent, const TypedConstant& x) {
    const uint32_t count = x.type->count;
    Numbers parts(size_t{2} * count);
    for (uint32_t i = 0; i < count; ++i) {
        int power = 0;
        double whole = 0;
        parts[i] =
            Number::of_real(exponent ? std::frexp(x[i].real(), &power) : std::modf(x[i].real(), &whole));
        parts[count + i] = exponent ? Number::of_integer(power) : Number::of_real(whole);
    }
    return parts;
}

std::optional<Number> fold_reduction(std::string_view name, Arguments a) {
    const Base base = a[0].type->base;
    Number total = Number::of_bool(name == "all");
    if (name.starts_with("dot4")) {
        for (uint32_t i = 0; i < 4; ++i)
            total.bits += unpack(name, a[0][0], i).bits * unpack(name, a[1][0], i).bits;
        return total;
    }
    if (name != "all" && name != "any" && name != "dot") return std::nullopt;
    for (uint32_t i = 0; i < a[0].type->count; ++i) {
        total = name == "dot" ? apply(Op::add, base, total, apply(Op::multiply, base, a[0][i], a[1][i]))
                              : apply(name == "all" ? Op::bit_and : Op::bit_or, base, total, a[0][i]);
    }
    return total;
}

}  // namespace

Numbers fold_builtin(std::string_view name, Arguments arguments, TypeRef result) {
    if (result->is(TypeKind::record)) return split_float(name == "frexp", arguments[0]);
    if (name.starts_with("pack")) return {pack(name, arguments[0])};
    if (const auto total = fold_reduction(name, arguments)) return {narrow(*total, result->base)};
    const Reals whole = fold_geometry(name, arguments);
    Numbers leaves(result->leaves);
    for (uint32_t i = 0; i < result->leaves; ++i) {
        if (!whole.empty()) {
            leaves[i] = Number::of_real(whole[i]);
        } else {
            leaves[i] = name.starts_with("unpack") ? unpack(name, arguments[0][0], i)
                                                   : fold_component(name, arguments, i);
        }
        leaves[i] = narrow(leaves[i], result->base);
    }
    return leaves;
}

bool has_refused_constants(std::string_view name, Arguments a) {
    if (a.size() < 2) return false;
    const Base base = a[0].type->base;
    const TypedConstant& before_last = a[a.size() - 2];
    if (name.ends_with("tBits"))
        return before_last.value && a.back().value && before_last[0].bits + a.back()[0].bits > 32;
    for (uint32_t i = 0; a[1].value && i < a[0].type->count; ++i) {
        if (name == "clamp" && a[2].value && less(base, a[2][i], a[1][i])) return true;
        if (name == "smoothstep" && a[0].value && !less(base, a[0][i], a[1][i])) return true;
        if (name == "ldexp" && a[1][i].integer() > std::numeric_limits<float>::max_exponent) return true;
    }
    return false;
}

}  // namespace widegrid::lang
