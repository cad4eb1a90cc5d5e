"""What Python adds: a large job beside the same in C++, a small call, and the import.

usage: python_calls.py WIDEGRID
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import widegrid as wg

HEAT = Path(__file__).resolve().parent.parent / "cli/bench/heat.wgsl"


def median_seconds(task: Callable[[], object], calls: int = 1) -> float:
    device, times = wg.default_device(), []
    for _ in range(6):
        device.sync()
        start = time.perf_counter()
        for _ in range(calls):
            task()
        device.sync()
        times.append((time.perf_counter() - start) / calls)
    return statistics.median(times[1:])


def import_seconds() -> float:
    program = "import numpy, time; t = time.perf_counter(); import widegrid; print(time.perf_counter() - t)"
    return statistics.median(
        float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(5)
    )


def main() -> None:
    command = [sys.argv[1], "bench", "heat-native", "sort-native", "--json", "--quiet"]
    heat_case, sort_case = json.loads(subprocess.check_output(command))["cases"]
    heat, generator = wg.Kernel(HEAT), np.random.default_rng(0)
    u = wg.asarray(generator.random(heat_case["shape"], np.float32))
    keys = wg.asarray(generator.random(sort_case["shape"], np.float32))
    for case, seconds in [
        (heat_case, median_seconds(lambda: heat(u=u, steps=heat_case["steps"], tuning="never"))),
        (sort_case, median_seconds(lambda: wg.sort(keys), 3)),
    ]:
        print(f"{case['name']}: {seconds * 1e3:.2f} ms, {case['seconds'] / seconds:.1%} of the rate in C++")
    small = wg.zeros((256, 256))
    call = median_seconds(lambda: heat(u=small, alpha=0.1), 1000)
    print(f"a warm kernel call on 256x256: {call * 1e6:.1f} us")
    print(f"a warm a + 1 on the same: {median_seconds(lambda: small + 1, 1000) * 1e6:.1f} us")
    print(f"u * 2 + u, large: {median_seconds(lambda: u * 2 + u, 10) * 1e3:.2f} ms")
    print(f"import widegrid, after NumPy: {import_seconds() * 1e3:.0f} ms")


if __name__ == "__main__":
    main()
