"""Arithmetic on arrays."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _apply, _core
from ._types import scalar_of

if TYPE_CHECKING:
    from ._array import Array

type Operand = Array | ArrayLike
type Target = Array | NDArray[Any] | None

_ON_DEVICE = frozenset(_core.elementwise_functions())
_OTHER_NAMES = {"degrees": "rad2deg", "radians": "deg2rad"}


def _is_operand(other: object) -> bool:
    """If it is not, Python asks the other object to do the operation."""
    if isinstance(other, Operators | int | float | complex | list | tuple | range):
        return True
    return hasattr(other, "__array__") and getattr(other, "__array_ufunc__", True) is not None


def _unary(name: str) -> Callable[[Operators], Array]:
    return lambda self: _apply.apply(name, (self,))


def _forward(name: str) -> Callable[[Operators, Any], Array]:
    return lambda self, other: _apply.apply(name, (self, other)) if _is_operand(other) else NotImplemented


def _binary(name: str) -> tuple[Callable[[Operators, Operand], Array], ...]:
    """The plain, reflected and in-place forms. The last takes a slice too, for `a[1:] += 1`."""
    return (
        _forward(name),
        lambda self, other: _apply.apply(name, (other, self)) if _is_operand(other) else NotImplemented,
        lambda self, other: _apply.apply(name, (self, other), self),
    )


class Operators:
    """The operators of Array, with NumPy's types, values and broadcasting."""

    __add__, __radd__, __iadd__ = _binary("add")
    __sub__, __rsub__, __isub__ = _binary("subtract")
    __mul__, __rmul__, __imul__ = _binary("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _binary("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _binary("floor_divide")
    __mod__, __rmod__, __imod__ = _binary("remainder")
    __pow__, __rpow__, __ipow__ = _binary("power")
    __and__, __rand__, __iand__ = _binary("bitwise_and")
    __or__, __ror__, __ior__ = _binary("bitwise_or")
    __xor__, __rxor__, __ixor__ = _binary("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _binary("left_shift")
    __rshift__, __rrshift__, __irshift__ = _binary("right_shift")

    __eq__ = _forward("equal")  # type: ignore[assignment]
    __ne__ = _forward("not_equal")  # type: ignore[assignment]
    __lt__ = _forward("less")
    __le__ = _forward("less_equal")
    __gt__ = _forward("greater")
    __ge__ = _forward("greater_equal")

    __neg__ = _unary("negative")
    __pos__ = _unary("positive")
    __abs__ = _unary("absolute")
    __invert__ = _unary("invert")

    def __divmod__(self, other: Operand) -> tuple[Array, Array]:
        return self // other, self % other

    def __rdivmod__(self, other: Operand) -> tuple[Array, Array]:
        return self.__rfloordiv__(other), self.__rmod__(other)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        """Keeps `np.sqrt(a)` and `ndarray + a` on the device."""
        name = _OTHER_NAMES.get(ufunc.__name__, ufunc.__name__)
        ours = getattr(np, ufunc.__name__, None) is ufunc and (name in _ON_DEVICE or name == "divmod")
        if method != "__call__" or not ours:
            called = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
            raise TypeError(f"widegrid has no {called}; use .numpy() to run it on the host")
        out = options.pop("out", None)
        if options:
            raise TypeError(f"widegrid's {name} does not take {', '.join(options)}")
        if name != "divmod":
            return _apply.apply(name, operands, out)
        results = [_apply.apply(part, operands) for part in ("floor_divide", "remainder")]
        return tuple(map(_apply.cast_into, results, out or (None, None)))

    def astype(
        self,
        dtype: DTypeLike,
        *,
        casting: Literal["no", "equiv", "safe", "same_kind", "unsafe"] = "unsafe",
        copy: bool = True,
    ) -> Array:
        """The cells as another type, on every device. Integers wrap, and floats lose their fractions."""
        array = cast("Array", self)
        if not np.can_cast(array.dtype, dtype, casting):
            raise TypeError(f"{array.dtype} cannot be cast to {np.dtype(dtype)} by the rule '{casting}'")
        if np.dtype(dtype) == array.dtype:
            return array.copy() if copy else array
        return type(array)(_core.cast(array.handle, scalar_of(dtype)))

    def clip(self, min: Operand | None = None, max: Operand | None = None, out: Target = None) -> Array:
        """The cells, brought between two bounds. `None` is no bound."""
        array = cast("Array", self)
        if array.dtype.kind in "iu":
            limits = np.iinfo(array.dtype)
            min = None if type(min) is int and min <= limits.min else min
            max = None if type(max) is int and max >= limits.max else max
        bounds = [bound for bound in (min, max) if bound is not None]
        name = ("positive", "minimum" if min is None else "maximum", "clip")[len(bounds)]
        return cast("Array", _apply.apply(name, (array, *bounds), out))

    def round(self, decimals: SupportsIndex = 0, out: Target = None) -> Array:
        """The cells, rounded to so many decimal places. Halves go to the even side."""
        array, places = cast("Array", self), operator.index(decimals)
        whole = array.dtype.kind in "iu"
        if places == 0 or (whole and places > 0):
            return cast("Array", _apply.apply("positive" if whole else "rint", (array,), out))
        scale = float(f"1e{abs(places)}")
        rounded = (array * scale).round() / scale if places > 0 else (array / scale).round() * scale
        return cast("Array", _apply.cast_into(rounded.astype(array.dtype) if whole else rounded, out))
