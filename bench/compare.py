"""Repeats widegrid's cases with the peers: times them, and checks that the results agree."""

import math
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from peers import Peer, Step
from works import RANDOM_ACCESS, WORKS, Array, Fields

# One of the "cases" that `widegrid bench --json` prints.
type Case = dict[str, Any]

# A peer's steps all cost the same, so a few are enough to time one.
TIMED_STEPS = 20
REPEATS = 3
# A chunk is 256 MiB at full size.
CHUNKS = 64


@dataclass
class Trial:
    """One formulation of one case in one library."""

    peer: str
    formulation: str
    step_seconds: float | None = None
    cold_seconds: float | None = None
    error: str | None = None


def seconds_of(peer: Peer, task: Callable[[], object]) -> float:
    peer.sync()
    start = time.perf_counter()
    task()
    peer.sync()
    return time.perf_counter() - start


def attempt(peer: Peer, formulation: str, task: Callable[[Peer, Trial], None]) -> Trial:
    trial = Trial(peer.name, formulation)
    try:
        task(peer, trial)
        peer.release()
    except Exception as error:  # One library's failure must not cost the other results.
        trial.step_seconds, trial.error = None, f"{type(error).__name__}: {error}"[:1000]
        print(f"{peer.name} ({formulation}) failed: {trial.error}", file=sys.stderr)
    return trial


def time_steps(peer: Peer, step: Step, fields: Fields, count: int, trial: Trial) -> float:
    trial.cold_seconds = seconds_of(peer, lambda: step(fields))
    runs = [seconds_of(peer, lambda: advance(step, fields, count)) for _ in range(REPEATS)]
    trial.step_seconds = statistics.median(runs) / count
    return trial.step_seconds


def advance(step: Step, fields: Fields, count: int) -> Fields:
    for _ in range(count):
        fields = step(fields)
    return fields


def samples(fields: list[dict[str, Any]]) -> Array:
    # JSON has no NaN: it arrives as null, which NumPy turns back into NaN.
    return np.array([field["samples"] for field in fields], dtype=np.float64)


def distance(case: Case, baseline: Case) -> float:
    """Between the results of two of widegrid's cases."""
    return float(np.abs(samples(case["fields"]) - samples(baseline["fields"])).max())


def random_fields(peer: Peer, case: Case, index_type: Any) -> Fields:
    """The inputs of cli/bench/gather.wgsl or scatter_*.wgsl, flat. int32 stands in for u32 values."""
    cells, table = math.prod(case["shape"]), case["table"]

    def values(seed: int, count: int) -> Array:
        field = case["fields"][seed - 1]
        if field["type"] == "u32":
            return peer.integers(count, seed, int(field["scale"]), peer.xp.int32)
        return peer.noise((count,), seed, field["scale"])

    at = peer.integers(cells, 1, table, index_type)
    return (at, values(2, table)) if case["work"] == "gather" else (at, values(2, cells), values(3, table))


def random_step(peer: Peer, work: str) -> Step:
    def gather(fields: Fields) -> Fields:
        at, table = fields[:2]
        return at, table, peer.gather(table, at)

    def scatter(fields: Fields) -> Fields:
        at, values, total = fields
        peer.scatter_add(total, at, values)
        return fields

    return gather if work == "gather" else scatter


class Comparison:
    """Runs cases in turn. A work's formulations compete once; its other sizes get the winner only."""

    def __init__(self, peers: list[Peer]) -> None:
        self._peers = peers
        self._winners: dict[str, tuple[Peer, str]] = {}

    def run(self, case: Case) -> tuple[list[Trial], float | None]:
        """The peers' times, and how far widegrid's samples are from the fastest peer's."""
        if case["work"] in RANDOM_ACCESS:
            return self._run_random_access(case)
        if case["work"] == "affine":
            return self._run_chunked(case)
        if case["work"] not in WORKS:
            return [attempt(peer, "copy", lambda p, t: move(p, case, t)) for peer in self._peers], None
        return self._run_kernel(case)

    def _entries(self, work: str) -> list[tuple[Peer, str]]:
        if work in self._winners:
            return [self._winners[work]]
        most = None if WORKS[work].neighbours else 1
        return [(peer, name) for peer in self._peers for name in list(peer.formulations())[:most]]

    def _run_kernel(self, case: Case) -> tuple[list[Trial], float | None]:
        work, steps = WORKS[case["work"]], case["steps"] * case["calls"]
        best_seconds, difference = math.inf, None

        def compete(peer: Peer, trial: Trial) -> None:
            nonlocal best_seconds, difference
            fields = tuple(
                peer.noise(tuple(case["shape"]), seed, field["scale"])
                for seed, field in enumerate(case["fields"], start=1)
            )
            step = peer.prepare(work, peer.formulations()[trial.formulation])
            seconds = time_steps(peer, step, fields, min(steps, max(TIMED_STEPS, case["calls"])), trial)
            if seconds < best_seconds:
                theirs = peer.sample(advance(step, fields, steps), case["probes"])
                ours = samples(case["fields"])
                best_seconds, difference = seconds, float(np.quantile(np.abs(ours - theirs), work.quantile))
                self._winners[case["work"]] = (peer, trial.formulation)

        return [attempt(peer, name, compete) for peer, name in self._entries(case["work"])], difference

    def _run_random_access(self, case: Case) -> tuple[list[Trial], float | None]:
        differences = []

        def compete(peer: Peer, trial: Trial) -> None:
            fields = random_fields(peer, case, peer.index_types()[trial.formulation])
            step = random_step(peer, case["work"])
            # Before the timing, which goes on adding to the same totals.
            theirs = peer.sample(advance(step, fields, case["calls"])[-1:], case["probes"])
            differences.append(np.abs(samples(case["fields"][-1:]) - theirs).max())
            time_steps(peer, step, fields, case["calls"], trial)

        trials = [attempt(peer, name, compete) for peer in self._peers for name in peer.index_types()]
        return trials, float(np.max(differences)) if differences else None

    def _run_chunked(self, case: Case) -> tuple[list[Trial], float | None]:
        """cli/bench/affine.wgsl on an array in pageable host memory. It is slow, so one peer runs it."""
        difference = None

        def compete(peer: Peer, trial: Trial) -> None:
            nonlocal difference
            host = np.empty(math.prod(case["shape"]), dtype=np.float32)
            chunks = np.split(host, CHUNKS)
            for number, chunk in enumerate(chunks):
                array = peer.noise(chunk.shape, 1, case["fields"][0]["scale"], number * chunk.size)
                peer.download(array, chunk)

            def one_pass() -> None:
                for chunk in chunks:
                    peer.upload(chunk, array)
                    peer.download(2 * array + 1, chunk)

            trial.cold_seconds = seconds_of(peer, one_pass)
            difference = float(np.abs(samples(case["fields"]) - host[case["probes"]]).max())
            trial.step_seconds = seconds_of(peer, one_pass)

        return [attempt(peer, "eager, chunked", compete) for peer in self._peers[:1]], difference


def move(peer: Peer, case: Case, trial: Trial) -> None:
    """Times a copy on the device, or one between the device and ordinary host memory."""
    shape = tuple(case["shape"])
    array = peer.noise(shape, 1, 1.0)
    transfer: Callable[[Array, Array], None]
    if case["work"] == "copy":
        source, target, transfer = array, peer.xp.empty_like(array), peer.copy
    else:
        host = np.empty(shape, dtype=np.float32)
        peer.download(array, host)
        upward = case["work"] == "upload"
        source, target, transfer = (host, array, peer.upload) if upward else (array, host, peer.download)

    def step(fields: Fields) -> Fields:
        transfer(source, target)
        return fields

    time_steps(peer, step, (), case["calls"], trial)
