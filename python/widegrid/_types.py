"""NumPy's dtypes as cell types, and back."""

import functools
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _core

_SCALARS = {"b": "bool", "i": "i{}", "u": "u{}", "f": "f{}"}
_DTYPES = {"bool": "?", "unorm8": "u1"}


def scalar_of(dtype: DTypeLike) -> str:
    """The name that kernels use, such as "f32"."""
    dtype = np.dtype(dtype)
    if dtype.kind not in _SCALARS or dtype.itemsize > 8:
        hint = "; view it as pairs of floats" if dtype.kind == "c" else ""
        raise TypeError(f"widegrid holds bools, integers, floats and records of them, not {dtype}{hint}")
    return _SCALARS[dtype.kind].format(8 * dtype.itemsize)


@functools.lru_cache(maxsize=256)
def type_of(dtype: np.dtype[Any]) -> _core.Type:
    """A field's last axis of 2 to 4 numbers is a vector."""
    if dtype.names is not None:
        return _core.Type.record([(name, type_of(dtype[name])) for name in dtype.names])
    if dtype.subdtype is None:
        return _core.Type(scalar_of(dtype))
    base, (*axes, last) = dtype.subdtype
    is_vector = base.names is None and 2 <= last <= 4
    cell = _core.Type.vector(scalar_of(base), last) if is_vector else _core.Type.array(type_of(base), last)
    for length in reversed(axes):
        cell = _core.Type.array(cell, length)
    return cell


@functools.cache
def _scalar_dtype(scalar: str) -> np.dtype[Any]:
    return np.dtype(_DTYPES.get(scalar) or f"{scalar[0]}{int(scalar[1:]) // 8}")


def dtype_of(cell: _core.Type) -> np.dtype[Any]:
    """Packed and in native byte order, without the cell's outer axes."""
    fields = cell.item.fields
    if not fields:
        return _scalar_dtype(cell.scalar)
    return np.dtype([(name, dtype_of(field), tuple(field.axes)) for name, field in fields])
