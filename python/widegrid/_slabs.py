"""Copies between an array and anything that NumPy's slices can index, a slab at a time."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from . import _core

_COPIED_BYTES = 32 << 20
# Memory that needs no copy is cut only so that Ctrl-C is seen.
_DIRECT_BYTES = 1 << 30


class Sliceable(Protocol):
    """A NumPy, h5py or Zarr array."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    def __getitem__(self, key: Any, /) -> Any: ...
    def __setitem__(self, key: Any, value: Any, /) -> None: ...


def _is_direct(host: Sliceable, dtype: np.dtype[Any]) -> bool:
    return isinstance(host, np.ndarray) and host.dtype == dtype and host.flags.c_contiguous


def _slab_shape(host: Sliceable, cells: int) -> list[int]:
    """Whole chunks, so that none is unpacked or packed twice."""
    chunks = getattr(host, "shards", None) or getattr(host, "chunks", None) or (1,) * len(host.shape)
    slab = [max(min(int(np.max(chunk)), length), 1) for chunk, length in zip(chunks, host.shape, strict=True)]
    for axis in reversed(range(len(slab))):
        slab[axis] = min(slab[axis] * max(cells // math.prod(slab), 1), max(host.shape[axis], 1))
    return slab


def _slabs(
    host: Sliceable, dtype: np.dtype[Any], label: str
) -> Iterator[tuple[tuple[int, ...], list[int], Any]]:
    """The start, shape and key of each."""
    if isinstance(host, np.ndarray) and 0 < host.size * max(dtype.itemsize, host.itemsize) <= _COPIED_BYTES:
        yield (0,) * host.ndim, list(host.shape), ...
        return
    most = _DIRECT_BYTES if _is_direct(host, dtype) else _COPIED_BYTES
    slab = _slab_shape(host, most // max(dtype.itemsize, host.dtype.itemsize))
    bar, done = _core.ProgressBar(label), 0
    for start in itertools.product(*map(range, itertools.repeat(0), host.shape, slab)):
        shape = [min(size, length - low) for low, size, length in zip(start, slab, host.shape, strict=True)]
        yield (
            start,
            shape,
            tuple(slice(low, low + size) for low, size in zip(start, shape, strict=True)) or ...,
        )
        done += math.prod(shape)
        bar.update(done / math.prod(host.shape))


def as_bytes(cells: NDArray[Any]) -> NDArray[np.uint8]:
    return cells.reshape(-1).view(np.uint8)


def _by_name(cells: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """NumPy would match the fields of records by their positions."""
    if dtype.names is None or cells.dtype.names is None:
        return cells
    if set(cells.dtype.names) != set(dtype.names):
        raise _core.InputError(f"the fields {cells.dtype.names} are not {dtype.names}")
    return cells[list(dtype.names)]


def upload(host: Sliceable, array: _core.Array, dtype: np.dtype[Any]) -> None:
    for start, shape, key in _slabs(host, dtype, "uploading"):
        cells = np.asarray(_by_name(np.asarray(host[key]), dtype), dtype, order="C")
        array.write(start, shape, as_bytes(cells))


def download(array: _core.Array, dtype: np.dtype[Any], host: Sliceable) -> None:
    direct = _is_direct(host, dtype)
    for start, shape, key in _slabs(host, dtype, "downloading"):
        cells = np.asarray(host[key]) if direct else np.empty(shape, dtype)
        array.read(start, shape, as_bytes(cells))
        if not direct:
            host[key] = _by_name(cells, host.dtype)
