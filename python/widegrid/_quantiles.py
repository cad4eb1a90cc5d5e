"""Medians and quantiles. Each sorts a copy of its array."""

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Axes, deliver, integers, require
from ._array import Array, asarray
from ._composed import stack
from ._elementwise import isnan, where
from ._sorting import sort


class _Ranked:
    """The cells behind each result, in order along a last axis."""

    def __init__(self, a: ArrayLike, axis: Axes | None, keepdims: bool) -> None:
        array = asarray(a)
        every = range(array.ndim)
        axes = every if axis is None else normalize_axis_tuple(integers(axis), array.ndim)
        kept = [i for i in every if i not in axes]
        self.count = math.prod(array.shape[i] for i in axes)
        if self.count == 0:
            raise _core.InputError(f"a quantile needs at least one cell, and the array is {array.shape}")
        sides = [array.shape[i] for i in kept]
        self.shape = [array.shape[i] if i in kept else 1 for i in every] if keepdims else sides
        if kept != list(range(len(kept))):
            array = array.transpose([*kept, *axes])
        self._cells = sort(array.reshape([*sides, self.count]))
        # A NaN sorts last.
        self._has_nan = isnan(self._cells[..., -1:]).reshape(sides) if array.dtype.kind == "f" else None

    def at(self, rank: int | slice) -> Any:
        """One line's cells come to the host, where any device's results can be float64."""
        cells = self._cells[..., rank]
        return np.asarray(cells) if self._cells.ndim == 1 else cells

    def result(self, values: Any) -> Array:
        """The values, or NaN for each line that has one."""
        array = asarray(values, device=self._cells.device)
        if self._has_nan is not None:
            array = where(self._has_nan, np.nan, array)
        return array.reshape(self.shape)


def median(a: ArrayLike, axis: Axes | None = None, *, keepdims: bool = False) -> Any:
    """As `numpy.median`."""
    ranked = _Ranked(a, axis, keepdims)
    middle = ranked.at(slice((ranked.count - 1) // 2, ranked.count // 2 + 1))
    return deliver(ranked.result(middle.mean(-1)))


def quantile(
    a: ArrayLike, q: ArrayLike, axis: Axes | None = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    """As `numpy.quantile`."""
    require("method", method, "linear")
    array = asarray(a)
    # NumPy's own checks of `q`, and its type of result.
    dtype = np.asarray(np.quantile(np.zeros(1, array.dtype), q)).dtype  # type: ignore[arg-type]
    ranked = _Ranked(array, axis, keepdims)
    results = []
    for position in np.ravel(q).astype(float) * (ranked.count - 1):
        rank, share = math.floor(position), float(position % 1)
        value = low = ranked.at(rank).astype(dtype)
        if share:
            high = ranked.at(rank + 1).astype(dtype)
            # From the nearer end, so that neither end is rounded.
            near, offset = (low, share) if share < 0.5 else (high, share - 1)
            value = near + (high - low) * offset
        results.append(ranked.result(value))
    return deliver(stack(results).reshape([*np.shape(q), *ranked.shape]))


def percentile(
    a: ArrayLike, q: ArrayLike, axis: Axes | None = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    """As `numpy.percentile`."""
    if not np.all(np.less_equal(q, 100) & np.greater_equal(q, 0)):
        raise _core.InputError(f"percentiles must be from 0 to 100, not {q!r}")
    # A plain number stays one, as it does not widen the result.
    shares = q / 100 if isinstance(q, int | float) else np.true_divide(q, 100)
    return quantile(a, shares, axis, method=method, keepdims=keepdims)
