"""Large .npy files, and `widegrid run` doubling them. No step holds more than a few MiB."""

import os
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
from works import Array

KERNEL = Path(__file__).with_name("double.wgsl")
COLUMNS = 32768
ROW_BYTES = 4 * COLUMNS
BLOCK_ROWS = 32
CHECKED_BLOCKS = 24


@cache
def noise() -> Array:
    return np.random.default_rng(0).random((BLOCK_ROWS, COLUMNS), dtype=np.float32)


def block_at(row: int) -> Array:
    """Valid until the next call. Each row starts with its number, so that a misplaced slab shows."""
    block = noise()
    block[:, 0] = np.arange(row, row + BLOCK_ROWS)
    return block


def write_grid(path: Path, rows: int) -> None:
    with path.open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": (rows, COLUMNS)}
        np.lib.format.write_array_header_1_0(file, header)
        for row in range(0, rows, BLOCK_ROWS):
            file.write(block_at(row).data)


def double(command: list[str], source: Path, target: Path) -> int:
    """`command` is `widegrid run` with its device options. Returns its peak resident size."""
    # A child's peak starts from its parent's, so this process must still be small.
    process = subprocess.Popen([*command, str(KERNEL), f"u={source}", "-o", f"u={target}", "--quiet"])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise RuntimeError(f"widegrid run exited with status {process.returncode}")
    return usage.ru_maxrss * 1024


def check_doubled(path: Path, rows: int) -> None:
    """Compares blocks spread from the first to the last."""
    mapped = np.load(path, mmap_mode="r")
    if mapped.shape != (rows, COLUMNS):
        raise RuntimeError(f"widegrid run wrote the shape {mapped.shape}")
    for row in BLOCK_ROWS * np.linspace(0, rows // BLOCK_ROWS - 1, CHECKED_BLOCKS, dtype=int):
        # Reading through the map would make this process large.
        found = np.fromfile(path, mapped.dtype, BLOCK_ROWS * COLUMNS, offset=mapped.offset + row * ROW_BYTES)
        if not np.array_equal(found, 2 * block_at(row).ravel()):
            raise RuntimeError(f"widegrid run wrote a wrong result from row {row} on")
