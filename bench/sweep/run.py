"""Sweeps kernels and algorithms over inputs that nothing was tuned for, beside PyTorch and CuPy.

It needs a CUDA GPU with 64 GB. The exit status is 1 if widegrid fails or disagrees with a peer.
"""

import argparse
import json
import re
import statistics
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from cases import LARGE_CELLS, Case, all_cases
from stencils import STENCILS
from time_cpp import time_cpp
from time_peers import time_peers
from time_widegrid import Timing, Tuning, time_case, time_command

import widegrid as wg

LIMITS: tuple[Literal["native", "default"], ...] = ("native", "default")
# For warm calls under native limits. Default limits get DEFAULT_SHARE of each.
LEAST_RATIO, LEAST_MEAN, DEFAULT_SHARE = 0.8, 3.0, 0.6


@dataclass
class Row:
    case: str
    cells: int
    steps: int
    limits: str
    interface: str
    seconds: float
    cold: float
    schedule: str
    peer: str
    ratio: float

    def __str__(self) -> str:
        return (
            f"{self.case:28} {self.steps:5} {self.limits:8} {self.interface:6} "
            f"{self.seconds * 1e3:10.3f} ms, cold {self.cold * 1e3:7.0f}  "
            f"{self.ratio:6.2f} x {self.peer:8} {self.schedule}"
        )


def agrees(case: Case, ours: list[float], theirs: list[float]) -> bool:
    # CuPy's filters of bytes round at other places.
    tolerance = (
        STENCILS[case.work].tolerance
        if not case.dtype
        else 1
        if case.work == "gaussian" and case.dtype == "uint8"
        else 1e-3
    )
    relative = 1e-3 if case.dtype.startswith("float") else 0
    return len(ours) == len(theirs) and np.allclose(ours, theirs, relative, tolerance)


def rows_of(
    case: Case,
    limits: str,
    interface: str,
    timings: dict[int, Timing],
    peers: dict[str, Any],
    failures: list[str],
) -> list[Row]:
    best = min(peers, key=lambda name: peers[name]["seconds"], default="")
    rows = []
    for steps, timing in sorted(timings.items()):
        ratio = peers[best]["seconds"] * steps / timing["seconds"] if best else float("nan")
        rows.append(
            Row(
                case.name,
                case.cells,
                steps,
                limits,
                interface,
                timing["seconds"],
                timing["cold"],
                timing.get("schedule", ""),
                best,
                ratio,
            )
        )
        if best and "samples" in timing and not agrees(case, timing["samples"], peers[best]["samples"]):
            failures.append(f"{case.name}, {limits}, {interface}: differs from {best}")
    return rows


def summarise(rows: list[Row]) -> None:
    for limits, interface in sorted({(row.limits, row.interface) for row in rows}, reverse=True):
        share = 1 if limits == "native" else DEFAULT_SHARE
        large = [
            row
            for row in rows
            if (row.limits, row.interface) == (limits, interface) and row.peer and row.cells >= LARGE_CELLS
        ]
        slow = sorted((row for row in large if row.ratio < share * LEAST_RATIO), key=lambda row: row.ratio)
        print(
            f"\n{interface}, {limits} limits: "
            f"{len(slow)} of {len(large)} large cases are below {share * LEAST_RATIO:g} x"
        )
        print(*slow, sep="\n")
        if long := [row.ratio for row in large if row.steps >= 100]:
            print(f"many steps: {statistics.geometric_mean(long):.2f} x, against {share * LEAST_MEAN:g} x")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="of the cases' names, such as 'wave|/tall'")
    parser.add_argument("--widegrid", type=Path, help="the command, to time its whole process too")
    parser.add_argument("--cpp", type=Path, help="the program of calls.cpp, to time calls in C++ too")
    parser.add_argument("--limits", choices=LIMITS, help="only these")
    parser.add_argument("--tune", action="store_true", help="try every schedule first")
    parser.add_argument("--peers", type=Path, help="take the peers' times from an earlier output")
    parser.add_argument("--output", type=Path, default=Path("sweep.json"))
    given = parser.parse_args()
    cases = [case for case in all_cases() if re.search(given.pattern, case.name)]
    peers = json.loads(given.peers.read_text())["peers"] if given.peers else time_peers(cases)
    tuning: Tuning = "now" if given.tune else "never"
    rows: list[Row] = []
    failures: list[str] = []
    commands: dict[str, Any] = {}

    def save() -> None:
        results = {
            "peers": peers,
            "rows": [asdict(row) for row in rows],
            "commands": commands,
            "failures": failures,
        }
        given.output.write_text(json.dumps(results))

    for limits in [given.limits] if given.limits else LIMITS:
        device = wg.Device(limits=limits)
        for case in cases:
            save()
            try:
                timings = {"Python": time_case(device, case, tuning)}
                # Larger inputs would take long to pass through files, and their calls dwarf any interface.
                if given.cpp and case.is_compared:
                    timings["C++"] = time_cpp(given.cpp, case, limits, tuning)
            except (ValueError, RuntimeError, MemoryError, BrokenPipeError) as error:
                failures.append(f"{case.name}, {limits}: {error}")
                continue
            for interface, by_steps in timings.items():
                measured = rows_of(case, limits, interface, by_steps, peers[case.name], failures)
                print(*measured, sep="\n", flush=True)
                rows += measured
            if given.widegrid and limits == "native" and case.is_run_as_command:
                commands[case.name] = times = time_command(given.widegrid, device, case)
                print(f"{case.name}: process {times['process']:.2f} s, steps {times['steps']:.2f} s")
    save()
    summarise(rows)
    print(*failures, sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
