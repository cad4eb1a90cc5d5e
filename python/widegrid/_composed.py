"""Functions of NumPy that are a few calls of the others."""

import math
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Axes, device_of, integers, require, whole_number
from ._array import Array, asarray, zeros
from ._elementwise import isfinite, isnan, sqrt


def _together(*given: ArrayLike) -> list[Array]:
    device = device_of(*given)
    return [asarray(each, device=device) for each in given]


def _along(axis: int, part: slice | None) -> tuple[slice | None, ...]:
    return (*[slice(None)] * axis, part)


def concatenate(arrays: Sequence[ArrayLike], /, axis: SupportsIndex | None = 0) -> Array:
    """As `numpy.concatenate`."""
    parts = [each.ravel() if axis is None else each for each in _together(*arrays)]
    if not parts:
        raise _core.InputError("there are no arrays to join")
    along = normalize_axis_index(operator.index(axis or 0), parts[0].ndim)
    before, after = parts[0].shape[:along], parts[0].shape[along + 1 :]
    for part in parts:
        if (part.ndim, part.shape[:along], part.shape[along + 1 :]) != (parts[0].ndim, before, after):
            raise _core.InputError(f"{parts[0].shape} and {part.shape} cannot be joined along axis {along}")
    shape = (*before, sum(part.shape[along] for part in parts), *after)
    result, start = zeros(shape, np.result_type(*(part.dtype for part in parts)), device=parts[0].device), 0
    for part in parts:
        result[_along(along, slice(start, start + part.shape[along]))] = part
        start += part.shape[along]
    return result


def stack(arrays: Sequence[ArrayLike], axis: SupportsIndex = 0) -> Array:
    """As `numpy.stack`."""
    parts = _together(*arrays)
    along = normalize_axis_index(operator.index(axis), parts[0].ndim + 1) if parts else 0
    return concatenate([part[_along(along, None)] for part in parts], along)


def roll(a: ArrayLike, shift: Axes, axis: Axes | None = None) -> Array:
    """As `numpy.roll`."""
    array = asarray(a)
    if axis is None:
        return roll(array.ravel(), shift, 0).reshape(array.shape)
    result = array
    for by, each in zip(*np.broadcast_arrays(integers(shift), integers(axis)), strict=True):
        along = normalize_axis_index(each, array.ndim)
        cut = -int(by) % max(array.shape[along], 1)
        result = concatenate([result[_along(along, part)] for part in (slice(cut, None), slice(cut))], along)
    return array.copy() if result is array else result


def _inside(places: NDArray[np.int64], side: int, mode: str) -> NDArray[np.int64]:
    """The cells that `numpy.pad` repeats at these places past the ends of an axis."""
    if mode == "edge":
        return places.clip(0, side - 1)
    if mode == "wrap":
        return places % side
    period = 2 * side if mode == "symmetric" else max(2 * side - 2, 1)
    turn = places % period
    return np.where(turn < side, turn, period - turn - (mode == "symmetric"))


def pad(array: ArrayLike, pad_width: ArrayLike, mode: str = "constant", *, constant_values: Any = 0) -> Array:
    """As `numpy.pad`, in the modes "constant", "edge", "reflect", "symmetric" and "wrap"."""
    require("mode", mode, "constant", "edge", "reflect", "symmetric", "wrap")
    source = asarray(array)
    widths = np.broadcast_to(pad_width, (source.ndim, 2))
    if widths.dtype.kind not in "iu" or (widths < 0).any():
        raise _core.InputError(f"pad_width must be integers from 0 up, not {pad_width!r}")
    fills = np.broadcast_to(constant_values, widths.shape).astype(source.dtype)
    spans = [(int(low), side, int(high)) for side, (low, high) in zip(source.shape, widths, strict=True)]
    result = zeros(tuple(map(sum, spans)), source.dtype, device=source.device)
    result[tuple(slice(low, low + side) for low, side, _ in spans)] = source
    for axis, (low, side, high) in enumerate(spans):
        for places, fill in zip((range(-low, 0), range(side, side + high)), fills[axis], strict=True):
            if not places:
                continue
            if mode != "constant":
                if side == 0:
                    raise _core.InputError(f"axis {axis} has no cells to pad with in the mode {mode!r}")
                fill = result.take(low + _inside(np.arange(places.start, places.stop), side, mode), axis)
            result[_along(axis, slice(low + places.start, low + places.stop))] = fill
    return result


def diff(a: ArrayLike, n: SupportsIndex = 1, axis: SupportsIndex = -1) -> Array:
    """As `numpy.diff`."""
    array = asarray(a)
    along = normalize_axis_index(operator.index(axis), array.ndim)
    for _ in range(min(whole_number("n", n), array.shape[along])):
        after, before = array[_along(along, slice(1, None))], array[_along(along, slice(-1))]
        array = after != before if array.dtype == bool else after - before
    return array


def isclose(
    a: ArrayLike, b: ArrayLike, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Array:
    """As `numpy.isclose`."""
    x, y = _together(a, b)
    y = asarray(y, np.result_type(y.dtype, 1.0))
    close = ((abs(x - y) <= atol + rtol * abs(y)) & isfinite(y)) | (x == y)
    return close | (isnan(x) & isnan(y)) if equal_nan else close


def allclose(
    a: ArrayLike, b: ArrayLike, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    """As `numpy.allclose`."""
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


def array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: bool = False) -> bool:
    """As `numpy.array_equal`."""
    x, y = _together(a1, a2)
    return x.shape == y.shape and bool(((x == y) | (isnan(x) & isnan(y)) if equal_nan else x == y).all())


def var(a: ArrayLike, axis: Axes | None = None, *, ddof: float = 0, keepdims: bool = False) -> Any:
    """As `numpy.var`. It makes a temporary array of the deviations."""
    array = asarray(a)
    deviations = asarray(array - array.mean(axis, keepdims=True))
    deviations *= deviations
    mean = deviations.mean(axis, keepdims=keepdims)
    count = array.size // max(mean.size, 1)
    return mean * (count / (count - ddof) if count > ddof else math.inf) if ddof else mean


def std(a: ArrayLike, axis: Axes | None = None, *, ddof: float = 0, keepdims: bool = False) -> Any:
    """As `numpy.std`."""
    variance = var(a, axis, ddof=ddof, keepdims=keepdims)
    return sqrt(variance) if isinstance(variance, Array) else np.sqrt(variance)
