"""The host memory that `widegrid run` takes while a file passes through it."""

import tempfile
from pathlib import Path

from grid_files import BLOCK_ROWS, ROW_BYTES, check_doubled, double, write_grid


def peak_bytes(command: list[str], rows: int) -> int:
    """Doubles a file of `rows` rows in place, checks it, and returns the command's peak resident size."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "grid.npy")
        write_grid(path, rows)
        peak = double(command, path, path)
        check_doubled(path, rows)
    return peak


def measure(command: list[str], small: bool) -> dict[str, int]:
    """`command` is `widegrid run` with its device options. The baseline is the peak for a 4 MiB file."""
    rows = 2048 if small else 32768
    baseline = peak_bytes(command, BLOCK_ROWS)
    return {
        "file_bytes": rows * ROW_BYTES,
        "baseline_bytes": baseline,
        "peak_bytes": peak_bytes(command, rows),
    }
