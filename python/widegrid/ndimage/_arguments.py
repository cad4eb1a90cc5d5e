"""SciPy's rules for arguments."""

import operator
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core

# An Array, or whatever `asarray` takes.
Input = Any
# None, a dtype, or an Array, NumPy, h5py or Zarr array to fill.
Output = Any
# The array given as `output`; else an Array for an Array, and a NumPy array for anything else.
Result = Any
Modes = str | Iterable[str]
Integers = int | Iterable[int]

MODES = {
    "reflect": "reflect",
    "constant": "constant",
    "nearest": "nearest",
    "mirror": "mirror",
    "wrap": "wrap",
    "grid-mirror": "reflect",
    "grid-constant": "constant",
    "grid-wrap": "wrap",
}


class Axis(NamedTuple):
    """A filtered axis, and the window along it."""

    number: int
    mode: str
    origin: int = 0
    side: int = 1


def is_list(value: object) -> bool:
    return value is not None and not isinstance(value, (str, int, float)) and np.iterable(value)


def each(value: Any, count: int, name: str) -> list[Any]:
    """An item for each of `count` axes."""
    items = list(value) if is_list(value) else [value] * count
    if len(items) != count:
        raise ValueError(f"{name} has {len(items)} items: give one value, or one for each axis ({count})")
    return items


def natural(value: int, name: str, least: int = 0) -> int:
    if not least <= operator.index(value) < 2**63:
        raise ValueError(f"{name} must be at least {least} and below 2**63, not {value}")
    return operator.index(value)


def reals(values: ArrayLike, name: str) -> NDArray[np.float64]:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be real, not {array.dtype}")
    return array.astype(np.float64)


def axis_number(axis: int, ndim: int) -> int:
    if not -ndim <= operator.index(axis) < ndim:
        raise np.exceptions.AxisError(axis, ndim)
    return operator.index(axis) % ndim


def filtered_axes(ndim: int, axes: Any, mode: Modes, origin: Integers = 0) -> list[Axis]:
    """In the caller's order."""
    given = range(ndim) if axes is None else axes if is_list(axes) else [axes]
    numbers = [axis_number(axis, ndim) for axis in given]
    if len(set(numbers)) < len(numbers):
        raise ValueError(f"the axes {numbers} name one twice")
    modes = each(mode, len(numbers), "mode")
    for name in modes:
        if name not in MODES:
            raise ValueError(f"there is no mode {name!r}; there are {', '.join(MODES)}")
    origins = map(operator.index, each(origin, len(numbers), "origin"))
    return [Axis(n, MODES[m], o) for n, m, o in zip(numbers, modes, origins, strict=True)]


def box(axes: list[Axis], size: Any) -> list[Axis]:
    """The axes along which a box has more than one cell. As in SciPy, a size of 0 leaves its axis alone."""
    sides = [natural(int(side), "size") for side in each(size, len(axes), "size")]
    return [axis._replace(side=side) for axis, side in zip(axes, sides, strict=True) if side > 1]


def check_line(size: int, origin: int) -> None:
    """The one-axis filters are stricter than `box`."""
    if natural(size, "size", 1) == 1 and origin != 0:
        raise ValueError(f"the origin {origin} is outside a window of 1")


def placed(axes: list[Axis], ndim: int, shape: tuple[int, ...], name: str) -> list[Axis]:
    """The axes along which a window of this shape reaches. As in SciPy, it has the array's order of axes."""
    if len(shape) != len(axes):
        raise ValueError(f"the shape of the {name}, {shape}, must have a length for each axis ({len(axes)})")
    ordered = sorted(axes)
    origins = [axis.origin for axis in (axes if len(axes) == ndim else ordered)]
    windows = [a._replace(origin=o, side=s) for a, o, s in zip(ordered, origins, shape, strict=True)]
    return [axis for axis in windows if axis.side != 1 or axis.origin != 0]


def window_of(axes: list[Axis], values: NDArray[Any] | None = None) -> _core.FilterWindow:
    cells = [] if values is None else values.astype(np.float64).ravel().tolist()
    return _core.FilterWindow([axis.side for axis in axes], cells)


def footprint_of(size: object, footprint: ArrayLike | None) -> NDArray[np.bool_] | None:
    if footprint is None:
        if size is None:
            raise ValueError("give a size or a footprint")
        return None
    if size is not None:
        warnings.warn("the footprint overrides the size", UserWarning, stacklevel=4)
    return np.asarray(footprint, dtype=bool)
