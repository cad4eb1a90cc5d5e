"""The cells behind an Array: their grouping into vectors, and their tie to the array that a view shows.

The device has no strided arrays. A view is a copy that is made anew once its base has changed, and is
written back whenever it is changed itself.
"""

import math
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._types import dtype_of, type_of

type Read = Callable[[_core.Array], _core.Array]
type Write = Callable[[_core.Array, _core.Array], None]


@dataclass
class _View:
    base: "Cells"
    read: Read
    write: Write | None
    seen: int


class Cells:
    _own: _core.Array
    _type: _core.Type
    _dtype: np.dtype[Any]
    _view: _View | None = None
    # The strides that NumPy would have for a view, which say whether it would reshape without a copy.
    _strides: tuple[int, ...] | None = None
    # Counts the changes to an array that is no view.
    _version = 0

    def __init__(self, handle: _core.Array) -> None:
        self._own, self._type = handle, handle.type
        self._shape = (*handle.shape, *self._type.axes)
        self._dtype = dtype_of(self._type)

    @property
    def handle(self) -> _core.Array:
        """The C++ array of single numbers or records. Not part of the stable interface."""
        return self._as(type_of(self._dtype))

    def _as(self, cell: _core.Type) -> _core.Array:
        """The cells, grouped as `cell` if that holds the same numbers. They stay so."""
        self._refresh()
        return self._regrouped(cell)

    def _regrouped(self, cell: _core.Type) -> _core.Array:
        if not cell.equals(self._type) and _core.can_regroup(self._type, cell):
            self._own, self._type = _core.regroup(self._own, cell), cell
        return self._own

    def _numpy_strides(self) -> tuple[int, ...]:
        return self._strides or tuple(math.prod(self._shape[axis + 1 :]) for axis in range(len(self._shape)))

    def _layout(self) -> NDArray[np.uint8]:
        """An array with those strides and no memory, whose cells must never be read."""
        return np.lib.stride_tricks.as_strided(np.empty(1, np.uint8), self._shape, self._numpy_strides())

    def _viewed(self, strides: tuple[int, ...], read: Read, write: Write | None) -> Self:
        """`write` gets the base and the view's cells; without it, the view is read-only."""
        view = type(self)(read(self.handle))
        view._view, view._strides = _View(self, read, write, self._root()._version), strides
        return view

    def _root(self) -> "Cells":
        return self if self._view is None else self._view.base._root()

    def _refresh(self) -> None:
        view = self._view
        if view is None:
            return
        view.base._refresh()
        if view.seen != (version := self._root()._version):
            self._own = view.read(view.base.handle)
            self._type, view.seen = self._own.type, version
        if view.base._view is None:
            # If only this view holds its base, nobody can tell them apart, and the base's memory may go.
            held = weakref.ref(view.base)
            self._view, self._version = None, view.seen
            del view.base
            if (base := held()) is not None:
                view.base, self._view = base, view

    def _check_writable(self) -> None:
        if self._view is not None:
            if self._view.write is None:
                raise _core.InputError("a broadcast array is read-only; take its .copy()")
            self._view.base._check_writable()

    def _changed(self) -> None:
        """Must follow every write to the cells."""
        view = self._view
        if view is None:
            self._version += 1
        elif view.write is not None:
            view.write(view.base.handle, self._regrouped(type_of(self._dtype)))
            view.base._changed()
            view.seen = self._root()._version
