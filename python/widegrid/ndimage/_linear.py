"""The filters that are weighted sums."""

import functools
from collections.abc import Callable, Iterable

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
    axis_number,
    box,
    check_line,
    each,
    filtered_axes,
    natural,
    placed,
    reals,
    window_of,
)
from ._call import MOST_AXES, Call

Weighted = Callable[[_core.Array, _core.FilterWindow, _core.FilterOptions], _core.Array]
Gradient = Callable[[_core.Array, int, _core.FilterOptions], _core.Array]


def _weigh(call: Call, filter: Weighted, weights: ArrayLike, axes: list[Axis]) -> Result:
    values = reals(weights, "weights")
    axes = placed(axes, call.ndim, values.shape, "weights")
    return call.apply(
        axes, lambda cells, _, options: filter(cells, window_of(axes, values), options)
    ).finish()


def _weigh_line(call: Call, filter: Weighted, weights: ArrayLike, axis: Axis) -> Call:
    values = reals(weights, "weights")
    if values.ndim != 1:
        raise ValueError(f"the weights must have one axis, not the shape {values.shape}")
    window = window_of([axis._replace(side=values.size)], values)
    return call.apply([axis], lambda cells, _, options: filter(cells, window, options))


def _gradient(call: Call, filter: Gradient, middle: int, axis: int, mode: Modes) -> Result:
    axes = filtered_axes(call.ndim, None, mode)
    number = axis_number(axis, call.ndim)
    if call.ndim <= MOST_AXES:
        return call.apply(axes, lambda cells, _, options: filter(cells, number, options)).finish()
    scalar = call.scalar
    if scalar == "bool":
        call.scalar = "u8"  # Between the axes, SciPy keeps the whole byte.
    _weigh_line(call, _core.correlate1d, [-1, 0, 1], axes.pop(number))
    for other in axes:
        _weigh_line(call, _core.correlate1d, [1, middle, 1], other)
    if scalar != call.scalar:
        call.scalar = scalar
        _weigh_line(call, _core.correlate1d, [1], axes[0])
    return call.finish()


def correlate(
    input: Input,
    weights: ArrayLike,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Integers | None = None,
) -> Result:
    """The sum of the window around each cell, times `weights`."""
    call = Call(input, output, cval)
    return _weigh(call, _core.correlate, weights, filtered_axes(call.ndim, axes, mode, origin))


def correlate1d(
    input: Input,
    weights: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Result:
    """`correlate` along one axis."""
    call = Call(input, output, cval)
    (line,) = filtered_axes(call.ndim, [axis], mode, origin)
    return _weigh_line(call, _core.correlate1d, weights, line).finish()


def convolve(
    input: Input,
    weights: ArrayLike,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Integers | None = None,
) -> Result:
    """`correlate` with the weights reversed."""
    call = Call(input, output, cval)
    return _weigh(call, _core.convolve, weights, filtered_axes(call.ndim, axes, mode, origin))


def convolve1d(
    input: Input,
    weights: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Result:
    """`convolve` along one axis."""
    call = Call(input, output, cval)
    (line,) = filtered_axes(call.ndim, [axis], mode, origin)
    return _weigh_line(call, _core.convolve1d, weights, line).finish()


@functools.lru_cache(maxsize=1024)
def _exp(x: float) -> float:
    """NumPy's, whose last bits SciPy's weights have."""
    return float(np.exp(x))


def gaussian_filter(
    input: Input,
    sigma: float | Iterable[float],
    order: Integers = 0,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | Iterable[int | None] | None = None,
    axes: Integers | None = None,
) -> Result:
    """A Gaussian blur, or its derivative of `order`. It reaches `radius` cells, or else `truncate` sigmas."""
    call = Call(input, output, cval)
    lines = filtered_axes(call.ndim, axes, mode)
    sigmas = reals(each(sigma, len(lines), "sigma"), "sigma").tolist()
    orders = [natural(item, "order") for item in each(order, len(lines), "order")]
    radii = [item if item is None else natural(item, "radius") for item in each(radius, len(lines), "radius")]

    def step(cells: _core.Array, part: list[Axis], options: _core.FilterOptions) -> _core.Array:
        at = [lines.index(line) for line in part]
        gaussian = _core.Gaussian(
            [sigmas[i] for i in at], [orders[i] for i in at], float(truncate), [radii[i] for i in at], _exp
        )
        return _core.gaussian_filter(cells, gaussian, options)

    return call.apply_separable(
        [line for line, width in zip(lines, sigmas, strict=True) if width != 0], step
    ).finish()


def gaussian_filter1d(
    input: Input,
    sigma: float,
    axis: int = -1,
    order: int = 0,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | None = None,
) -> Result:
    """`gaussian_filter` along one axis."""
    return gaussian_filter(input, sigma, order, output, mode, cval, truncate, radius=radius, axes=[axis])


def uniform_filter(
    input: Input,
    size: Integers = 3,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Integers | None = None,
) -> Result:
    """The mean of a box around each cell."""
    call = Call(input, output, cval)
    return call.apply_separable(
        box(filtered_axes(call.ndim, axes, mode, origin), size),
        lambda cells, part, options: _core.uniform_filter(cells, [axis.side for axis in part], options),
    ).finish()


def uniform_filter1d(
    input: Input,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Result:
    """`uniform_filter` along one axis."""
    check_line(size, origin)
    return uniform_filter(input, size, output=output, mode=mode, cval=cval, origin=origin, axes=[axis])


def sobel(
    input: Input, axis: int = -1, output: Output = None, mode: Modes = "reflect", cval: float = 0.0
) -> Result:
    """The central difference along `axis`, smoothed by 1, 2, 1 along the others."""
    return _gradient(Call(input, output, cval), _core.sobel, 2, axis, mode)


def prewitt(
    input: Input, axis: int = -1, output: Output = None, mode: Modes = "reflect", cval: float = 0.0
) -> Result:
    """The central difference along `axis`, smoothed by 1, 1, 1 along the others."""
    return _gradient(Call(input, output, cval), _core.prewitt, 1, axis, mode)


def laplace(
    input: Input,
    output: Output = None,
    mode: Modes = "reflect",
    cval: float = 0.0,
    *,
    axes: Integers | None = None,
) -> Result:
    """The sum of the second differences along the axes."""
    call = Call(input, output, cval)
    return call.apply(
        filtered_axes(call.ndim, axes, mode), lambda cells, _, options: _core.laplace(cells, options)
    ).finish()
