"""widegrid.ndimage from NumPy to NumPy, transfers included: against CuPy, or without it, against SciPy."""

import argparse
import os
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import widegrid

type Cells = NDArray[Any]

# How many times as fast as CuPy the Gaussian of 16384² cells should be.
TARGET = 2


@dataclass(frozen=True)
class Case:
    function: str
    dtype: str
    arguments: tuple[int, ...] = ()
    # How far two results may differ, as a share of the largest value.
    tolerance: float = 0.0

    def __str__(self) -> str:
        return f"{self.function}({', '.join(map(str, (self.dtype, *self.arguments)))})"

    def cells(self, side: int) -> Cells:
        noise = np.random.default_rng(1).random((side, side), dtype=np.float32)
        if self.dtype == "bool":
            return noise < 0.999
        return (noise * 256).astype(self.dtype) if self.dtype == "uint8" else noise

    def call(self, ndimage: Any, cells: Any) -> Any:
        return getattr(ndimage, self.function)(cells, *self.arguments)


GAUSSIAN = Case("gaussian_filter", "float32", (4,), 2e-6)
CASES = [
    GAUSSIAN,
    Case("gaussian_filter", "uint8", (4,)),
    Case("uniform_filter", "float32", (15,), 2e-6),
    Case("sobel", "float32", (), 2e-6),
    Case("median_filter", "float32", (3,)),
    Case("maximum_filter", "float32", (5,)),
    Case("binary_erosion", "bool"),
    Case("distance_transform_edt", "bool"),
]


@dataclass(frozen=True)
class Timing:
    first: float
    median: float
    result: Cells


def measure(call: Callable[[], Cells], repeats: int) -> Timing:
    """Each call makes a fresh result. Freeing the one before is not timed."""
    seconds = []
    for _ in range(1 + repeats):
        result = np.empty(0)
        start = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - start)
    return Timing(seconds[0], statistics.median(seconds[1:]), result)


def find_peer() -> tuple[str, Callable[[Case, Cells], Cells]]:
    try:
        import cupy
        from cupyx.scipy import ndimage as on_gpu

        cupy.cuda.Device().synchronize()
    except Exception as error:  # CuPy has many ways to say that there is no GPU.
        print(f"without CuPy: {error}", file=sys.stderr)
        from scipy import ndimage

        return "SciPy", lambda case, cells: case.call(ndimage, cells)
    return "CuPy", lambda case, cells: case.call(on_gpu, cupy.asarray(cells)).get()


def compare(case: Case, cells: Cells, peer: Callable[[Case, Cells], Cells], repeats: int) -> bool:
    """Prints a row, and says whether the results agree."""
    ours = measure(lambda: case.call(widegrid.ndimage, cells), repeats)
    theirs = measure(lambda: peer(case, cells), repeats)
    rows = zip(ours.result, theirs.result, strict=True)
    distance = np.max([np.abs(a.astype(float) - b).max() for a, b in rows]) / np.abs(theirs.result).max()
    print(
        f"| {case} | {ours.first * 1e3:.0f} | {ours.median * 1e3:.1f} | {theirs.median * 1e3:.1f} "
        f"| {theirs.median / ours.median:.2f} | {distance:.1e} |",
        flush=True,
    )
    return bool(distance <= case.tolerance) and ours.result.dtype == theirs.result.dtype


def print_parts(cells: Cells, repeats: int) -> None:
    """Where the Gaussian's time goes. A fresh result costs page faults that a used one does not."""
    array = widegrid.asarray(cells)
    used = cells.copy()
    parts: dict[str, Callable[[], object]] = {
        "upload": lambda: widegrid.asarray(cells),
        "filter": lambda: GAUSSIAN.call(widegrid.ndimage, array),
        "download to a fresh array": array.numpy,
        "download to a used array": lambda: array.store(used),
    }
    for name, part in parts.items():
        seconds = []
        for _ in range(repeats):
            start = time.perf_counter()
            result = part()
            array.device.sync()
            seconds.append(time.perf_counter() - start)
            del result
        print(f"{name}: {statistics.median(seconds) * 1e3:.1f} ms")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, help="of the square; 16384 against CuPy, 4096 against SciPy")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    name, peer = find_peer()
    side = options.side or (16384 if name == "CuPy" else 4096)
    print(f"{side}² cells on {widegrid.default_device().adapter.name}, with {os.cpu_count()} cores\n")
    print(f"| Call | First, ms | widegrid, ms | {name}, ms | Speedup | Difference |\n{'|---' * 6}|")
    cases = [GAUSSIAN] if name == "CuPy" else CASES
    wrong = [str(case) for case in cases if not compare(case, case.cells(side), peer, options.repeats)]
    print(f"\nThe target is a speedup of {TARGET}.\n" if name == "CuPy" else "")
    print_parts(GAUSSIAN.cells(side), options.repeats)
    if wrong:
        print(f"results differ: {', '.join(wrong)}", file=sys.stderr)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
