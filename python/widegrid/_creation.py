"""New arrays, and arrays in files."""

import os
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._array import Array, asarray, zeros
from ._device import Device, default_device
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
    array = zeros(shape, dtype, device=device)
    array[...] = fill_value
    return array


def ones(
    shape: int | tuple[int, ...], dtype: DTypeLike = np.float32, *, device: Device | None = None
) -> Array:
    """An array of ones, float32 by default."""
    return full(shape, 1, dtype, device=device)


def zeros_like(a: Array, dtype: DTypeLike | None = None) -> Array:
    """Zeros with the shape, dtype and device of `a`, which may be a NumPy array too."""
    return zeros(
        a.shape, a.dtype if dtype is None else dtype, device=a.device if isinstance(a, Array) else None
    )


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
    _core.save(asarray(array).handle, path, like)
