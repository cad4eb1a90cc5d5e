"""The filters that pick a cell of the window."""

import math
import operator
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from ._arguments import (
    Axis,
    Input,
    Integers,
    Modes,
    Output,
    Result,
    box,
    check_line,
    each,
    filtered_axes,
    footprint_of,
    natural,
    placed,
    window_of,
)
from ._call import Call

Extreme = Callable[[_core.Array, _core.FilterWindow, _core.FilterOptions], _core.Array]


def _extreme(
    call: Call, filter: Extreme, size: Integers | None, footprint: ArrayLike | None, axes: list[Axis]
) -> Result:
    covered = footprint_of(size, footprint)
    if covered is None or (covered.size > 0 and covered.all()):
        axes = box(axes, size if covered is None else covered.shape)
        return call.apply_separable(
            axes, lambda cells, part, options: filter(cells, window_of(part), options)
        ).finish()
    axes = placed(axes, call.ndim, covered.shape, "footprint")
    return call.apply(
        axes, lambda cells, _, options: filter(cells, window_of(axes, covered), options)
    ).finish()


def _ranked(
    call: Call,
    rank_among: Callable[[int], int],
    size: Integers | None,
    footprint: ArrayLike | None,
    axes: list[Axis],
) -> Result:
    covered = footprint_of(size, footprint)
    if covered is None:
        shape = tuple(natural(side, "size", 1) for side in each(size, len(axes), "size"))
        count = math.prod(shape)
    else:
        shape, count = covered.shape, int(np.count_nonzero(covered))
    axes = placed(axes, call.ndim, shape, "footprint")
    rank, window = rank_among(count), window_of(axes, covered)
    return call.apply(
        axes, lambda cells, _, options: _core.rank_filter(cells, rank, window, options)
    ).finish()


def minimum_filter(
    input: Input,
    size: Integers | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Integers | None = None,
) -> Result:
    """The least cell of a box of `size`, or of the footprint."""
    call = Call(input, output, cval)
    return _extreme(call, _core.minimum_filter, size, footprint, filtered_axes(call.ndim, axes, mode, origin))


def minimum_filter1d(
    input: Input,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Result:
    """`minimum_filter` along one axis."""
    check_line(size, origin)
    return minimum_filter(input, size, output=output, mode=mode, cval=cval, origin=origin, axes=[axis])


def maximum_filter(
    input: Input,
    size: Integers | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Integers | None = None,
) -> Result:
    """The greatest cell of a box of `size`, or of the footprint."""
    call = Call(input, output, cval)
    return _extreme(call, _core.maximum_filter, size, footprint, filtered_axes(call.ndim, axes, mode, origin))


def maximum_filter1d(
    input: Input,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Result:
    """`maximum_filter` along one axis."""
    check_line(size, origin)
    return maximum_filter(input, size, output=output, mode=mode, cval=cval, origin=origin, axes=[axis])


def median_filter(
    input: Input,
    size: Integers | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Integers | None = None,
) -> Result:
    """The middle cell of the sorted window; of two, the upper."""
    call = Call(input, output, cval)
    return _ranked(
        call, lambda count: count // 2, size, footprint, filtered_axes(call.ndim, axes, mode, origin)
    )


def rank_filter(
    input: Input,
    rank: int,
    size: Integers | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Integers | None = None,
) -> Result:
    """The cell at `rank` in the sorted window: 0 is the least, and -1 the greatest."""
    rank = operator.index(rank)
    call = Call(input, output, cval)
    return _ranked(call, lambda _: rank, size, footprint, filtered_axes(call.ndim, axes, mode, origin))


def percentile_filter(
    input: Input,
    percentile: float,
    size: Integers | None = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Integers | None = None,
) -> Result:
    """The cell at a percentile of the sorted window. A negative one counts from 100."""
    if not -100 <= percentile <= 100:
        raise ValueError(f"the percentile must be from -100 to 100, not {percentile}")
    share = float(percentile) + (100 if percentile < 0 else 0)
    call = Call(input, output, cval)
    return _ranked(
        call,
        lambda count: min(int(count * share / 100), count - 1),
        size,
        footprint,
        filtered_axes(call.ndim, axes, mode, origin),
    )
