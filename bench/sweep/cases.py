"""What the sweep runs: inputs that nothing was tuned for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from stencils import STENCILS

type Shape = tuple[int, ...]

SHAPES: dict[int, dict[str, Shape]] = {
    1: {"tiny": (10_000,), "prime": (16_777_259,), "large": (1 << 28,)},
    2: {
        "tiny": (100, 100),
        "prime": (4099, 4093),
        "tall": (3_400_013, 5),
        "wide": (5, 3_400_013),
        "large": (12000, 12000),
    },
    3: {"tiny": (22, 22, 22), "prime": (257, 263, 251), "tall": (200_003, 9, 10), "large": (500, 500, 500)},
}
HUGE_BYTES = 10e9
STEPS = (1, 7, 1000)
# The targets hold from this many cells on.
LARGE_CELLS = 16e6
# Past this many cells, the longest run takes a tenth of the steps.
MANY_CELLS = 1e8

# The rank of each algorithm's input, and the types that it is given.
ALGORITHMS: dict[str, tuple[int, tuple[str, ...]]] = {
    "sum": (1, ("float32", "uint8", "float16")),
    "row-sums": (2, ("float32",)),
    "column-sums": (2, ("float32",)),
    "argmax": (1, ("float32",)),
    "scan": (1, ("float32", "int32")),
    "select": (1, ("float32", "uint8")),
    "histogram": (1, ("float32", "uint8")),
    "sort": (1, ("float32", "int16")),
    "argsort": (1, ("float32",)),
    "transpose": (2, ("float32", "uint8")),
    "gaussian": (2, ("float32", "uint8")),
    "uniform": (2, ("float32",)),
    "median": (2, ("float32", "uint8")),
    "maximum": (2, ("float32",)),
    "distance": (2, ("bool",)),
}


@dataclass(frozen=True)
class Case:
    work: str
    size: str
    shape: Shape
    # An algorithm's input type. A stencil's fields have their own.
    dtype: str = ""

    @property
    def name(self) -> str:
        return "/".join(filter(None, (self.work, self.dtype, self.size)))

    @property
    def cells(self) -> int:
        return math.prod(self.shape)

    @property
    def steps(self) -> tuple[int, ...]:
        if self.dtype:
            return (1,)
        return (*STEPS[:-1], STEPS[-1] // (10 if self.cells > MANY_CELLS else 1))

    @property
    def is_compared(self) -> bool:
        """Whether all libraries get the same cells, from the host, so that their results can be compared."""
        return self.cells < MANY_CELLS

    @property
    def is_run_as_command(self) -> bool:
        return self.size == "prime" and not self.dtype and not STENCILS[self.work].aliases

    def inputs(self) -> dict[str, tuple[Shape, str, int]]:
        """The shape and type of each, and the bound of its integers."""
        if self.dtype:
            return {"a": (self.shape, self.dtype, 100)}
        stencil = STENCILS[self.work]
        shape = self.shape + stencil.channels
        return {name: (shape, dtype, stencil.levels) for name, dtype in stencil.fields.items()}


def huge_shape(work: str) -> Shape:
    stencil = STENCILS[work]
    cell_bytes = sum(np.dtype(dtype).itemsize for dtype in stencil.fields.values()) * math.prod(
        stencil.channels
    )
    return (int((HUGE_BYTES / cell_bytes) ** (1 / stencil.rank)),) * stencil.rank


def all_cases() -> Iterator[Case]:
    for work, stencil in STENCILS.items():
        for size, shape in {**SHAPES[stencil.rank], "huge": huge_shape(work)}.items():
            yield Case(work, size, shape)
    for work, (rank, dtypes) in ALGORITHMS.items():
        for dtype in dtypes:
            for size, shape in SHAPES[rank].items():
                yield Case(work, size, shape, dtype)
