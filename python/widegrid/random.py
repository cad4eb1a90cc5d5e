"""Random arrays, made on the device, in the manner of `numpy.random.default_rng`.

A seed gives the same numbers on every device, but not the ones that NumPy gives.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arguments import Axes, deliver, device_of, sides
from ._array import Array
from ._device import Device
from ._types import scalar_of

__all__ = ["Generator", "default_rng"]


class Generator:
    """A sequence of independent draws. Each gives an Array of the shape `size`, or a scalar without one.

    The parameters of a distribution are single numbers.
    """

    def __init__(self, seed: int | Sequence[int] | None = None, device: Device | None = None) -> None:
        # A cell depends only on its draw's key and its index, so each draw needs a key of its own.
        self._keys = np.random.PCG64(seed)
        self._device = device

    def random(self, size: Axes | None = None, dtype: DTypeLike = np.float64) -> Any:
        """Floats from 0 up to, but without, 1."""
        return self.uniform(0, 1, size, dtype=dtype)

    def uniform(
        self, low: float = 0.0, high: float = 1.0, size: Axes | None = None, *, dtype: DTypeLike = np.float64
    ) -> Any:
        """Floats from `low` up to, but without, `high`."""
        return self._draw(_core.uniform, size, dtype, float(low), float(high))

    def normal(
        self, loc: float = 0.0, scale: float = 1.0, size: Axes | None = None, *, dtype: DTypeLike = np.float64
    ) -> Any:
        """Floats with the mean `loc` and the standard deviation `scale`."""
        return self._draw(_core.normal, size, dtype, float(loc), float(scale))

    def standard_normal(self, size: Axes | None = None, dtype: DTypeLike = np.float64) -> Any:
        """Floats with the mean 0 and the standard deviation 1."""
        return self.normal(0, 1, size, dtype=dtype)

    def integers(
        self,
        low: SupportsIndex,
        high: SupportsIndex | None = None,
        size: Axes | None = None,
        dtype: DTypeLike = np.int64,
        endpoint: bool = False,
    ) -> Any:
        """Integers from `low` up to `high`, or from 0 up to `low`. Only `endpoint` includes the upper end."""
        kind = np.dtype(dtype)
        if kind.kind not in "biu":
            raise TypeError(f"integers need an integer or bool dtype, not {kind}")
        first = 0 if high is None else operator.index(low)
        last = operator.index(low if high is None else high) - (0 if endpoint else 1)
        least, most = (0, 1) if kind.kind == "b" else (np.iinfo(kind.name).min, np.iinfo(kind.name).max)
        if not least <= first <= last <= most:
            raise _core.InputError(f"the integers from {first} to {last} are none, or do not all fit {kind}")
        return self._draw(_core.integers, size, kind, first, None if last == most else last + 1)

    def _draw(
        self, make: Callable[..., _core.Array], size: Axes | None, dtype: DTypeLike, *parameters: float | None
    ) -> Any:
        shape = [] if size is None else sides(size)
        device = device_of(self._device).handle
        result = Array(make(device, shape, scalar_of(dtype), *parameters, self._keys.random_raw()))
        return deliver(result) if size is None else result


def default_rng(
    seed: int | Sequence[int] | Generator | None = None, device: Device | None = None
) -> Generator:
    """A new Generator. Without a seed, the operating system gives one. A Generator is passed through."""
    if not isinstance(seed, Generator):
        return Generator(seed, device)
    if device is not None:
        raise _core.InputError("a Generator has its device already")
    return seed
