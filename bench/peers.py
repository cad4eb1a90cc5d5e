"""The libraries that widegrid is compared with, behind one interface."""

import functools
import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from works import Array, Correlate, Fields, Taps, Work

type Step = Callable[[Fields], Fields]


class Peer(ABC):
    name: str
    # The library's module, for the functions that all of them spell as NumPy does.
    xp: Any
    # Keywords that put a new array on the device.
    placement: dict[str, str]

    @abstractmethod
    def formulations(self) -> dict[str, Correlate]:
        """The ways to write a stencil in this library."""

    @abstractmethod
    def sync(self) -> None: ...

    @abstractmethod
    def release(self) -> None:
        """Gives freed memory back to the device, for the next peer."""

    @abstractmethod
    def upload(self, host: Array, array: Array) -> None: ...

    @abstractmethod
    def download(self, array: Array, host: Array) -> None: ...

    def prepare(self, work: Work, correlate: Correlate) -> Step:
        return functools.partial(work.step, correlate)

    def copy(self, source: Array, target: Array) -> None:
        target[...] = source

    def index_types(self) -> dict[str, Any]:
        """The types of indices that `gather` and `scatter_add` are tried with; none if it sits those out."""
        return {}

    def gather(self, table: Array, at: Array) -> Array:
        return table[at]

    def scatter_add(self, total: Array, at: Array, values: Array) -> None:
        self.xp.add.at(total, at, values)

    def _hashed(
        self, count: int, seed: int, dtype: Any, finish: Callable[[Array], Array], first: int = 0
    ) -> Array:
        """`finish` of what cli/bench/hash.wgsl makes. The products stay below 2^63."""
        xp, chunk, word = self.xp, 1 << 26, 0xFFFFFFFF
        cells = xp.empty(count, dtype=dtype, **self.placement)
        for start in range(0, count, chunk):
            stop = min(start + chunk, count)
            x = (
                xp.arange(first + start, first + stop, dtype=xp.int64, **self.placement) + seed * 0x3C6EF372
            ) & word
            x = ((x ^ (x >> 16)) * 0x2C1B3C6D) & word
            cells[start:stop] = finish(((x ^ (x >> 15)) * 0x297A2D39) & word)
        return cells

    def noise(self, shape: tuple[int, ...], seed: int, scale: float, first: int = 0) -> Array:
        """What cli/bench/noise.wgsl makes, from the flat index `first` on."""
        cells = self._hashed(math.prod(shape), seed, self.xp.float32, lambda x: x >> 8, first)
        cells *= scale / 2**24
        return cells.reshape(shape)

    def integers(self, count: int, seed: int, scale: int, dtype: Any) -> Array:
        """What cli/bench/integers.wgsl makes."""
        return self._hashed(count, seed, dtype, lambda x: (x ^ (x >> 16)) % scale)

    def sample(self, fields: Fields, probes: list[int]) -> Array:
        """The cells at flat indices, as a NumPy array with a row for each field."""
        indices = self.xp.asarray(probes, dtype=self.xp.int64, **self.placement)
        return np.array([field.reshape(-1)[indices].tolist() for field in fields])


class NdimagePeer(Peer):
    """A library with scipy.ndimage's interface."""

    def __init__(self, xp: Any, ndimage: Any) -> None:
        self.xp, self.placement = xp, {}
        self.ndimage = ndimage
        self._weights: dict[Taps, Array] = {}

    def formulations(self) -> dict[str, Correlate]:
        return {"correlate": self._correlate}

    @abstractmethod
    def distances(self, mask: Array) -> Array:
        """The Euclidean distance transform, as f32."""

    def _correlate(self, u: Array, taps: Taps) -> Array:
        if taps not in self._weights:
            weights = np.zeros((3,) * u.ndim, dtype=np.float32)
            for offset, weight in taps:
                weights[tuple(d + 1 for d in offset)] = weight
            self._weights[taps] = self.xp.asarray(weights)
        return self.ndimage.correlate(u, self._weights[taps], mode="reflect")


class SciPy(NdimagePeer):
    name = "SciPy"

    def __init__(self) -> None:
        from scipy import ndimage

        super().__init__(np, ndimage)

    def distances(self, mask: Array) -> Array:
        return self.ndimage.distance_transform_edt(mask).astype(np.float32)

    def index_types(self) -> dict[str, Any]:
        return {"NumPy, int64": np.int64}

    def sync(self) -> None:
        """NumPy's calls return when they are done."""

    def release(self) -> None:
        """NumPy keeps no large blocks."""

    def upload(self, host: Array, array: Array) -> None:
        self.copy(host, array)

    def download(self, array: Array, host: Array) -> None:
        self.copy(array, host)


class CuPy(NdimagePeer):
    name = "CuPy"

    def __init__(self) -> None:
        import cupy
        from cupyx.scipy import ndimage

        super().__init__(cupy, ndimage)
        self.sync()

    def distances(self, mask: Array) -> Array:
        return self.ndimage.distance_transform_edt(mask, float64_distances=False)

    def sync(self) -> None:
        self.xp.cuda.Device().synchronize()

    def release(self) -> None:
        self.xp.get_default_memory_pool().free_all_blocks()

    def upload(self, host: Array, array: Array) -> None:
        array.set(host)

    def download(self, array: Array, host: Array) -> None:
        array.get(out=host)


class Torch(Peer):
    """Its stencils go through torch.compile."""

    name = "PyTorch"

    def __init__(self) -> None:
        import torch

        self.xp, self.placement = torch, {"device": "cuda"}
        self.sync()

    def formulations(self) -> dict[str, Correlate]:
        from torch_stencils import FORMULATIONS

        return FORMULATIONS

    def prepare(self, work: Work, correlate: Correlate) -> Step:
        def step(fields: Fields) -> Fields:
            return work.step(correlate, fields)

        # All steps share one code object, which would soon reach the limit on recompilations.
        self.xp.compiler.reset()
        compiled: Step = self.xp.compile(step, fullgraph=True, dynamic=False)
        return compiled

    def index_types(self) -> dict[str, Any]:
        return {"eager, int64": self.xp.int64, "eager, int32": self.xp.int32}

    def scatter_add(self, total: Array, at: Array, values: Array) -> None:
        total.index_add_(0, at, values)

    def sync(self) -> None:
        self.xp.cuda.synchronize()

    def release(self) -> None:
        self.xp.cuda.empty_cache()

    def upload(self, host: Array, array: Array) -> None:
        array.copy_(self.xp.from_numpy(host))

    def download(self, array: Array, host: Array) -> None:
        self.xp.from_numpy(host).copy_(array)


def find_peers(small: bool) -> list[Peer]:
    """The GPU libraries that work here; without any, SciPy, where the sizes are small enough for it."""
    peers: list[Peer] = []
    for make in (Torch, CuPy):
        try:
            peers.append(make())
        except Exception as error:  # Each library has its own ways to say that there is no GPU.
            print(f"without {make.name}: {error}", file=sys.stderr)
    return peers or ([SciPy()] if small else [])
