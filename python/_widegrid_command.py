"""Starts the `widegrid` program that the wheel carries. The package itself would import NumPy first."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    # The package uses a conda environment's Vulkan loader, so the program must see the same devices.
    loader = Path(sys.base_prefix, "lib/libvulkan.so.1")
    if Path(sys.base_prefix, "conda-meta").exists() and loader.exists():
        os.environ["LD_PRELOAD"] = f"{os.environ.get('LD_PRELOAD', '')} {loader}"
    program = Path(__file__).parent / "widegrid/bin/widegrid"
    os.execv(program, ["widegrid", *sys.argv[1:]])
