"""New arrays, and arrays in files."""

import math
import os
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arguments import whole_number
from ._array import Array, asarray, shape_of, zeros
from ._device import Device, default_device
from ._elementwise import floor
from ._types import type_of

type Path = str | os.PathLike[str]


def full(
    shape: int | tuple[int, ...],
    fill_value: Any,
    dtype: DTypeLike = np.float32,
    *,
    device: Device | None = None,
) -> Array:
    """An array of one value, float32 by default."""
    result = zeros(shape, dtype, device=device)
    result[...] = fill_value
    return result


def ones(
    shape: int | tuple[int, ...], dtype: DTypeLike = np.float32, *, device: Device | None = None
) -> Array:
    """An array of ones, float32 by default."""
    return full(shape, 1, dtype, device=device)


def empty(
    shape: int | tuple[int, ...], dtype: DTypeLike = np.float32, *, device: Device | None = None
) -> Array:
    """The same as `zeros`."""
    return zeros(shape, dtype, device=device)


def array(data: Any, dtype: DTypeLike | None = None, *, device: Device | None = None) -> Array:
    """As `asarray`, but always a copy."""
    result = asarray(data, dtype, device)
    return result.copy() if result is data else result


def arange(
    start: float,
    stop: float | None = None,
    step: float = 1,
    dtype: DTypeLike | None = None,
    *,
    device: Device | None = None,
) -> Array:
    """As `numpy.arange`."""
    if stop is None:
        start, stop = 0, start
    dtype = np.result_type(start, stop, step, np.int64) if dtype is None else np.dtype(dtype)
    count = max(
        int(-((start - stop) // step))
        if isinstance(start + stop + step, int)
        else math.ceil((stop - start) / step),
        0,
    )
    steps = Array(_core.flat_indices((device or default_device()).handle, shape_of(count)))
    if (start, step) == (0, 1):
        return asarray(steps, dtype)
    # Halves cannot count the steps.
    computed = np.dtype(np.float32) if dtype == np.float16 else dtype
    steps = asarray(steps, computed)
    first, second = np.array([start, start + step]).astype(dtype).astype(computed)
    with np.errstate(over="ignore"):
        return asarray(steps * (second - first) + first, dtype)


def linspace(
    start: float,
    stop: float,
    num: int = 50,
    endpoint: bool = True,
    *,
    dtype: DTypeLike | None = None,
    device: Device | None = None,
) -> Array:
    """As `numpy.linspace`. On a device without float64, only float32 and float16 are made, in float32."""
    device, count = device or default_device(), whole_number("num", num)
    dtype = np.result_type(start, stop, 1.0) if dtype is None else np.dtype(dtype)
    if not device.has_float64 and dtype not in (np.float32, np.float16):
        raise _core.InputError(
            f"a linspace of {dtype} needs float64, which this device lacks; give dtype='float32'"
        )
    computed = np.float64 if device.has_float64 else np.float32
    step = (float(stop) - float(start)) / max(count - 1 if endpoint else count, 1)
    result = arange(count, dtype=computed, device=device)
    result *= step
    result += float(start)
    if endpoint and count > 1:
        result[-1] = stop
    return asarray(floor(result) if dtype.kind in "iu" else result, dtype)


def zeros_like(a: Any, dtype: DTypeLike | None = None) -> Array:
    """Zeros with the shape and dtype of `a`, and on its device if it has one."""
    a = a if hasattr(a, "shape") else np.asarray(a)
    return zeros(
        a.shape, a.dtype if dtype is None else dtype, device=a.device if isinstance(a, Array) else None
    )


def full_like(a: Any, fill_value: Any, dtype: DTypeLike | None = None) -> Array:
    """As `zeros_like`, with another value."""
    result = zeros_like(a, dtype)
    result[...] = fill_value
    return result


def ones_like(a: Any, dtype: DTypeLike | None = None) -> Array:
    """As `zeros_like`, with ones."""
    return full_like(a, 1, dtype)


def empty_like(a: Any, dtype: DTypeLike | None = None) -> Array:
    """The same as `zeros_like`."""
    return zeros_like(a, dtype)


def load(path: Path, dtype: DTypeLike | None = None, *, device: Device | None = None) -> Array:
    """Reads a .npy, .npz ("file.npz:key"), TIFF, PNG or raw file of any size.

    With `dtype`, floats round, and any other value that does not fit is an error that names its index.
    """
    cell = None if dtype is None else type_of(np.dtype(dtype))
    return Array(_core.load((device or default_device()).handle, path, cell))


def save(path: Path, array: Any, *, like: Path | None = None) -> None:
    """Writes the format that the extension names. The file appears whole or not at all.

    A TIFF gets the GeoTIFF tags of the file `like`, if that has the same rows and columns.
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError("save takes the path first, as numpy.save does")
    _core.save(asarray(array).handle, path, like)
