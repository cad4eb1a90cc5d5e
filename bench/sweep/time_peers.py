"""Times PyTorch and CuPy. Several processes first fill the cache of torch.compile, which is slow."""

import multiprocessing
import os
import sys
from collections.abc import Callable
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
        self.upload: Callable[[Any], Any]
        self.download: Callable[[Any], Any]
        self.sync: Callable[[], object]
        self.release: Callable[[], object]
        if name == "PyTorch":
            import torch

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

        if not self.library.is_torch:
            return step
        # All steps share one code object, which would soon reach the limit on recompilations.
        self.library.xp.compiler.reset()
        compiled: Callable[[Fields], Fields] = self.library.xp.compile(step, fullgraph=True, dynamic=False)
        return compiled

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

    def time(self, case: Case) -> Timing | None:
        # CuPy's temporaries would not fit, and at that size it is far behind.
        if (case.work not in self.calls) if case.dtype else (self.name == "CuPy" and case.cells > MANY_CELLS):
            return None
        try:
            return self.time_algorithm(case) if case.dtype else self.time_stencil(case)
        except Exception as error:  # Each library has its own ways to run out of memory.
            print(f"{case.name}: {self.name} fails: {str(error)[:200]}", file=sys.stderr)
            return None
        finally:
            self.release()


def compile_ahead(cases: list[Case]) -> None:
    peer = Peer("PyTorch")
    for case in cases:
        peer.stepper(case)(peer.inputs(case))
        peer.release()


def time_all(cases: list[Case]) -> dict[str, dict[str, Timing]]:
    timings: dict[str, dict[str, Timing]] = {case.name: {} for case in cases}
    for peer in (Peer("PyTorch"), Peer("CuPy")):
        for case in cases:
            if timing := peer.time(case):
                timings[case.name][peer.name] = timing
            peer.release()
    return timings


def time_peers(cases: list[Case]) -> dict[str, dict[str, Timing]]:
    """By case and peer. A stencil's seconds are for one step."""
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    small = [case for case in cases if not case.dtype and case.size != "huge"]
    workers = min(os.cpu_count() or 1, 14)
    spawn = multiprocessing.get_context("spawn")
    with spawn.Pool(workers) as pool:
        pool.map(compile_ahead, [small[i::workers] for i in range(workers)])
    # Not in this process, where a CUDA context would remain and slow Vulkan's submissions.
    with spawn.Pool(1) as pool:
        return pool.apply(time_all, (cases,))
