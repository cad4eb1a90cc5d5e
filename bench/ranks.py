"""Heat on one process and on several MPI ranks, which share this machine's adapters. The results must agree.

usage: ranks.py WIDEGRID [--side N] [--steps N] [--ranks N...] [--disk FOLDER]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
MPIRUN = ["mpirun", "--oversubscribe", "--allow-run-as-root", "--bind-to", "none"]


def run(*words: object) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(subprocess.check_output([*map(str, words), "--json", "--quiet"]))
    return report


def difference(a: Path, b: Path) -> float:
    first, second = np.load(a, mmap_mode="r"), np.load(b, mmap_mode="r")
    return max(float(np.abs(first[i : i + 64] - second[i : i + 64]).max()) for i in range(0, len(first), 64))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("widegrid")
    parser.add_argument("--side", type=int, default=32768)
    parser.add_argument("--steps", type=int, default=19200)
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4])
    parser.add_argument("--disk", default="/var/tmp", help="a folder with room for three grids")
    given = parser.parse_args()
    worst = 0.0
    with tempfile.TemporaryDirectory(dir=given.disk) as folder:
        plate, one, many = (Path(folder, name) for name in ("plate.npy", "one.npy", "many.npy"))
        run(given.widegrid, "run", EXAMPLES / "plate.wgsl", f"--shape={given.side}x{given.side}", "-o", plate)
        heat = [
            given.widegrid,
            "run",
            EXAMPLES / "heat.wgsl",
            f"u={plate}",
            f"--steps={given.steps}",
            "--tune=never",
        ]
        alone = run(*heat, "-o", one)["cells_per_second"]
        print(f"one process: {alone / 1e9:.4g} Gcell/s")
        for ranks in given.ranks:
            report = run(*MPIRUN, "-n", ranks, *heat, "-o", many, "--mpi")
            rate, mpi = report["cells_per_second"], report["mpi"]
            worst = max(worst, apart := difference(one, many))
            print(
                f"{ranks} ranks: {rate / 1e9:.4g} Gcell/s, {rate / alone:.1%} of that, "
                f"in {report['seconds']:.2f} s; a rank has {mpi['peak_device_bytes'] / 2**30:.2f} GiB, "
                f"receives {mpi['halo_bytes'] / 1e9:.2f} GB in {mpi['exchanges']} exchanges "
                f"and waits {mpi['wait_seconds']:.2f} s; results differ by {apart:g}"
            )
    return 0 if worst <= 1e-3 else 1


if __name__ == "__main__":
    sys.exit(main())
