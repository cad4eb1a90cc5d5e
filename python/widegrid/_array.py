"""Arrays on a device."""

import math
import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core, _indexing, _slabs
from ._cells import Cells
from ._choice import choose
from ._device import Device, Storage, default_device
from ._methods import Methods
from ._operators import Operators
from ._slabs import Sliceable
from ._types import scalar_of, type_of

_MOST_PRINTED = 1000


@dataclass(frozen=True)
class Plan:
    """How an array is cut into pages. Off the device, it says how it would be there."""

    residence: str
    storage: str
    pages: int
    page_shape: tuple[int, ...]
    device_bytes: int
    limit: str


class Array(Cells, Operators, Methods):
    """An array of any size, with a NumPy shape and dtype. Make one with `asarray`, `zeros` or `load`."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    @property
    def nbytes(self) -> int:
        return self.size * self._dtype.itemsize

    @property
    def device(self) -> Device:
        return Device._of(self._own.device)

    @property
    def plan(self) -> Plan:
        plan = self._own.plan()
        return Plan(
            plan.residence.name,
            plan.storage.name,
            plan.pages,
            tuple(plan.page_shape),
            plan.device_bytes,
            plan.limit,
        )

    def copy(self) -> "Array":
        return Array(self.handle.clone())

    def numpy(self) -> NDArray[Any]:
        """A copy in host memory."""
        result = np.empty(self._shape, self._dtype)
        self.store(result)
        return result

    def store(self, out: Sliceable) -> None:
        """Copies the cells into an Array or a NumPy, h5py or Zarr array of the same shape."""
        if tuple(out.shape) != self._shape:
            raise _core.InputError(f"an array of {self._shape} cannot be stored in one of {tuple(out.shape)}")
        if isinstance(out, np.ndarray) and not out.flags.writeable:
            raise _core.InputError("the array to store in is read-only")
        if self._dtype.names is None and not np.can_cast(self._dtype, out.dtype, "same_kind"):
            raise TypeError(f"storing {self._dtype} as {out.dtype} would change its kind; use astype first")
        if isinstance(out, Array) and out.dtype == self._dtype:
            out[...] = self
        else:
            _slabs.download(self.handle, self._dtype, out)

    def item(self) -> Any:
        """The one cell, as a Python number."""
        if self.size != 1:
            raise _core.InputError(f"an array of {self.size} cells is not a single value")
        return self.numpy().item()

    def tolist(self) -> Any:
        return self.numpy().tolist()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise _core.InputError("an array on a device cannot be read without a copy")
        return np.asarray(self.numpy(), dtype)

    def __getitem__(self, key: Any) -> Any:
        return _indexing.get(self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._check_writable()
        _indexing.put(self, key, value)
        self._changed()

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("an array of no axes has no length")
        return self._shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[i] for i in range(len(self)))

    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __copy__(self) -> "Array":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Array":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return asarray, (self.numpy(),)

    def __repr__(self) -> str:
        if self.size > _MOST_PRINTED:
            return f"Array(shape={self._shape}, dtype={self._dtype})"
        return f"Array({np.array2string(self.numpy(), separator=', ', prefix='Array(')}, dtype={self._dtype})"


def zeros(
    shape: int | tuple[int, ...],
    dtype: DTypeLike = np.float32,
    *,
    device: Device | None = None,
    storage: Storage = "auto",
) -> Array:
    """An array of zeros. Unlike NumPy's, it is float32 by default, which every device can compute in."""
    handle = (device or default_device()).handle
    return Array(
        _core.Array(
            handle, shape_of(shape), type_of(np.dtype(dtype)), choose(_core.Storage, storage, "storage")
        )
    )


def shape_of(shape: int | tuple[int, ...]) -> tuple[int, ...]:
    lengths = tuple(map(operator.index, shape)) if isinstance(shape, Iterable) else (operator.index(shape),)
    if not all(0 <= length < 2**63 for length in lengths):
        raise _core.InputError(f"{shape} is not a shape: lengths are from 0 to 2**63 - 1")
    return lengths


def _sliceable(data: Any, dtype: DTypeLike | None) -> Sliceable:
    if type(data).__name__ == "MaskedArray" and data.mask.any():
        raise _core.InputError("the mask of a masked array would be lost: use its filled() method first")
    on_disk = hasattr(data, "chunks") and isinstance(getattr(data, "dtype", None), np.dtype)
    result: Sliceable = data if on_disk else np.asarray(data, None if isinstance(data, np.ndarray) else dtype)
    return result


def asarray(
    data: Any, dtype: DTypeLike | None = None, device: Device | None = None, *, storage: Storage = "auto"
) -> Array:
    """`data` on a device. An Array that already has that dtype and device is returned as it is.

    NumPy arrays may have any strides and byte order. They, and memory maps, h5py datasets and Zarr arrays,
    are read a slab at a time. `dtype` converts as NumPy's `astype` does.
    """
    if isinstance(data, Array):
        if dtype is not None and np.dtype(dtype) != data.dtype:
            data = Array(_core.cast(data.handle, scalar_of(dtype)))
        moves = (device is not None and device != data.device) or (
            storage != "auto" and storage != data.plan.storage
        )
        if not moves:
            return cast(Array, data)
        host, device = data, device or data.device
    else:
        host = _sliceable(data, dtype)
    array = zeros(host.shape, host.dtype if dtype is None else dtype, device=device, storage=storage)
    _slabs.upload(host, array.handle, array.dtype)
    return array
