"""Times PyTorch and CuPy. Many processes compile at once, and then take turns to time."""

import multiprocessing
import os
import sys
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from queue import SimpleQueue
from typing import Any

from arrays import make_inputs, samples, warm_seconds
from calls import numpy_calls, torch_calls
from cases import MANY_CELLS, Case
from stencils import STENCILS, Fields, Library

type Timing = dict[str, Any]

COMPARED_STEPS = 7


class Peer:
    def __init__(self, name: str) -> None:
        self.name = name
        self.steppers: dict[Case, Callable[[Fields], Fields]] = {}
        self.upload: Callable[[Any], Any]
        self.download: Callable[[Any], Any]
        self.sync: Callable[[], object]
        self.release: Callable[[], object]
        if name == "PyTorch":
            import torch

            # All steps share one code object, so each counts as a recompilation.
            torch._dynamo.config.recompile_limit = 256
            self.library, self.calls = Library(torch), torch_calls(torch)
            self.upload, self.download = lambda a: torch.from_numpy(a).cuda(), lambda a: a.cpu().numpy()
            self.sync, self.release = torch.cuda.synchronize, torch.cuda.empty_cache
        else:
            import cupy
            from cupyx.scipy import ndimage

            self.library, self.calls = Library(cupy), numpy_calls(cupy, ndimage)
            self.upload, self.download = cupy.asarray, cupy.asnumpy
            self.sync, self.release = (
                cupy.cuda.Device().synchronize,
                cupy.get_default_memory_pool().free_all_blocks,
            )

    def inputs(self, case: Case) -> Fields:
        return make_inputs(case, self.upload, lambda row, count: self.library.xp.tile(row, (count, 1)))

    def stepper(self, case: Case) -> Callable[[Fields], Fields]:
        def step(fields: Fields) -> Fields:
            return STENCILS[case.work].step(self.library, **fields)

        if self.library.is_torch and case not in self.steppers:
            self.steppers[case] = self.library.xp.compile(step, fullgraph=True, dynamic=False)
        return self.steppers.get(case, step)

    def compile(self, case: Case) -> None:
        inputs = self.inputs(case)
        if case.dtype:
            self.calls[case.work](inputs["a"])
            return
        # Results may be laid out unlike the first inputs.
        for _ in range(2):
            inputs.update(self.stepper(case)(inputs))

    def time_stencil(self, case: Case) -> Timing:
        fields, step = self.inputs(case), self.stepper(case)
        for _ in range(COMPARED_STEPS):
            fields.update(step(fields))
        found = samples(list(fields.values()), self.download) if case.is_compared else []
        return {"seconds": warm_seconds(lambda: fields.update(step(fields)), self.sync), "samples": found}

    def time_algorithm(self, case: Case) -> Timing:
        a, call = self.inputs(case)["a"], self.calls[case.work]
        found = samples([call(a)], self.download)
        return {"seconds": warm_seconds(lambda: call(a), self.sync), "samples": found}

    def time(self, case: Case) -> Timing:
        return self.time_algorithm(case) if case.dtype else self.time_stencil(case)

    def takes(self, case: Case) -> bool:
        # CuPy's temporaries would not fit, and at that size it is far behind.
        return case.work in self.calls if case.dtype else self.library.is_torch or case.cells <= MANY_CELLS


@cache
def peers() -> list[Peer]:
    return [Peer("PyTorch"), Peer("CuPy")]


def with_each_peer[T](action: Callable[[Peer, Case], T], case: Case) -> dict[str, T]:
    results = {}
    for peer in peers():
        try:
            if peer.takes(case):
                results[peer.name] = action(peer, case)
        except Exception as error:  # Each library has its own ways to run out of memory.
            print(f"{case.name}: {peer.name} fails to {action.__name__}: {error!s:.200}", file=sys.stderr)
        peer.release()
    return results


def compile_all(cases: list[Case], workers: list[Executor]) -> dict[Case, Executor]:
    """Gives the worker that holds each case's code."""
    idle = SimpleQueue[Executor]()
    for worker in workers:
        idle.put(worker)

    def compile_one(case: Case) -> Executor:
        worker = idle.get()
        try:
            worker.submit(with_each_peer, Peer.compile, case).result()
        finally:
            idle.put(worker)
        return worker

    with ThreadPoolExecutor(len(workers)) as threads:
        return dict(zip(cases, threads.map(compile_one, cases), strict=True))


def time_peers(cases: list[Case]) -> dict[str, dict[str, Timing]]:
    """By case and peer. A stencil's seconds are for one step."""
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    spawn = multiprocessing.get_context("spawn")
    # None of it runs in this process, where a CUDA context would remain and slow Vulkan's submissions.
    with ExitStack() as stack:
        workers: list[Executor] = [
            stack.enter_context(ProcessPoolExecutor(1, spawn)) for _ in range(min(os.cpu_count() or 1, 16))
        ]
        # An algorithm's code serves all sizes, and the card holds only two huge cases at once.
        ordinary = [case for case in cases if (case.is_compared if case.dtype else case.size != "huge")]
        owners = compile_all(ordinary, workers)
        owners |= compile_all([case for case in cases if case.size == "huge"], workers[:2])
        timings = {}
        for case in cases:
            timed = owners.get(case, workers[0]).submit(with_each_peer, Peer.time, case).result()
            print(case.name, *(f"{name} {own['seconds'] * 1e3:.3f} ms" for name, own in timed.items()))
            timings[case.name] = timed
        return timings
