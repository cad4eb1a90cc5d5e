"""Runs the `widegrid` on PATH, in an empty folder."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


class Program:
    heat = ROOT / "examples/heat.wgsl"
    hillshade = ROOT / "examples/hillshade.wgsl"
    histogram = ROOT / "examples/histogram.wgsl"
    jacobi = ROOT / "examples/jacobi.wgsl"

    def __call__(self, *arguments, status=0, **options):
        command = ["widegrid", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=300, **options)
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--json", status=status).stdout)

    def refusal(self, *arguments):
        """The message for a mistake, which must leave stdout and the folder as they were."""
        before = sorted(Path().iterdir())
        done = self(*arguments, status=2)
        assert done.stdout == ""
        assert sorted(Path().iterdir()) == before
        return done.stderr

    def result(self, *arguments):
        """The one output of `run`."""
        self("run", *arguments, "-o", "result.npy")
        return np.load("result.npy")

    def kernel(self, source):
        Path("kernel.wgsl").write_text(source, encoding="utf-8")
        return "kernel.wgsl"

    def identity(self, cell, declarations=""):
        return self.kernel(f"{declarations}\n@kernel fn copy(a: in<{cell}>, b: out<{cell}>) {{ b = a; }}")


@pytest.fixture
def widegrid(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WIDEGRID_CACHE", str(tmp_path_factory.mktemp("cache")))
    return Program()


@pytest.fixture
def plate(widegrid):
    """A small grid, which is also in plate.npy."""
    cells = np.random.default_rng(1).random((37, 53), dtype=np.float32)
    np.save("plate.npy", cells)
    return cells


@pytest.fixture
def data():
    """Public files that are kept beside the repository."""
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder
