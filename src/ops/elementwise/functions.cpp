#include "ops/elementwise/functions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "layout/suggest.hpp"
#include "widegrid/elementwise.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace ops {
namespace {

using enum Typing;
constexpr Needs anywhere = Needs::nothing;

// clang-format off
constexpr auto table = std::to_array<Function>({
    {"add",           2, common,   "a | b",  "a + b", "a + b"},
    {"subtract",      2, common,   "",       "a - b", "difference(a, b)"},
    {"multiply",      2, common,   "a & b",  "a * b", "a * b"},
    {"divide",        2, ratio,    "",       "",      "quotient(a, b)"},
    {"floor_divide",  2, counting, "",       "floored_quotient(a, b)",    "floored_quotient(a, b)"},
    {"remainder",     2, counting, "",       "floored_remainder(a, b)",   "floored_remainder(a, b)"},
    {"fmod",          2, counting, "",       "truncated_remainder(a, b)", "truncated_remainder(a, b)"},
    {"power",         2, counting, "",       "power_of(a, b)",            "power_of(a, b)"},
    {"reciprocal",    1, counting, "",       "truncated_quotient(ONE, a)", "quotient(ONE, a)"},
    {"square",        1, counting, "",       "a * a",    "a * a"},
    {"negative",      1, common,   "",       "ZERO - a", "negated_if(a, true)"},
    {"positive",      1, common,   "",       "a",        "a", anywhere},
    {"absolute",      1, common,   "a",      "select(a, ZERO - a, a < ZERO)", "magnitude(a)"},
    {"sign",          1, common,   "",       "select(min(a, ONE), ~ZERO, a < ZERO)", "sign_of(a)"},
    {"floor",         1, common,   "a",      "a", "floor(a)"},
    {"ceil",          1, common,   "a",      "a", "ceil(a)"},
    {"trunc",         1, common,   "a",      "a", "whole_part(a)"},

    {"minimum",       2, common,   "a & b",  "min(a, b)", "smaller(a, b)", anywhere},
    {"maximum",       2, common,   "a | b",  "max(a, b)", "larger(a, b)", anywhere},
    {"fmin",          2, common,   "a & b",  "min(a, b)", "select(b, a, is_less(a, b) | is_nan(b))", anywhere},
    {"fmax",          2, common,   "a | b",  "max(a, b)", "select(b, a, is_less(b, a) | is_nan(b))", anywhere},
    {"clip",          3, bounds,   "(a | b) & c", "min(max(a, b), c)", "smaller(larger(a, b), c)", anywhere},
    {"where",         3, choice,   "select(c, b, a)", "select(c, b, a)", "select(c, b, a)", anywhere},

    {"bitwise_and",   2, common,   "a & b",  "a & b", ""},
    {"bitwise_or",    2, common,   "a | b",  "a | b", ""},
    {"bitwise_xor",   2, common,   "a != b", "a ^ b", ""},
    {"invert",        1, common,   "!a",     "~a",    ""},
    {"left_shift",    2, counting, "",       "shifted_left(a, b)",  ""},
    {"right_shift",   2, counting, "",       "shifted_right(a, b)", ""},
    {"logical_and",   2, logic,    "a & b",  "", ""},
    {"logical_or",    2, logic,    "a | b",  "", ""},
    {"logical_xor",   2, logic,    "a != b", "", ""},
    {"logical_not",   1, logic,    "!a",     "", ""},

    {"equal",         2, compare,  "a == b", "a == b", "is_equal(a, b)", anywhere},
    {"not_equal",     2, compare,  "a != b", "a != b", "!is_equal(a, b)", anywhere},
    {"less",          2, compare,  "!a & b", "a < b",  "is_less(a, b)", anywhere},
    {"less_equal",    2, compare,  "!a | b", "a <= b", "is_less(a, b) | is_equal(a, b)", anywhere},
    {"greater",       2, compare,  "a & !b", "a > b",  "is_less(b, a)", anywhere},
    {"greater_equal", 2, compare,  "a | !b", "a >= b", "is_less(b, a) | is_equal(a, b)", anywhere},
    {"isnan",         1, test,     "false",  "false",    "is_nan(a)", anywhere},
    {"isinf",         1, test,     "false",  "false",    "is_infinite(a)", anywhere},
    {"isfinite",      1, test,     "true",   "true",     "is_finite(a)", anywhere},
    {"signbit",       1, test,     "false",  "a < ZERO", "has_minus(a)", anywhere},

    {"fabs",          1, real, "", "", "magnitude(a)", anywhere},
    {"copysign",      2, real, "", "", "with_sign(a, b)", anywhere},
    {"rint",          1, real, "", "", "nearest_whole(a)"},
    {"sqrt",          1, real, "", "", "root(a)"},
    {"cbrt",          1, real, "", "", "cbrt_of(a)"},
    {"hypot",         2, real, "", "", "hypotenuse(a, b)"},
    {"exp",           1, real, "", "", "exp_of(a)"},
    {"exp2",          1, real, "", "", "exp2_of(a)"},
    {"expm1",         1, real, "", "", "expm1_of(a)"},
    {"log",           1, real, "", "", "ln_of(a)"},
    {"log2",          1, real, "", "", "log_of(a, LOG2_E)"},
    {"log10",         1, real, "", "", "log_of(a, LOG10_E)"},
    {"log1p",         1, real, "", "", "log1p_of(a)"},
    {"logaddexp",     2, real, "", "", "logaddexp_of(a, b)"},
    {"sinh",          1, real, "", "", "sinh_of(a)"},
    {"cosh",          1, real, "", "", "cosh_of(a)"},
    {"tanh",          1, real, "", "", "tanh_of(a)"},
    {"arcsinh",       1, real, "", "", "asinh_of(a)"},
    {"arccosh",       1, real, "", "", "acosh_of(a)"},
    {"arctanh",       1, real, "", "", "atanh_of(a)"},
    {"sin",           1, real, "", "", "sin_of(a)"},
    {"cos",           1, real, "", "", "cos_of(a)"},
    {"tan",           1, real, "", "", "tan_of(a)"},
    {"arcsin",        1, real, "", "", "atan2_of(a, other_leg(a))"},
    {"arccos",        1, real, "", "", "atan2_of(other_leg(a), a)"},
    {"arctan",        1, real, "", "", "atan2_of(a, ONE)"},
    {"arctan2",       2, real, "", "", "atan2_of(a, b)"},
    {"deg2rad",       1, real, "", "", "a * (PI / 180.0)"},
    {"rad2deg",       1, real, "", "", "a * (180.0 / PI)"},
});
// clang-format on

}  // namespace

const Function& find_function(std::string_view name) {
    const auto found = std::ranges::find(table, name, &Function::name);
    if (found != table.end()) return *found;
    const std::vector<std::string_view> names = elementwise_functions();
    throw InputError(fmt::format("there is no elementwise function '{}'{}", name,
                                 did_you_mean(name, std::vector<std::string>(names.begin(), names.end()))));
}

}  // namespace ops

std::vector<std::string_view> elementwise_functions() {
    std::vector<std::string_view> names;
    names.reserve(ops::table.size());
    for (const ops::Function& function : ops::table) names.push_back(function.name);
    return names;
}

}  // namespace widegrid
