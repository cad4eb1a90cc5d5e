"""The methods that Array shares with `numpy.ndarray`, and its hooks for NumPy and Jupyter."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any, SupportsIndex, cast

from numpy.typing import ArrayLike, DTypeLike

# The functions need Array, which needs this module, so they are looked up only when they are called.
import widegrid

from . import _core

if TYPE_CHECKING:
    from ._arguments import Axes, Out
    from ._array import Array


def _array(methods: Methods) -> Array:
    return cast("Array", methods)


def _joined(first: Any, more: tuple[SupportsIndex, ...]) -> Any:
    return (first, *more) if more else first


class Methods:
    """Each method is the function of its name, with the array as the first argument."""

    def sum(
        self,
        axis: Axes | None = None,
        dtype: DTypeLike | None = None,
        out: Out = None,
        keepdims: bool = False,
    ) -> Any:
        """See `widegrid.sum`."""
        return widegrid.sum(_array(self), axis, dtype, out, keepdims)

    def mean(
        self,
        axis: Axes | None = None,
        dtype: DTypeLike | None = None,
        out: Out = None,
        keepdims: bool = False,
    ) -> Any:
        """See `widegrid.mean`."""
        return widegrid.mean(_array(self), axis, dtype, out, keepdims)

    def var(self, axis: Axes | None = None, *, ddof: float = 0, keepdims: bool = False) -> Any:
        """See `widegrid.var`."""
        return widegrid.var(_array(self), axis, ddof=ddof, keepdims=keepdims)

    def std(self, axis: Axes | None = None, *, ddof: float = 0, keepdims: bool = False) -> Any:
        """See `widegrid.std`."""
        return widegrid.std(_array(self), axis, ddof=ddof, keepdims=keepdims)

    def fill(self, value: Any) -> None:
        """Sets every cell."""
        _array(self)[...] = value

    def min(self, axis: Axes | None = None, out: Out = None, keepdims: bool = False) -> Any:
        """See `widegrid.min`."""
        return widegrid.min(_array(self), axis, out, keepdims)

    def max(self, axis: Axes | None = None, out: Out = None, keepdims: bool = False) -> Any:
        """See `widegrid.max`."""
        return widegrid.max(_array(self), axis, out, keepdims)

    def any(self, axis: Axes | None = None, out: Out = None, keepdims: bool = False) -> Any:
        """See `widegrid.any`."""
        return widegrid.any(_array(self), axis, out, keepdims)

    def all(self, axis: Axes | None = None, out: Out = None, keepdims: bool = False) -> Any:
        """See `widegrid.all`."""
        return widegrid.all(_array(self), axis, out, keepdims)

    def argmin(self, axis: SupportsIndex | None = None, out: Out = None, *, keepdims: bool = False) -> Any:
        """See `widegrid.argmin`."""
        return widegrid.argmin(_array(self), axis, out, keepdims=keepdims)

    def argmax(self, axis: SupportsIndex | None = None, out: Out = None, *, keepdims: bool = False) -> Any:
        """See `widegrid.argmax`."""
        return widegrid.argmax(_array(self), axis, out, keepdims=keepdims)

    def cumsum(
        self,
        axis: SupportsIndex | None = None,
        dtype: DTypeLike | None = None,
        out: Out = None,
        *,
        exclusive: bool = False,
    ) -> Any:
        """See `widegrid.cumsum`."""
        return widegrid.cumsum(_array(self), axis, dtype, out, exclusive=exclusive)

    def argsort(
        self,
        axis: SupportsIndex | None = -1,
        kind: str | None = None,
        order: None = None,
        *,
        stable: bool | None = None,
    ) -> Array:
        """See `widegrid.argsort`."""
        return widegrid.argsort(_array(self), axis, kind, order, stable=stable)

    def take(
        self, indices: ArrayLike, axis: SupportsIndex | None = None, out: Out = None, mode: str = "raise"
    ) -> Any:
        """See `widegrid.take`."""
        return widegrid.take(_array(self), indices, axis, out, mode)

    def swapaxes(self, axis1: SupportsIndex, axis2: SupportsIndex) -> Array:
        """See `widegrid.swapaxes`."""
        return widegrid.swapaxes(_array(self), axis1, axis2)

    def squeeze(self, axis: Axes | None = None) -> Array:
        """See `widegrid.squeeze`."""
        return widegrid.squeeze(_array(self), axis)

    def ravel(self, order: str = "C") -> Array:
        """See `widegrid.ravel`."""
        return widegrid.ravel(_array(self), order)

    def flatten(self, order: str = "C") -> Array:
        """As `ravel`, but always a copy."""
        return type(_array(self))(self.ravel(order).handle)

    def sort(
        self,
        axis: SupportsIndex = -1,
        kind: str | None = None,
        order: None = None,
        *,
        stable: bool | None = None,
    ) -> None:
        """Sorts in place, by way of a copy."""
        _array(self)[...] = widegrid.sort(_array(self), operator.index(axis), kind, order, stable=stable)

    def put(self, indices: ArrayLike, values: ArrayLike, mode: str = "raise") -> None:
        """See `widegrid.put`."""
        widegrid.put(_array(self), indices, values, mode)

    def reshape(
        self, shape: Axes, /, *more: SupportsIndex, order: str = "C", copy: bool | None = None
    ) -> Array:
        """See `widegrid.reshape`. The sides may also be separate arguments."""
        return widegrid.reshape(_array(self), _joined(shape, more), order, copy=copy)

    def transpose(self, axes: Axes | None = None, /, *more: SupportsIndex) -> Array:
        """See `widegrid.transpose`. The axes may also be separate arguments."""
        return widegrid.transpose(_array(self), _joined(axes, more))

    @property
    def T(self) -> Array:
        """A view with the axes reversed."""
        return self.transpose()

    def __array_function__(
        self,
        function: Callable[..., Any],
        types: Collection[type],
        args: tuple[Any, ...],
        kwargs: Mapping[str, Any],
    ) -> Any:
        from ._dispatch import dispatch

        return dispatch(function, types, args, kwargs)

    def _repr_png_(self) -> bytes | None:
        from ._view import thumbnail

        array = _array(self)
        if array.ndim == 0 or array.dtype.names:
            return None
        return thumbnail(lambda: _core.Picture(array.handle))
