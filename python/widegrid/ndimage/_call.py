"""What all filters share: where the cells come from and go, and arrays of any rank."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _core
from .._array import Array, asarray
from .._types import scalar_of
from ._arguments import Axis, Input, Output, Result, reals

MOST_AXES = 3

# Runs a filter of the library on the cells, along these of the caller's axes.
Step = Callable[[_core.Array, list[Axis], _core.FilterOptions], _core.Array]


def is_array(value: object) -> bool:
    return hasattr(value, "shape") and hasattr(value, "__setitem__") and not isinstance(value, type)


def upload(input: Input, *others: object) -> Array:
    """Puts host cells on the device of the first Array among the other arguments."""
    if isinstance(input, Array):
        return input
    return asarray(input, device=next((other.device for other in others if isinstance(other, Array)), None))


def check_target(target: Any, shape: tuple[int, ...], name: str) -> None:
    if tuple(target.shape) != shape:
        raise ValueError(f"{name} has the shape {tuple(target.shape)}, not {shape}")
    if isinstance(target, np.ndarray) and not target.flags.writeable:
        raise ValueError(f"{name} is read-only")


class Folding:
    """Fits an array of any rank to the library's 1 to 3 axes, by merging those that are not filtered."""

    def __init__(self, shape: tuple[int, ...], axes: list[Axis]) -> None:
        filtered = [axis.number for axis in axes]
        self.order = list(range(len(shape)))
        groups = [[number] for number in self.order]
        if len(groups) > MOST_AXES:
            groups = self._merged(shape, filtered)
        if len(groups) > MOST_AXES:
            self.order.sort(key=lambda number: number in filtered)
            groups = self._merged(shape, filtered)
        if len(groups) > MOST_AXES:
            raise ValueError(
                f"this filter takes at most {MOST_AXES - 1} axes of an array of the shape {shape}, "
                f"not {len(axes)}; name them with axes="
            )
        self.ordered = tuple(shape[number] for number in self.order)
        self.folded = tuple(math.prod(shape[number] for number in group) for group in groups) or (1,)
        self.axes = [groups.index([number]) for number in filtered]

    def _merged(self, shape: tuple[int, ...], filtered: list[int]) -> list[list[int]]:
        kept = [number for number in self.order if number in filtered or shape[number] != 1]
        runs = itertools.groupby(kept, lambda number: number if number in filtered else None)
        return [list(run) for _, run in runs]

    def fold(self, array: Array) -> Array:
        if self.order != sorted(self.order):
            array = array.transpose(self.order)
        return array if array.shape == self.folded else array.reshape(self.folded)

    def unfold(self, array: Array) -> Array:
        if array.shape != self.ordered:
            array = array.reshape(self.ordered)
        return array if self.order == sorted(self.order) else array.transpose(np.argsort(self.order).tolist())


class Call:
    """One call of a filter. `cells` is the input, and then the latest result."""

    def __init__(self, input: Input, output: Output, cval: float = 0.0, mask: object = None) -> None:
        self.cval = float(reals(cval, "cval"))
        self.output = output
        self.on_device = isinstance(input, Array)
        self.cells = upload(input, output, mask)
        self.ndim = self.cells.ndim
        if is_array(output):
            check_target(output, self.cells.shape, "output")
            output = output.dtype
        self.dtype = np.dtype(self.cells.dtype if output is None else output)
        self.scalar = scalar_of(self.dtype)

    def apply(self, axes: list[Axis], step: Step) -> "Call":
        folding = Folding(self.cells.shape, axes)
        modes, origins = [axis.mode for axis in axes], [axis.origin for axis in axes]
        options = _core.FilterOptions(modes, self.cval, origins, folding.axes, self.scalar)
        self.cells = folding.unfold(Array(step(folding.fold(self.cells).handle, axes, options)))
        return self

    def apply_separable(self, axes: list[Axis], step: Step) -> "Call":
        """For a filter that works axis by axis, and so takes any number of them."""
        count = MOST_AXES if self.ndim <= MOST_AXES else MOST_AXES - 1
        for first in range(0, max(len(axes), 1), count):
            self.apply(axes[first : first + count], step)
        return self

    def finish(self) -> Result:
        if is_array(self.output):
            self.cells.store(self.output)
            return self.output
        if self.on_device:
            return self.cells
        return self.cells.numpy().astype(self.dtype, copy=False)  # It may have the other byte order.
