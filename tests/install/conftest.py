"""Installs widegrid outside the checkout, and uses it as a stranger would. `./dev test` runs these."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from manual import ROOT, write_inputs
from scipy import ndimage

ENVIRONMENT = Path(sys.prefix).resolve()


def run(*command, fails=False, **options):
    """Returns the standard output, or all output of a command that is meant to fail."""
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert (result.returncode != 0) == fails, result.stdout + result.stderr
    return result.stdout + result.stderr if fails else result.stdout


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    """The variables of a machine that has a Vulkan loader and a driver, and nothing else of ours."""
    home = tmp_path_factory.mktemp("home")
    (home / "libvulkan.so.1").symlink_to(ENVIRONMENT / "lib/libvulkan.so.1")
    drivers = os.pathsep.join(map(str, ENVIRONMENT.glob("share/vulkan/icd.d/*.json")))
    return {"PATH": os.defpath, "HOME": str(home), "LD_LIBRARY_PATH": str(home), "VK_DRIVER_FILES": drivers}


class Reader:
    """A folder with the manual's inputs. The driver's cache of shaders is the usual one, which saves time."""

    def __init__(self, folder):
        write_inputs(folder)
        self.folder = folder
        self.variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self.variables["WIDEGRID_CACHE"] = str(folder / "cache")


@pytest.fixture
def reader(tmp_path):
    return Reader(tmp_path)


class HeatJob:
    """Diffuses heat over a plate that takes several bindings."""

    kernel = ROOT / "examples/heat.wgsl"
    steps = 9
    binding = 65536

    def __init__(self, folder):
        self.input, self.output = folder / "plate.npy", folder / "result.npy"
        self.arguments = [self.kernel, self.input, self.steps, self.binding, self.output]
        self.plate = np.random.default_rng(7).random((301, 257), np.float32)
        assert self.plate.nbytes > 4 * self.binding
        np.save(self.input, self.plate)

    def check(self):
        expected = self.plate.astype(np.float64)
        for _ in range(self.steps):
            expected += 0.2 * ndimage.laplace(expected, mode="reflect")
        np.testing.assert_allclose(np.load(self.output), expected, atol=1e-5)

    def check_command(self, command, variables):
        limit = f"maxStorageBufferBindingSize={self.binding}"
        options = ["--steps", self.steps, "--limit", limit, "-o", f"u={self.output}"]
        run(command, "run", self.kernel, f"u={self.input}", *options, env=variables)
        self.check()


@pytest.fixture
def job(tmp_path):
    return HeatJob(tmp_path)
