"""Times widegrid through Python, and a kernel's whole command."""

import json
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from arrays import make_inputs, samples, seconds_of, warm_seconds
from calls import numpy_calls
from cases import Case
from stencils import STENCILS
from time_peers import COMPARED_STEPS

import widegrid as wg

type Timing = dict[str, Any]
type Tuning = Literal["never", "now"]

KERNELS = Path(__file__).parent / "kernels"


def inputs_on(device: wg.Device, case: Case) -> dict[str, Any]:
    def repeat(row: Any, count: int) -> Any:
        return wg.broadcast_to(row, (count, row.size))

    return {
        name: a.copy()
        for name, a in make_inputs(case, lambda a: wg.asarray(a, device=device), repeat).items()
    }


def time_stencil(device: wg.Device, case: Case, tuning: Tuning) -> dict[int, Timing]:
    kernel = wg.Kernel(KERNELS / f"{case.work}.wgsl")
    fields: dict[str, Any] = {}
    timings: dict[int, Timing] = {}
    for steps in case.steps:
        if case.is_compared or not fields:
            fields = inputs_on(device, case)
        aliases = {name: fields[same] for name, same in STENCILS[case.work].aliases.items()}
        call = partial(kernel, **fields, **aliases, steps=steps, tuning=tuning)
        device.sync()
        start = time.perf_counter()
        schedule = call().schedule
        device.sync()
        timing: Timing = {"cold": time.perf_counter() - start, "schedule": schedule}
        if steps == COMPARED_STEPS and case.is_compared:
            timing["samples"] = samples(list(fields.values()), np.asarray)
        timing["seconds"] = warm_seconds(call, device.sync)
        timings[steps] = timing
    return timings


def time_algorithm(device: wg.Device, case: Case) -> dict[int, Timing]:
    a, call = inputs_on(device, case)["a"], numpy_calls(wg, wg.ndimage)[case.work]
    cold = seconds_of(lambda: call(a), device.sync)
    found = samples([call(a)], np.asarray)
    return {1: {"cold": cold, "seconds": warm_seconds(lambda: call(a), device.sync), "samples": found}}


def time_case(device: wg.Device, case: Case, tuning: Tuning) -> dict[int, Timing]:
    """By the number of steps. The seconds are for a whole call."""
    try:
        return time_algorithm(device, case) if case.dtype else time_stencil(device, case, tuning)
    finally:
        device.trim()


def time_command(program: Path, device: wg.Device, case: Case) -> Timing:
    """The whole process, from files to a file, with the default tuning; and the part that runs the steps."""
    with tempfile.TemporaryDirectory() as folder:
        words = [str(program), "run", str(KERNELS / f"{case.work}.wgsl"), f"--steps={case.steps[-1]}"]
        fields = inputs_on(device, case)
        for name, array in fields.items():
            wg.save(Path(folder, f"{name}.npy"), array)
            words.append(f"{name}={folder}/{name}.npy")
        words += ["-o", f"{next(iter(fields))}={folder}/result.npy", "--json", "--quiet"]
        start = time.perf_counter()
        report = json.loads(subprocess.check_output(words))
        return {"process": time.perf_counter() - start, "steps": report["seconds"]}
