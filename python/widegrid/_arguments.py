"""What the functions with NumPy's names share: reading their arguments and handing back their results."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import NDArray

from . import _core
from ._array import Array, shape_of
from ._device import Device, default_device

type Axes = SupportsIndex | Sequence[SupportsIndex]
type Out = Array | NDArray[Any] | None


def integers(given: Axes) -> list[int]:
    """One integer or several, as a list."""
    if isinstance(given, int):
        return [int(given)]
    several = isinstance(given, Iterable) and getattr(given, "ndim", 1) != 0
    items: Any = given if several else [given]
    return [operator.index(item) for item in items]


def axis_of(array: Array, axis: SupportsIndex | None) -> int | None:
    return None if axis is None else normalize_axis_index(operator.index(axis), array.ndim)


def sides(shape: Axes) -> list[int]:
    return list(shape_of(tuple(integers(shape))))


def whole_number(name: str, value: SupportsIndex, bits: int = 64) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not 0 <= number < 2**bits:
        raise _core.InputError(f"{name} must be from 0 to 2**{bits} - 1, not {number}")
    return number


def pair(name: str, value: Sequence[float] | None) -> tuple[float, float] | None:
    if value is None:
        return None
    if len(value) != 2:
        raise _core.InputError(f"{name} must be two numbers, not {len(value)}")
    return float(value[0]), float(value[1])


def require(name: str, value: object, *supported: object) -> None:
    """Refuses an argument of NumPy's unless it has a value that is supported."""
    if not any(type(value) is type(option) and value == option for option in supported):
        raise _core.InputError(f"widegrid supports only {name}={' or '.join(map(repr, supported))}")


def device_of(*given: object) -> Device:
    """The first device among the arguments, or that of the first Array."""
    for item in given:
        if isinstance(item, Device | Array):
            return item if isinstance(item, Device) else item.device
    return default_device()


def flat(array: Array) -> Array:
    return array if array.ndim == 1 else Array(_core.reshape(array.handle, [array.size]))


def deliver(result: Array, out: Out = None) -> Any:
    """`out`, filled, if there is one. Otherwise the result, or a NumPy scalar if that has no axes."""
    if out is None:
        return result if result.ndim else result.numpy()[()]
    if not isinstance(out, Array | np.ndarray):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    if out.shape != result.shape or out.dtype != result.dtype:
        raise _core.InputError(
            f"out must have the result's shape {result.shape} and type {result.dtype}, "
            f"not {out.shape} and {out.dtype}"
        )
    result.store(out)
    return out
