"""What square brackets do to an array."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core, _slabs

if TYPE_CHECKING:
    from ._array import Array


@contextmanager
def as_index_errors() -> Iterator[None]:
    try:
        yield
    except _core.InputError as error:
        raise IndexError(str(error)) from None


def _is_whole(item: object) -> bool:
    return isinstance(item, int | np.integer) and not isinstance(item, bool)


def _is_basic(item: object) -> bool:
    return item is None or item is ... or isinstance(item, slice) or _is_whole(item)


def _frozen(item: Any) -> Any:
    """A view keeps its key, but the ends of a slice may be arrays that change later."""
    if not isinstance(item, slice):
        return item
    return slice(*(end if end is None else operator.index(end) for end in (item.start, item.stop, item.step)))


def _beside(array: "Array", data: Any, dtype: np.dtype[Any] | None = None) -> "Array":
    from ._array import asarray

    return asarray(data, dtype, array.device)


def _check(array: "Array", key: tuple[Any, ...]) -> None:
    with as_index_errors():
        _core.sliced_shape(array.shape, key)


def _index_array(array: "Array", key: tuple[Any, ...]) -> tuple["Array", int]:
    """The one array in a key, and its axis."""
    *leading, last = key[:-1] if key[-1] is ... else key
    if isinstance(last, str):
        raise IndexError(f"a field is read in a kernel, or on the host as a.numpy()[{last!r}]")
    axis = array.ndim - 1 if len(leading) == 1 and leading[0] is ... else len(leading)
    if sum(not _is_basic(item) for item in key) > 1:
        raise IndexError("only one index may be an array or a mask; take() reads at flat indices")
    if _is_basic(last) or not all(
        item is ... or (isinstance(item, slice) and item == slice(None)) for item in leading
    ):
        raise IndexError("an index array or mask must come last, with only ':' or '...' before it")
    index = _beside(array, last, np.dtype(np.int64) if isinstance(last, list) and not last else None)
    if index.dtype.kind not in "biu" or axis >= array.ndim or (... in leading and len(leading) > 1):
        raise IndexError(f"an array of {array.shape} cannot be indexed with {index.dtype} on its axis {axis}")
    if index.dtype.kind == "b" and (axis != 0 or index.shape != array.shape[: index.ndim]):
        raise IndexError(f"a mask of {index.shape} does not match the first axes of {array.shape}")
    return index, axis


def _spread(array: "Array", mask: "Array") -> _core.Array:
    """A mask of the first axes, for every cell."""
    if mask.ndim == array.ndim:
        return mask.handle
    return _core.broadcast(_core.slice(mask.handle, (..., *[None] * (array.ndim - mask.ndim))), array.shape)


def get(array: "Array", key: Any) -> Any:
    key = key if isinstance(key, tuple) else (key,)
    if all(map(_is_basic, key)):
        _check(array, key)
        if len(key) == array.ndim and all(map(_is_whole, key)):
            cell = np.empty((), array.dtype)
            start = [int(i) % length for i, length in zip(key, array.shape, strict=True)]
            array.handle.read(start, [1] * array.ndim, _slabs.as_bytes(cell))
            return cell[()]
        key = tuple(map(_frozen, key))
        return array._viewed(
            array._layout()[key or ...].strides,
            lambda base: _core.slice(base, key),
            lambda base, part: _core.assign(base, key, part),
        )
    index, axis = _index_array(array, key)
    if index.dtype.kind != "b":
        with as_index_errors():
            return type(array)(_core.take(array.handle, index.handle, axis))
    cells = _core.select(array.handle, _spread(array, index))
    if index.ndim == array.ndim:
        return type(array)(cells)
    count = _core.select(index.handle, index.handle).shape
    return type(array)(_core.reshape(cells, [*count, *array.shape[index.ndim :]]))


def put(array: "Array", key: Any, value: Any) -> None:
    key = key if isinstance(key, tuple) else (key,)
    source = _beside(array, value, array.dtype)
    if all(map(_is_basic, key)):
        _check(array, key)
        _core.assign(array.handle, key, source.handle)
        return
    index, _ = _index_array(array, key)
    if index.dtype.kind == "b" and source.size == 1 and array.dtype.kind in "biuf":
        # In one pass, with no list of places.
        operands: list[object] = [_spread(array, index), _core.reshape(source.handle, []), array.handle]
        _core.elementwise("where", operands, array.handle)
        return
    if index.dtype.kind == "b":
        places = _core.select(_core.flat_indices(array.device.handle, array.shape), _spread(array, index))
        rest = array.shape[index.ndim :]
        shape = [places.shape[0] // max(int(np.prod(rest)), 1), *rest]
    elif array.ndim == 1:
        places, shape = index.handle, list(index.shape)
    else:
        raise IndexError("only an array of one axis is written through indices; put() takes flat ones")
    if source.size != 1:
        values = _core.Array(array.device.handle, shape, source.handle.type, _core.Storage.auto)
        _core.assign(values, (), source.handle)
        source = type(array)(values)
    if source.size > 0:
        with as_index_errors():
            _core.scatter(array.handle, places, source.handle)
