"""Repeats the algorithms with the peers: times every call, and checks each result against widegrid's."""

import math
import statistics
from collections.abc import Callable

import numpy as np
from algorithm_peers import calls_of, make_inputs
from compare import REPEATS, Case, Trial, attempt, samples, seconds_of
from peers import Peer
from works import Array

# As in cli/bench/measure_algorithm.cpp.
RUN_SECONDS = 0.02
MOST_CALLS = 100


def time_calls(peer: Peer, call: Callable[[], Array], trial: Trial) -> None:
    trial.cold_seconds = seconds_of(peer, call)
    count = int(min(max(RUN_SECONDS / seconds_of(peer, call), 1), MOST_CALLS))

    def run() -> None:
        for _ in range(count):
            call()

    trial.step_seconds = statistics.median(seconds_of(peer, run) for _ in range(REPEATS)) / count


def relative_distance(case: Case, theirs: Array) -> float:
    """Between a case's samples and others at the same probes, as a share of the largest of those."""
    return float(np.abs(samples([case["result"]]) - theirs).max() / (np.abs(theirs).max() or 1))


def distance_to_native(case: Case, native: Case) -> float:
    if case["result"]["shape"] != native["result"]["shape"]:
        return math.inf
    return relative_distance(case, samples([native["result"]]))


def compare(peers: list[Peer], case: Case) -> tuple[list[Trial], float | None]:
    """The peers' times, and how far widegrid's samples are from the farthest peer's."""
    differences = []

    def compete(peer: Peer, trial: Trial) -> None:
        inputs = make_inputs(peer, case["work"], tuple(case["shape"]))
        call = calls_of(peer, case["work"])[trial.formulation]
        time_calls(peer, lambda: call(*inputs), trial)
        result = call(*inputs)
        if list(result.shape) == case["result"]["shape"]:
            differences.append(relative_distance(case, peer.sample((result,), case["probes"])))
        else:
            differences.append(math.inf)

    trials = [attempt(peer, name, compete) for peer in peers for name in calls_of(peer, case["work"])]
    return trials, float(np.max(differences)) if differences else None
