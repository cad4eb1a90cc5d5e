"""The algorithms, as each library spells them. Single numbers and histograms go to the host."""

from collections.abc import Callable
from typing import Any

type Array = Any
type Calls = dict[str, Callable[[Array], Array]]


def numpy_calls(xp: Any, ndimage: Any) -> Calls:
    """For CuPy and for widegrid, whose views are copies from the start."""
    return {
        "sum": lambda a: xp.sum(a).item(),
        "row-sums": lambda a: xp.sum(a, axis=1),
        "column-sums": lambda a: xp.sum(a, axis=0),
        "argmax": lambda a: xp.argmax(a).item(),
        "scan": xp.cumsum,
        "select": lambda a: a[a > 0.5],
        "histogram": lambda a: xp.histogram(a, 128, (0, 128 if a.dtype.kind == "u" else 1))[0].tolist(),
        "sort": xp.sort,
        "argsort": lambda a: xp.argsort(a, kind="stable"),
        "transpose": (lambda a: xp.ascontiguousarray(a.T)) if xp.__name__ == "cupy" else xp.transpose,
        "gaussian": lambda a: ndimage.gaussian_filter(a, 2),
        "uniform": lambda a: ndimage.uniform_filter(a, 9),
        "median": lambda a: ndimage.median_filter(a, 5),
        "maximum": lambda a: ndimage.maximum_filter(a, 3),
        "distance": ndimage.distance_transform_edt,
    }


def torch_calls(torch: Any) -> Calls:
    return {
        "sum": lambda a: a.sum().item(),
        "row-sums": lambda a: a.sum(1),
        "column-sums": lambda a: a.sum(0),
        "argmax": lambda a: a.argmax().item(),
        "scan": lambda a: a.cumsum(0),
        "select": lambda a: a[a > 0.5],
        "histogram": lambda a: (
            torch.histc(a, 128, 0, 1) if a.is_floating_point() else torch.bincount(a, minlength=128)
        ).tolist(),
        "sort": lambda a: a.sort().values,
        "argsort": lambda a: a.argsort(stable=True),
        "transpose": lambda a: a.T.contiguous(),
        # A reflected cell is in the window anyway, so padding changes no maximum.
        "maximum": lambda a: torch.nn.functional.max_pool2d(a[None], 3, 1, 1)[0],
    }
