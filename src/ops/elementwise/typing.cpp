#include "ops/elementwise/typing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "layout/cast.hpp"
#include "ops/elementwise/numbers.hpp"
#include "ops/operation.hpp"
#include "widegrid/error.hpp"

namespace widegrid::ops {
namespace {

template <class Visit>
auto with_number(const Operand& operand, const Visit& visit) {
    const Value::Data& data = std::get<Value>(operand.value).data();
    if (const auto* real = std::get_if<double>(&data)) return visit(*real);
    if (const auto* integer = std::get_if<int64_t>(&data)) return visit(*integer);
    if (const auto* natural = std::get_if<uint64_t>(&data)) return visit(*natural);
    if (const auto* truth = std::get_if<bool>(&data)) return visit(uint64_t{*truth ? 1U : 0U});
    throw InputError("an operand is an array or a single number");
}

template <class T>
bool holds(const Operand& operand) {
    const auto* value = std::get_if<Value>(&operand.value);
    return value != nullptr && std::holds_alternative<T>(value->data());
}

// Unset for a number that has none.
std::optional<Scalar> own_type(const Function& function, const Operand& operand) {
    if (const auto* array = std::get_if<Array>(&operand.value))
        return plain(scalar_of(*array, function.name));
    if (operand.type) return plain(*operand.type);
    return holds<bool>(operand) ? std::optional(Scalar::boolean) : std::nullopt;
}

// -1 for a whole number below an integer type's range, 1 for one above it, and else 0.
int side_of(const Operand& operand, Scalar type) {
    return with_number(operand, [&]<class T>(T number) {
        if constexpr (std::integral<T>) {
            if (std::cmp_less(number, least_of(type))) return -1;
            if (std::cmp_greater(number, greatest_of(type))) return 1;
        }
        return 0;
    });
}

Scalar common_type(const Function& function, std::span<const Operand> operands) {
    const bool real = function.typing == Typing::real;
    std::optional<Scalar> common;
    bool loose_float = false;
    bool loose_integer = false;
    for (const Operand& operand : operands) {
        if (const std::optional<Scalar> own = own_type(function, operand)) {
            const Scalar type = real ? float_for(*own) : *own;
            common = promoted(common.value_or(type), type);
        } else {
            (holds<double>(operand) ? loose_float : loose_integer) = true;
        }
    }
    const auto some = [&](const auto& test) {
        return std::ranges::any_of(operands, [&](const Operand& operand) {
            const std::optional<Scalar> own = own_type(function, operand);
            return own && test(kind_of(*own));
        });
    };
    if (loose_float && !some([](NumberKind kind) { return kind == NumberKind::real; })) return Scalar::f64;
    if (loose_integer && !some([](NumberKind kind) { return kind != NumberKind::boolean; }))
        return real ? Scalar::f64 : Scalar::i64;
    return common.value_or(Scalar::boolean);
}

// Integers that no one type holds are compared as an i64 and a u64, or as two of either.
std::vector<Scalar> compared_types(const Function& function, const std::vector<Operand>& operands,
                                   Scalar common) {
    std::vector<Scalar> wide;
    bool exact = is_integer(common);
    for (const Operand& operand : operands) {
        const std::optional<Scalar> own = own_type(function, operand);
        if (own ? !is_integer(*own) : holds<double>(operand)) return {common, common};
        exact = exact && (own || side_of(operand, common) == 0);
        const bool natural = own ? *own == Scalar::u64 : side_of(operand, Scalar::i64) > 0;
        wide.push_back(natural ? Scalar::u64 : Scalar::i64);
    }
    return exact ? std::vector{common, common} : wide;
}

std::vector<Scalar> operand_types(const Function& function, const std::vector<Operand>& operands) {
    if (function.typing == Typing::choice) {
        const Scalar common = common_type(function, std::span(operands).subspan(1));
        return {Scalar::boolean, common, common};
    }
    Scalar common = common_type(function, operands);
    if (function.typing == Typing::compare) return compared_types(function, operands, common);
    if (function.typing == Typing::logic) common = Scalar::boolean;
    if (function.typing == Typing::counting && common == Scalar::boolean) common = Scalar::i8;
    if (function.typing == Typing::ratio && kind_of(common) != NumberKind::real) common = Scalar::f64;
    std::vector<Scalar> types(operands.size(), common);
    return types;
}

}  // namespace

CallTypes types_of(const Function& function, const std::vector<Operand>& operands, const Features& features) {
    CallTypes types{.operands = operand_types(function, operands)};
    const Scalar type = types.operands.back();
    const bool real = kind_of(type) == NumberKind::real;
    types.result =
        function.typing == Typing::compare || function.typing == Typing::test ? Scalar::boolean : type;
    types.expression = real               ? function.of_floats
                       : is_integer(type) ? function.of_integers
                                          : function.of_bools;
    if (types.expression.empty())
        throw InputError(fmt::format("{} does not take {}", function.name, to_string(type)));
    if (size_of(type) == 8 && function.needs == Needs::arithmetic &&
        !(real ? features.float64 : features.int64)) {
        throw InputError(
            fmt::format("{} of these operands computes in {}, for which this device has no arithmetic; "
                        "convert them first, "
                        "with astype(np.{}) in Python or cast() in C++ and JavaScript",
                        function.name, to_string(type), real ? "float32" : "int32"));
    }
    return types;
}

Value number_of(const Function& function, const std::vector<Operand>& operands, size_t index, Scalar type) {
    const Operand& operand = operands[index];
    if (is_integer(type)) {
        const int side = function.typing == Typing::bounds ? side_of(operand, type) : 0;
        if (index == 1 && side < 0) return least_of(type);
        if (index == 2 && side > 0) return greatest_of(type);
        if (side_of(operand, type) == 0)
            return with_number(operand, [](auto number) { return Value(number); });
        throw InputError(fmt::format("{}: {} does not fit {}", function.name,
                                     to_string(std::get<Value>(operand.value)), to_string(type)));
    }
    const double number = with_number(operand, [](auto given) { return static_cast<double>(given); });
    if (type == Scalar::boolean) return number != 0;
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const double overflow = type == Scalar::f16 ? 65520 : type == Scalar::f32 ? 0x1.ffffffp127 : infinity;
    return std::abs(number) >= overflow ? std::copysign(infinity, number) : number;
}

}  // namespace widegrid::ops
