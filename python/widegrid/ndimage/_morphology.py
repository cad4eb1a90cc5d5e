"""Binary morphology and the distance transform."""

import operator
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._array import Array
from ._arguments import (
    Input,
    Integers,
    Output,
    Result,
    each,
    filtered_axes,
    placed,
    reals,
    window_of,
)
from ._call import Call, Folding, check_target, is_array, upload

Morphology = Callable[[_core.Array, _core.MorphologyOptions], _core.Array]


def generate_binary_structure(rank: int, connectivity: int) -> NDArray[np.bool_]:
    """A cube of side 3: true where at most `connectivity` coordinates differ from the centre's."""
    differing = np.count_nonzero(np.indices([3] * max(rank, 0)) != 1, axis=0)
    return np.asarray(differing <= max(connectivity, 1))


def _morph(
    filters: list[Morphology],
    input: Input,
    structure: ArrayLike | None,
    iterations: int,
    mask: Input,
    output: Output,
    border_value: int,
    origin: Integers,
    axes: Integers | None,
) -> Result:
    if not is_array(output):
        if output is not None and np.dtype(output) != np.bool_:
            warnings.warn(
                "as in SciPy, the result is bool unless output is an array", UserWarning, stacklevel=3
            )
        output = bool
    call = Call(input, output, mask=mask)
    lines = filtered_axes(call.ndim, axes, "constant", origin)
    covered = (
        generate_binary_structure(len(lines), 1) if structure is None else np.asarray(structure, dtype=bool)
    )
    lines = placed(lines, call.ndim, covered.shape, "structure")
    folding = Folding(call.cells.shape, lines)
    if mask is not None:
        mask = upload(mask, call.cells)
        check_target(mask, call.cells.shape, "the mask")
        mask = folding.fold(mask).handle
    options = _core.MorphologyOptions(
        window_of(lines, covered),
        operator.index(iterations),
        mask,
        bool(border_value),
        [line.origin for line in lines],
        folding.axes,
        call.scalar,
    )
    cells = folding.fold(call.cells).handle
    for filter in filters:
        cells = filter(cells, options)
    call.cells = folding.unfold(Array(cells))
    return call.finish()


def binary_erosion(
    input: Input,
    structure: ArrayLike | None = None,
    iterations: int = 1,
    mask: Input = None,
    output: Output = None,
    border_value: int = 0,
    origin: Integers = 0,
    brute_force: bool = False,
    *,
    axes: Integers | None = None,
) -> Result:
    """True where the structure covers only cells that are not zero.

    `iterations` below 1 repeats until nothing changes. Only cells where `mask` is true may change.
    The result is the same with and without `brute_force`.
    """
    return _morph(
        [_core.binary_erosion], input, structure, iterations, mask, output, border_value, origin, axes
    )


def binary_dilation(
    input: Input,
    structure: ArrayLike | None = None,
    iterations: int = 1,
    mask: Input = None,
    output: Output = None,
    border_value: int = 0,
    origin: Integers = 0,
    brute_force: bool = False,
    *,
    axes: Integers | None = None,
) -> Result:
    """True where the reversed structure covers a cell that is not zero.

    `iterations` below 1 repeats until nothing changes. Only cells where `mask` is true may change.
    The result is the same with and without `brute_force`.
    """
    return _morph(
        [_core.binary_dilation], input, structure, iterations, mask, output, border_value, origin, axes
    )


def binary_opening(
    input: Input,
    structure: ArrayLike | None = None,
    iterations: int = 1,
    output: Output = None,
    origin: Integers = 0,
    mask: Input = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Integers | None = None,
) -> Result:
    """`binary_erosion`, and then `binary_dilation`."""
    return _morph(
        [_core.binary_erosion, _core.binary_dilation],
        input,
        structure,
        iterations,
        mask,
        output,
        border_value,
        origin,
        axes,
    )


def binary_closing(
    input: Input,
    structure: ArrayLike | None = None,
    iterations: int = 1,
    output: Output = None,
    origin: Integers = 0,
    mask: Input = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Integers | None = None,
) -> Result:
    """`binary_dilation`, and then `binary_erosion`."""
    return _morph(
        [_core.binary_dilation, _core.binary_erosion],
        input,
        structure,
        iterations,
        mask,
        output,
        border_value,
        origin,
        axes,
    )


def _check_result(target: Any, wanted: bool, shape: tuple[int, ...], dtype: type, name: str) -> None:
    if target is None:
        return
    if not wanted:
        raise ValueError(f"{name} is given, so return_{name} must be true")
    if not is_array(target) or np.dtype(target.dtype).type is not dtype:
        raise ValueError(f"{name} must be an array of {np.dtype(dtype)}")
    check_target(target, shape, name)


def distance_transform_edt(
    input: Input,
    sampling: float | Iterable[float] | None = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: Output = None,
    indices: Output = None,
) -> Result:
    """The distance from each cell to the nearest zero, that zero's coordinates, or both.

    Those that go into `distances` or `indices` are not returned. Without any zero they are infinite and -1.
    """
    if not (return_distances or return_indices):
        raise ValueError("return_distances or return_indices must be true")
    mask = upload(input, distances, indices)
    if mask.ndim == 0:
        mask = mask.reshape((1,))
    _check_result(distances, return_distances, mask.shape, np.float64, "distances")
    _check_result(indices, return_indices, (mask.ndim, *mask.shape), np.int32, "indices")
    spacings = [] if sampling is None else each(sampling, mask.ndim, "sampling")
    options = _core.DistanceOptions(reals(spacings, "sampling").tolist())
    if return_indices:
        lengths, sites = _core.nearest_sites(mask.handle, options)
        results = [(lengths, distances), (sites, indices)] if return_distances else [(sites, indices)]
    else:
        results = [(_core.distance_transform(mask.handle, options), distances)]
    returned = []
    for cells, target in results:
        if target is None:
            returned.append(Array(cells) if isinstance(input, Array) else Array(cells).numpy())
        else:
            Array(cells).store(target)
    return returned[0] if len(returned) == 1 else tuple(returned) or None
