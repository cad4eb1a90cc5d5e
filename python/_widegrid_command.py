"""Starts the `widegrid` program that the wheel carries. The package itself would import NumPy first."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    program = Path(__file__).parent / "widegrid/bin/widegrid"
    os.execv(program, ["widegrid", *sys.argv[1:]])
