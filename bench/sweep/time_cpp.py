"""Times widegrid through C++, by giving orders to the program of calls.cpp."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from arrays import least_seconds, make_inputs, samples
from cases import Case
from stencils import STENCILS
from time_peers import COMPARED_STEPS
from time_widegrid import KERNELS, Timing, Tuning


def saved_inputs(case: Case, folder: Path) -> list[str]:
    """The work, and then each parameter and its file."""
    files = {}
    for name, cells in make_inputs(case, np.asarray, lambda row, count: np.tile(row, (count, 1))).items():
        files[name] = str(folder / f"{name}.npy")
        np.save(files[name], cells)
    if case.dtype:
        return [case.work, "a", files["a"]]
    files |= {name: files[same] for name, same in STENCILS[case.work].aliases.items()}
    return [str(KERNELS / f"{case.work}.wgsl"), *(word for pair in files.items() for word in pair)]


def ask(process: subprocess.Popen[str], order: str) -> float:
    assert process.stdin and process.stdout
    print(order, file=process.stdin, flush=True)
    if reply := process.stdout.readline():
        return float(reply)
    raise RuntimeError(f"the C++ program ended with the status {process.wait()}")


def seconds_of_calls(process: subprocess.Popen[str], steps: int, count: int) -> float:
    return ask(process, f"time {count} {steps}")


def sampled_results(process: subprocess.Popen[str], case: Case, folder: Path) -> list[float]:
    count = int(ask(process, f"save {folder}/result"))
    results = [np.load(folder / f"result{i}.npy") for i in range(count)]
    on_host = case.work in ("sum", "argmax", "histogram")
    return samples([result.tolist() if on_host else result for result in results], np.asarray)


def time_cpp(program: Path, case: Case, limits: str, tuning: Tuning) -> dict[int, Timing]:
    """By the number of steps. The inputs go through files."""
    timings: dict[int, Timing] = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        words = [str(program), limits, tuning, *saved_inputs(case, folder)]
        with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            # The run that is compared comes first, while the fields are as they were loaded.
            for steps in sorted(case.steps, key=lambda steps: steps != COMPARED_STEPS):
                timed = partial(seconds_of_calls, process, steps)
                timing: Timing = {"cold": timed(1)}
                if not timings:
                    timing["samples"] = sampled_results(process, case, folder)
                timings[steps] = timing | {"seconds": least_seconds(timed)}
    return timings
