"""The cases of cli/bench/algorithms/algorithm.hpp, as each library's users would write them."""

from collections.abc import Callable
from dataclasses import dataclass

from peers import NdimagePeer, Peer, Torch
from works import Array, Fields

# The ordinary calls for each case, by name.
type Calls = dict[str, dict[str, Callable[..., Array]]]

# Stands for f32 noise among a case's inputs, where a number is the share of a mask that is true.
NOISE = None


@dataclass(frozen=True)
class Algorithm:
    inputs: tuple[float | None, ...] = (NOISE,)
    # How far two results may differ, as a share of the largest value.
    tolerance: float = 0.0


ALGORITHMS = {
    "sum": Algorithm(tolerance=2e-6),
    # NumPy adds one term after another in f32.
    "scan": Algorithm(tolerance=1e-4),
    "select": Algorithm((NOISE, 0.5)),
    "histogram": Algorithm(),
    "transpose": Algorithm(),
    "sort": Algorithm(),
    "argsort": Algorithm(),
    "gaussian": Algorithm(tolerance=2e-6),
    "median": Algorithm(),
    "maximum": Algorithm(),
    "edt-2d": Algorithm((0.999,), tolerance=1e-6),
    "edt-3d": Algorithm((0.999,), tolerance=1e-6),
}


def make_inputs(peer: Peer, work: str, shape: tuple[int, ...]) -> Fields:
    """What cli/bench/noise.cpp makes."""
    shares = ALGORITHMS[work].inputs
    noises = [peer.noise(shape, seed, 1.0) for seed in range(1, len(shares) + 1)]
    return tuple(x if share is NOISE else x < share for x, share in zip(noises, shares, strict=True))


def torch_calls(peer: Torch) -> Calls:
    torch = peer.xp
    return {
        "sum": {"sum": torch.sum},
        "scan": {"cumsum": lambda x: x.cumsum(0)},
        "select": {"x[mask]": lambda x, mask: x[mask], "masked_select": torch.masked_select},
        "histogram": {"histc": lambda x: torch.histc(x, 256, 0, 1).long()},
        "transpose": {"contiguous": lambda x: x.T.contiguous()},
        "sort": {"sort": lambda x: x.sort().values},
        "argsort": {"argsort": lambda x: x.argsort(stable=True)},
        # A reflected cell is in the window anyway, so padding changes no maximum.
        "maximum": {"max_pool2d": lambda x: torch.nn.functional.max_pool2d(x[None], 5, 1, 2)[0]},
    }


def numpy_calls(peer: NdimagePeer) -> Calls:
    xp, ndimage = peer.xp, peer.ndimage
    return {
        "sum": {"sum": xp.sum},
        "scan": {"cumsum": xp.cumsum},
        "select": {"x[mask]": lambda x, mask: x[mask]},
        "histogram": {"histogram": lambda x: xp.histogram(x, 256, (0, 1))[0]},
        "transpose": {"ascontiguousarray": lambda x: xp.ascontiguousarray(x.T)},
        "sort": {"sort": xp.sort},
        "argsort": {"argsort": lambda x: xp.argsort(x, kind="stable")},
        "gaussian": {"gaussian_filter": lambda x: ndimage.gaussian_filter(x, 4)},
        "median": {"median_filter": lambda x: ndimage.median_filter(x, 3)},
        "maximum": {"maximum_filter": lambda x: ndimage.maximum_filter(x, 5)},
        "edt-2d": {"distance_transform_edt": peer.distances},
        "edt-3d": {"distance_transform_edt": peer.distances},
    }


def calls_of(peer: Peer, work: str) -> dict[str, Callable[..., Array]]:
    """Empty if the library has no call for it."""
    if isinstance(peer, Torch):
        return torch_calls(peer).get(work, {})
    return numpy_calls(peer)[work] if isinstance(peer, NdimagePeer) else {}
