"""`widegrid run` from one file to another under a memory budget, against `cp`.

Both read from the page cache, and both times include syncing the new file to the disk.
"""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from grid_files import ROW_BYTES, check_doubled, double, write_grid

# Each case's rows, at full size and small.
CASES = {"file-1.6gib": (13120, 224), "file-16gib": (131072, 2240)}
# On a disk so slow that one round takes longer, there is no second.
MOST_SECONDS_TO_REPEAT = 15


def sync(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())


def seconds_to_write(target: Path, write: Callable[[], object]) -> float:
    target.unlink(missing_ok=True)
    start = time.perf_counter()
    write()
    sync(target)
    return time.perf_counter() - start


def measure(name: str, command: list[str], small: bool, disk: Path) -> dict[str, float]:
    """`command` is `widegrid run` with its device options. The files go in the folder `disk`."""
    rows = CASES[name][small]
    command = [*command, "--memory", "16MiB" if small else "1GiB"]
    copies: list[float] = []
    runs: list[float] = []
    peaks: list[int] = []
    with tempfile.TemporaryDirectory(dir=disk) as folder:
        source, target = Path(folder, "in.npy"), Path(folder, "out.npy")
        write_grid(source, rows)
        sync(source)
        copy = ["cp", "--reflink=never", str(source), str(target)]
        for _ in range(2):
            copies.append(seconds_to_write(target, lambda: subprocess.run(copy, check=True)))
            runs.append(seconds_to_write(target, lambda: peaks.append(double(command, source, target))))
            check_doubled(target, rows)
            if copies[-1] + runs[-1] > MOST_SECONDS_TO_REPEAT:
                break
    return {
        "file_bytes": rows * ROW_BYTES,
        "seconds": statistics.median(runs),
        "cp_seconds": statistics.median(copies),
        "peak_bytes": max(peaks),
        "rounds": len(runs),
    }
