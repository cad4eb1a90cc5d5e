"""Reductions, running sums and histograms.

A result with no axes is a NumPy scalar. Any other is a new Array, unless `out` is given.
"""

from __future__ import annotations

import math
import operator
from typing import Any, SupportsIndex

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arguments import Axes, Out, axis_of, deliver, flat, integers, pair, require, whole_number
from ._array import Array, asarray
from ._core import Reduction


def _axes(a: Array, axis: Axes | None) -> tuple[int, ...]:
    if axis is None or (a.ndim == 0 and isinstance(axis, int) and axis in (0, -1)):
        return tuple(range(a.ndim))
    return normalize_axis_tuple(integers(axis), a.ndim)


def _reduced(a: Array, how: Reduction | str, axis: Axes | None, keepdims: bool) -> Array:
    axes = _axes(a, axis)
    result = _core.reduce(a.handle, how, axes)
    if keepdims:
        result = _core.reshape(result, [1 if i in axes else side for i, side in enumerate(a.shape)])
    return Array(result)


def _addends(a: Array, dtype: DTypeLike | None) -> Array:
    # Integer sums are exact modulo 2**64, so converting their result is the same, and spares a copy.
    if dtype is not None and a.dtype.kind in "biu" and np.dtype(dtype).kind in "iu":
        return a
    return asarray(a, dtype)


def sum(
    a: ArrayLike,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    keepdims: bool = False,
) -> Any:
    """As `numpy.sum`. The same call gives the same bits every time."""
    return deliver(asarray(_reduced(_addends(asarray(a), dtype), Reduction.sum, axis, keepdims), dtype), out)


def mean(
    a: ArrayLike,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    keepdims: bool = False,
) -> Any:
    """As `numpy.mean`. `dtype` is a float type. The mean of integers is exact until it is rounded."""
    if dtype is not None and np.dtype(dtype).kind != "f":
        raise TypeError(f"the dtype of a mean must be a float type, not {np.dtype(dtype)}")
    array = asarray(a)
    if array.dtype.kind == "f":
        array = asarray(array, dtype)
    return deliver(asarray(_reduced(array, Reduction.mean, axis, keepdims), dtype), out)


def min(a: ArrayLike, axis: Axes | None = None, out: Out = None, keepdims: bool = False) -> Any:
    """As `numpy.min`: NaN if any cell is."""
    return deliver(_reduced(asarray(a), Reduction.min, axis, keepdims), out)


def max(a: ArrayLike, axis: Axes | None = None, out: Out = None, keepdims: bool = False) -> Any:
    """As `numpy.max`: NaN if any cell is."""
    return deliver(_reduced(asarray(a), Reduction.max, axis, keepdims), out)


def argmin(
    a: ArrayLike, axis: SupportsIndex | None = None, out: Out = None, *, keepdims: bool = False
) -> Any:
    """As `numpy.argmin`: the position of the first of the least cells, or of the first NaN."""
    along = None if axis is None else operator.index(axis)
    return deliver(_reduced(asarray(a), Reduction.argmin, along, keepdims), out)


def argmax(
    a: ArrayLike, axis: SupportsIndex | None = None, out: Out = None, *, keepdims: bool = False
) -> Any:
    """As `numpy.argmax`: the position of the first of the greatest cells, or of the first NaN."""
    along = None if axis is None else operator.index(axis)
    return deliver(_reduced(asarray(a), Reduction.argmax, along, keepdims), out)


def count_nonzero(a: ArrayLike, axis: Axes | None = None, *, keepdims: bool = False) -> Any:
    """As `numpy.count_nonzero`."""
    return deliver(_reduced(asarray(a), Reduction.count, axis, keepdims))


def any(a: ArrayLike, axis: Axes | None = None, out: Out = None, keepdims: bool = False) -> Any:
    """As `numpy.any`."""
    return deliver(asarray(_reduced(asarray(a), Reduction.count, axis, keepdims), bool), out)


def all(a: ArrayLike, axis: Axes | None = None, out: Out = None, keepdims: bool = False) -> Any:
    """As `numpy.all`."""
    array = asarray(a)
    cells = math.prod(array.shape[i] for i in _axes(array, axis))
    return deliver(_reduced(array, Reduction.count, axis, keepdims) == cells, out)


def reduce(a: ArrayLike, combine: str, axis: Axes | None = None, *, keepdims: bool = False) -> Any:
    """Reduces by an associative and commutative operation in the kernel language.

    `combine` is an expression in `a` and `b`, such as "a ^ b", or declarations that include
    `fn combine(a: T, b: T) -> T`. T is the type that kernels see the cells as, and that of the result.
    """
    if not isinstance(combine, str):
        raise TypeError(f'combine is text such as "a ^ b", not a {type(combine).__name__}')
    return deliver(_reduced(asarray(a), combine, axis, keepdims))


def cumsum(
    a: ArrayLike,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    *,
    exclusive: bool = False,
) -> Any:
    """As `numpy.cumsum`. With `exclusive`, each sum leaves out its own cell, so that the first is zero."""
    array = asarray(a)
    if array.ndim == 0:
        array = flat(array)
    along = axis_of(array, axis)
    sums = _core.scan(_addends(array, dtype).handle, along, bool(exclusive))
    return deliver(asarray(Array(sums), dtype), out)


def histogram(
    a: ArrayLike,
    bins: ArrayLike = 10,
    range: tuple[float, float] | None = None,
    density: bool | None = None,
    weights: None = None,
) -> tuple[NDArray[Any], NDArray[Any]]:
    """As `numpy.histogram`, with a number of bins or their edges. Both results are NumPy arrays."""
    require("weights", weights, None)
    if isinstance(bins, str):
        raise _core.InputError(
            f"bins must be a number or the edges; widegrid has no estimator such as {bins!r}"
        )
    edges = np.array(bins)
    if edges.ndim == 0:
        count = whole_number("bins", edges[()])
        handle, found, size = _core.histogram(asarray(a).handle, count, pair("range", range))
        edges = np.array(found, f"f{size}")
    elif edges.ndim > 1 or edges.dtype.kind not in "biuf":
        raise _core.InputError("the edges of the bins must be real numbers along one axis")
    elif range is not None:
        raise _core.InputError("range cannot be given with the edges of the bins")
    else:
        handle = _core.histogram_between(asarray(a).handle, edges.astype(np.float64).tolist())
    counts = Array(handle).numpy()
    return (counts / np.diff(edges).astype(np.float64) / counts.sum() if density else counts), edges
