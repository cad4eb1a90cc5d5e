"""The host memory that `widegrid run` takes while a file passes through it."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

KERNEL = Path(__file__).with_name("double.wgsl")
COLUMNS = 32768
BLOCK_ROWS = 32


def peak_bytes(command: list[str], rows: int) -> int:
    """Doubles a file of `rows` rows in place, checks it, and returns the command's peak resident size."""
    block = np.random.default_rng(0).random((BLOCK_ROWS, COLUMNS), dtype=np.float32)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "grid.npy")
        with path.open("wb") as file:
            header = {"descr": "<f4", "fortran_order": False, "shape": (rows, COLUMNS)}
            np.lib.format.write_array_header_1_0(file, header)
            for _ in range(rows // BLOCK_ROWS):
                file.write(block.data)
        # A child's peak starts from its parent's, so this process must still be small.
        process = subprocess.Popen([*command, str(KERNEL), f"u={path}", "-o", f"u={path}", "--quiet"])
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise RuntimeError(f"widegrid run exited with status {process.returncode}")
        if not np.array_equal(np.load(path, mmap_mode="r")[-BLOCK_ROWS:], 2 * block):
            raise RuntimeError("widegrid run wrote a wrong result")
    return usage.ru_maxrss * 1024


def measure(command: list[str], small: bool) -> dict[str, int]:
    """`command` is `widegrid run` with its device options. The baseline is the peak for a 4 MiB file."""
    rows = 2048 if small else 32768
    baseline = peak_bytes(command, BLOCK_ROWS)
    return {
        "file_bytes": rows * COLUMNS * 4,
        "baseline_bytes": baseline,
        "peak_bytes": peak_bytes(command, rows),
    }
