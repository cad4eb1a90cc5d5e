"""The benchmark's kernels (cli/bench/*.wgsl), written once for every array library."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

type Array = Any
type Fields = tuple[Array, ...]
type Offset = tuple[int, ...]
type Taps = tuple[tuple[Offset, float], ...]
# The weighted sum of an array's neighbours, with the edge cells repeated outside.
type Correlate = Callable[[Array, Taps], Array]


def diffusion(rank: int, rate: float, kept: float = 1.0) -> Taps:
    """`kept` times a cell, plus `rate` times its Laplacian."""
    faces = [offset for offset in product((-1, 0, 1), repeat=rank) if sum(map(abs, offset)) == 1]
    return (((0,) * rank, kept - 2 * rank * rate), *((offset, rate) for offset in faces))


HEAT = diffusion(2, 0.2)
HEAT_3D = diffusion(3, 0.125)
BOX: Taps = tuple((offset, 1 / 9) for offset in product((-1, 0, 1), repeat=2))
FEED, KILL = 0.055, 0.062
SUBSTRATE = diffusion(2, 0.16, kept=1 - FEED)
CATALYST = diffusion(2, 0.08, kept=1 - FEED - KILL)


def heat(correlate: Correlate, fields: Fields) -> Fields:
    return (correlate(fields[0], HEAT),)


def heat_3d(correlate: Correlate, fields: Fields) -> Fields:
    return (correlate(fields[0], HEAT_3D),)


def box(correlate: Correlate, fields: Fields) -> Fields:
    return (correlate(fields[0], BOX),)


def gray_scott(correlate: Correlate, fields: Fields) -> Fields:
    u, v = fields
    reaction = u * v * v
    return correlate(u, SUBSTRATE) - reaction + FEED, correlate(v, CATALYST) + reaction


def add(_: Correlate, fields: Fields) -> Fields:
    a, b = fields[:2]
    return a, b, a + b


@dataclass(frozen=True)
class Work:
    step: Callable[[Correlate, Fields], Fields]
    # How far two f32 results may differ after all steps. The libraries round their weights differently,
    # and that error adds up step by step.
    tolerance: float = 3e-5
    # The share of the samples that must be within the tolerance.
    quantile: float = 1.0
    neighbours: bool = True


WORKS = {
    "heat": Work(heat),
    "heat-3d": Work(heat_3d),
    "box": Work(box),
    # Growing patterns amplify rounding, without bound in the few places where they could go either way.
    "gray-scott": Work(gray_scott, tolerance=2e-3, quantile=0.99),
    "add": Work(add, tolerance=0, neighbours=False),
}

# How far results may differ for the works that read or add at random places. Those are not written once,
# since each library has its own calls for them. f32 sums depend on the order of their terms.
RANDOM_ACCESS = {"gather": 0.0, "scatter-u32": 0.0, "scatter-f32": 2e-4}

# Cases that are timed and checked against another of widegrid's, not against the peers.
BASELINES = {
    "copy-texture": "copy-buffer",
    "heat-texture": "heat-buffer",
    "add-default": "add-native",
    "heat-streamed": "heat-resident",
}


def tolerance(work: str) -> float:
    """A work that is not listed only moves values, and must be exact."""
    return WORKS[work].tolerance if work in WORKS else RANDOM_ACCESS.get(work, 0.0)
