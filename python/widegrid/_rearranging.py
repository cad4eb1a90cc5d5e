"""Moving cells about. A result is a view where NumPy's is."""

from __future__ import annotations

import math
import operator
from contextlib import suppress
from typing import Any, SupportsIndex

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Axes, Out, axis_of, deliver, device_of, integers, require, sides
from ._array import Array, asarray
from ._indexing import as_index_errors


def transpose(a: ArrayLike, axes: Axes | None = None) -> Array:
    """As `numpy.transpose`."""
    array = asarray(a)
    order = range(array.ndim)[::-1] if axes is None else normalize_axis_tuple(integers(axes), array.ndim)
    if len(order) != array.ndim:
        raise _core.InputError(f"axes must name all {array.ndim} axes of the array, not {len(order)}")
    back = [order.index(axis) for axis in range(array.ndim)]
    strides = array._numpy_strides()
    return array._viewed(
        tuple(strides[axis] for axis in order),
        lambda base: _core.transpose(base, list(order)),
        lambda base, cells: _core.assign(base, (), _core.transpose(cells, back)),
    )


def moveaxis(a: ArrayLike, source: Axes, destination: Axes) -> Array:
    """As `numpy.moveaxis`."""
    array = asarray(a)
    sources = normalize_axis_tuple(integers(source), array.ndim, "source")
    places = normalize_axis_tuple(integers(destination), array.ndim, "destination")
    if len(sources) != len(places):
        raise _core.InputError(f"source has {len(sources)} axes, but destination has {len(places)}")
    moved = dict(zip(places, sources, strict=True))
    others = (axis for axis in range(array.ndim) if axis not in sources)
    return transpose(array, [moved[i] if i in moved else next(others) for i in range(array.ndim)])


def swapaxes(a: ArrayLike, axis1: SupportsIndex, axis2: SupportsIndex) -> Array:
    """As `numpy.swapaxes`."""
    array = asarray(a)
    first, second = (normalize_axis_index(operator.index(axis), array.ndim) for axis in (axis1, axis2))
    order = list(range(array.ndim))
    order[first], order[second] = second, first
    return transpose(array, order)


def reshape(a: ArrayLike, /, shape: Axes, order: str = "C", *, copy: bool | None = None) -> Array:
    """As `numpy.reshape`. One side may be -1."""
    require("order", order, "C", "F", "A")
    require("copy", copy, None, True)
    array = asarray(a)
    wanted = integers(shape)
    if -1 in wanted:
        known = -math.prod(wanted)
        if wanted.count(-1) > 1 or known <= 0 or array.size % known:
            raise _core.InputError(f"an array of {array.size} cells cannot take the shape {tuple(wanted)}")
        wanted[wanted.index(-1)] = array.size // known
    if order == "F" or (order == "A" and array._layout().flags.fnc):
        return transpose(reshape(transpose(array), wanted[::-1], copy=copy))
    lengths = sides(wanted)
    strides = None
    if not copy:
        with suppress(ValueError):
            strides = array._layout().reshape(lengths, copy=False).strides
    if strides is None:
        return Array(_core.reshape(array.handle, lengths))
    return array._viewed(
        strides,
        lambda base: _core.reshape(base, lengths),
        lambda base, cells: _core.assign(base, (), _core.reshape(cells, base.shape)),
    )


def squeeze(a: ArrayLike, axis: Axes | None = None) -> Array:
    """As `numpy.squeeze`."""
    array = asarray(a)
    return reshape(array, array._layout().squeeze(None if axis is None else tuple(integers(axis))).shape)


def expand_dims(a: ArrayLike, axis: Axes) -> Array:
    """As `numpy.expand_dims`."""
    array = asarray(a)
    return reshape(array, np.expand_dims(array._layout(), tuple(integers(axis))).shape)


def ravel(a: ArrayLike, order: str = "C") -> Array:
    """As `numpy.ravel`."""
    require("order", order, "C", "F", "A", "K")
    array = asarray(a)
    if order == "F" or (order == "A" and array._layout().flags.fnc):
        array = transpose(array)
    elif order == "K":
        array = transpose(array, np.argsort(-np.abs(array._layout().strides), kind="stable").tolist())
    return reshape(array, -1, copy=None if array._layout().flags.c_contiguous else True)


def flip(m: ArrayLike, axis: Axes | None = None) -> Any:
    """As `numpy.flip`."""
    array = asarray(m)
    axes = range(array.ndim) if axis is None else normalize_axis_tuple(integers(axis), array.ndim)
    return array[tuple(slice(None, None, -1 if i in axes else 1) for i in range(array.ndim))]


def broadcast_to(array: ArrayLike, shape: Axes) -> Array:
    """As `numpy.broadcast_to`, but the result takes the memory of all its cells."""
    source, lengths = asarray(array), sides(shape)
    own = (
        0 if side == 1 else stride
        for side, stride in zip(source.shape, source._layout().strides, strict=True)
    )
    strides = (*[0] * (len(lengths) - source.ndim), *own)
    return source._viewed(strides, lambda base: _core.broadcast(base, lengths), None)


def _indices(given: ArrayLike, beside: Array) -> Array:
    if not isinstance(given, Array) and np.size(given) == 0:
        given = np.asarray(given, np.int64)
    indices = asarray(given, device=beside.device)
    if indices.dtype.kind not in "biu":
        raise TypeError(f"indices must be integers, not {indices.dtype}")
    return asarray(indices, np.uint8) if indices.dtype.kind == "b" else indices


def take(
    a: ArrayLike, indices: ArrayLike, axis: SupportsIndex | None = None, out: Out = None, mode: str = "raise"
) -> Any:
    """As `numpy.take`."""
    require("mode", mode, "raise")
    array = asarray(a, device=device_of(a, indices))
    along = axis_of(array, axis)
    places = _indices(indices, array)
    with as_index_errors():
        taken = _core.take(array.handle, places.handle, along)
    return deliver(Array(taken), out)


def put(a: Array, ind: ArrayLike, v: ArrayLike, mode: str = "raise") -> None:
    """As `numpy.put`: changes `a`. Of equal indices the last wins."""
    require("mode", mode, "raise")
    if not isinstance(a, Array):
        raise TypeError(f"put changes a widegrid.Array, not a {type(a).__name__}")
    a._check_writable()
    values = asarray(v, a.dtype, a.device)
    indices = _indices(ind, a)
    if values.size:
        with as_index_errors():
            _core.scatter(a.handle, indices.handle, values.handle)
        a._changed()


def extract(condition: ArrayLike, arr: ArrayLike) -> Array:
    """As `numpy.extract`: the cells where `condition`, which has as many, is not zero."""
    device = device_of(arr, condition)
    mask, array = asarray(condition, device=device), asarray(arr, device=device)
    if mask.size != array.size:
        raise _core.InputError(f"the condition has {mask.size} cells, but the array has {array.size}")
    if mask.shape != array.shape:
        mask = reshape(mask, array.shape)
    return Array(_core.select(array.handle, mask.handle))
