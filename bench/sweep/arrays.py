"""Inputs, samples and times, in the same way for every library."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from cases import Case

type Array = Any

# A prime, so that the pattern of a large array lines up with none of its rows.
PATTERN_CELLS = 1_000_003


def pattern(dtype: str, levels: int, seed: int) -> Array:
    generator = np.random.default_rng(seed)
    if dtype == "bool":
        return generator.random(PATTERN_CELLS) < 0.99
    if dtype.startswith("float"):
        return generator.random(PATTERN_CELLS).astype(dtype)
    return generator.integers(0, levels, PATTERN_CELLS).astype(dtype)


def make_inputs(
    case: Case, upload: Callable[[Array], Array], repeat: Callable[[Array, int], Array]
) -> dict[str, Array]:
    """`repeat` gives that many copies of a row, as the rows of a new array on the device."""
    inputs = {}
    for seed, (name, (shape, dtype, levels)) in enumerate(case.inputs().items()):
        count = math.prod(shape)
        copies = repeat(upload(pattern(dtype, levels, seed)), -(-count // PATTERN_CELLS))
        inputs[name] = copies.reshape(-1)[:count].reshape(shape)
    return inputs


def samples(results: list[Array], download: Callable[[Array], Array]) -> list[float]:
    """Both ends of each result, and cells all through it."""
    numbers: list[float] = []
    for result in results:
        if isinstance(result, int | float | list):
            numbers += np.ravel(result).tolist()
            continue
        flat = result.reshape(-1)
        for part in (flat[:40], flat[-40:], flat[:: max(flat.shape[0] // 101, 1)]):
            numbers += np.asarray(download(part), np.float64).tolist()
    return numbers


def seconds_of(call: Callable[[], object], sync: Callable[[], object]) -> float:
    sync()
    start = time.perf_counter()
    call()
    sync()
    return time.perf_counter() - start


def least_seconds(timed: Callable[[int], float]) -> float:
    """For one call, given the time of so many in a row. The least counts, as an idle GPU starts slowly."""
    once = timed(1)
    count = min(math.ceil(0.015 / once), 200)
    return min(once, *(timed(count) / count for _ in range(1 if once > 0.1 else 4)))


def warm_seconds(call: Callable[[], object], sync: Callable[[], object]) -> float:
    def repeat(count: int) -> None:
        for _ in range(count):
            call()

    return least_seconds(lambda count: seconds_of(lambda: repeat(count), sync))
