"""Sorting. Every sort is stable, which satisfies each of NumPy's kinds, and puts NaN last."""

from __future__ import annotations

from typing import SupportsIndex

from numpy.typing import ArrayLike

from . import _core
from ._arguments import axis_of, device_of, flat, require
from ._array import Array, asarray


def _check(kind: str | None, order: None, stable: bool | None) -> None:
    require("kind", kind, None, "stable", "quicksort", "mergesort", "heapsort")
    require("order", order, None)
    if kind is not None and stable is not None:
        raise _core.InputError("kind and stable cannot both be given")


def sort(
    a: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
) -> Array:
    """As `numpy.sort`."""
    _check(kind, order, stable)
    keys = asarray(a)
    return Array(_core.sort(keys.handle, axis_of(keys, axis)))


def argsort(
    a: ArrayLike,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
) -> Array:
    """As `numpy.argsort`. Equal keys keep their order."""
    _check(kind, order, stable)
    keys = asarray(a)
    if keys.ndim == 0:
        keys = flat(keys)
    return Array(_core.argsort(keys.handle, axis_of(keys, axis)))


def sort_pairs(keys: ArrayLike, values: ArrayLike, axis: SupportsIndex | None = -1) -> tuple[Array, Array]:
    """The sorted keys, and the values in the same order. The values have the keys' shape, and any type."""
    device = device_of(keys, values)
    first, second = asarray(keys, device=device), asarray(values, device=device)
    sorted_keys, sorted_values = _core.sort_pairs(first.handle, second.handle, axis_of(first, axis))
    return Array(sorted_keys), Array(sorted_values)
