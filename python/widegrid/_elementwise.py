"""NumPy's elementwise functions, on the device.

Each takes Arrays, numbers and whatever `asarray` does, and broadcasts them. `out` may be a NumPy array.
"""

from typing import Any, Protocol, SupportsIndex, cast

from ._apply import apply
from ._array import Array, asarray
from ._operators import Operand, Target


class _Unary(Protocol):
    def __call__(self, x: Operand, /, out: Target = None) -> Array: ...


class _Binary(Protocol):
    def __call__(self, x1: Operand, x2: Operand, /, out: Target = None) -> Array: ...


def _named[F](function: F, name: str, doc: str) -> F:
    for attribute, text in (("__name__", name), ("__qualname__", name), ("__doc__", doc)):
        setattr(function, attribute, text)
    return function


def _unary(name: str, doc: str) -> _Unary:
    def function(x: Operand, /, out: Target = None) -> Any:
        return apply(name, (x,), out)

    return _named(function, name, doc)


def _binary(name: str, doc: str) -> _Binary:
    def function(x1: Operand, x2: Operand, /, out: Target = None) -> Any:
        return apply(name, (x1, x2), out)

    return _named(function, name, doc)


def where(condition: Operand, x: Operand, y: Operand, /) -> Array:
    """`x` where the condition is other than zero, and else `y`."""
    return cast(Array, apply("where", (condition, x, y)))


def clip(
    a: Operand,
    a_min: Operand | None = None,
    a_max: Operand | None = None,
    out: Target = None,
    *,
    min: Operand | None = None,
    max: Operand | None = None,
) -> Array:
    """`a`, brought between two bounds. `None` is no bound, and `min` and `max` are other names for them."""
    if (a_min is not None and min is not None) or (a_max is not None and max is not None):
        raise TypeError("clip was given a bound under both of its names")
    return asarray(a).clip(min if a_min is None else a_min, max if a_max is None else a_max, out)


def round(a: Operand, decimals: SupportsIndex = 0, out: Target = None) -> Array:
    """`a`, rounded to so many decimal places. Halves go to the even side."""
    return asarray(a).round(decimals, out)


add = _binary("add", "The sum.")
subtract = _binary("subtract", "The difference.")
multiply = _binary("multiply", "The product.")
divide = _binary("divide", "The quotient. Integers give float64.")
floor_divide = _binary("floor_divide", "The quotient, rounded down. An integer over zero gives zero.")
remainder = _binary("remainder", "The remainder, with the sign of `x2`.")
fmod = _binary("fmod", "The remainder, with the sign of `x1`.")
power = _binary("power", "`x1` to the power of `x2`.")
reciprocal = _unary("reciprocal", "One over `x`.")
square = _unary("square", "`x` times itself.")
negative = _unary("negative", "`-x`.")
positive = _unary("positive", "A copy of `x`.")
absolute = _unary("absolute", "The magnitude.")
fabs = _unary("fabs", "The magnitude, as a float.")
sign = _unary("sign", "-1, 0 or 1, or NaN for a NaN.")
copysign = _binary("copysign", "`x1` with the sign of `x2`.")
floor = _unary("floor", "The whole number at or below.")
ceil = _unary("ceil", "The whole number at or above.")
trunc = _unary("trunc", "The whole part.")
rint = _unary("rint", "The nearest whole number, as a float. Halves go to the even side.")
minimum = _binary("minimum", "The smaller, or NaN if either is.")
maximum = _binary("maximum", "The larger, or NaN if either is.")
fmin = _binary("fmin", "The smaller, passing over a NaN.")
fmax = _binary("fmax", "The larger, passing over a NaN.")
bitwise_and = _binary("bitwise_and", "`x1 & x2`.")
bitwise_or = _binary("bitwise_or", "`x1 | x2`.")
bitwise_xor = _binary("bitwise_xor", "`x1 ^ x2`.")
invert = _unary("invert", "`~x`.")
left_shift = _binary("left_shift", "`x1 << x2`.")
right_shift = _binary("right_shift", "`x1 >> x2`.")
logical_and = _binary("logical_and", "Whether both are other than zero.")
logical_or = _binary("logical_or", "Whether either is other than zero.")
logical_xor = _binary("logical_xor", "Whether just one is other than zero.")
logical_not = _unary("logical_not", "Whether `x` is zero.")
equal = _binary("equal", "`x1 == x2`.")
not_equal = _binary("not_equal", "`x1 != x2`.")
less = _binary("less", "`x1 < x2`.")
less_equal = _binary("less_equal", "`x1 <= x2`.")
greater = _binary("greater", "`x1 > x2`.")
greater_equal = _binary("greater_equal", "`x1 >= x2`.")
isnan = _unary("isnan", "Whether `x` is a NaN.")
isinf = _unary("isinf", "Whether `x` is infinite.")
isfinite = _unary("isfinite", "Whether `x` is neither infinite nor a NaN.")
signbit = _unary("signbit", "Whether `x` has a minus sign, as -0.0 does.")
sqrt = _unary("sqrt", "The square root.")
cbrt = _unary("cbrt", "The cube root.")
hypot = _binary("hypot", "The hypotenuse, with no needless overflow.")
exp = _unary("exp", "e to the power of `x`.")
exp2 = _unary("exp2", "2 to the power of `x`.")
expm1 = _unary("expm1", "`exp(x) - 1`, precise near zero.")
log = _unary("log", "The natural logarithm.")
log2 = _unary("log2", "The logarithm to base 2.")
log10 = _unary("log10", "The logarithm to base 10.")
log1p = _unary("log1p", "`log(1 + x)`, precise near zero.")
logaddexp = _binary("logaddexp", "`log(exp(x1) + exp(x2))`, with no needless overflow.")
sinh = _unary("sinh", "The hyperbolic sine.")
cosh = _unary("cosh", "The hyperbolic cosine.")
tanh = _unary("tanh", "The hyperbolic tangent.")
arcsinh = _unary("arcsinh", "The inverse of `sinh`.")
arccosh = _unary("arccosh", "The inverse of `cosh`.")
arctanh = _unary("arctanh", "The inverse of `tanh`.")
sin = _unary("sin", "The sine of radians.")
cos = _unary("cos", "The cosine of radians.")
tan = _unary("tan", "The tangent of radians.")
arcsin = _unary("arcsin", "The inverse of `sin`.")
arccos = _unary("arccos", "The inverse of `cos`.")
arctan = _unary("arctan", "The inverse of `tan`.")
arctan2 = _binary("arctan2", "The angle of the point with the ordinate `x1` and the abscissa `x2`.")
deg2rad = _unary("deg2rad", "Degrees as radians.")
rad2deg = _unary("rad2deg", "Radians as degrees.")

abs = absolute
true_divide = divide
mod = remainder
pow = power
bitwise_not = invert
radians = deg2rad
degrees = rad2deg
around = round
