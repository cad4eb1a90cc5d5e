"""`widegrid sim particles`, against SciPy's interpolation."""

from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

KERNELS = Path(__file__).resolve().parents[2] / "src/sim"


@pytest.fixture
def field(widegrid):
    noise = np.random.default_rng(3).normal(size=(31, 47, 2))
    cells = ndimage.gaussian_filter(noise, (3, 3, 0), mode="wrap").astype(np.float32)
    np.save("field.npy", cells)
    return cells


def particles(widegrid, *arguments):
    widegrid("sim", "particles", "--count", 2003, *arguments, "-o", "p.npy")
    return np.load("p.npy")


@pytest.mark.parametrize(("edges", "mode"), [("wrap", "grid-wrap"), ("walls", "nearest")])
def test_tracers_follow_the_midpoint_method(widegrid, field, edges, mode):
    def flow(at):
        return np.stack([ndimage.map_coordinates(field[..., k], at.T, order=1, mode=mode) for k in (0, 1)], 1)

    common = ("--field", "field.npy", "--edges", edges, "--stripes", 0)
    at = particles(widegrid, *common, "--steps", 0)["position"].astype(float)
    size, dt = np.array(field.shape[:2]), 1 / np.abs(field).max()
    for _ in range(10):
        at += dt * flow(at + dt / 2 * flow(at))
        if edges == "walls":
            at = np.clip(at, -0.5, size - 0.5)
    found = particles(widegrid, *common, "--steps", 10, "--limit", "maxStorageBufferBindingSize=8192")
    assert (np.abs(found["position"] - (size - 1) / 2) <= size / 2).all()
    assert np.abs((found["position"] - at + size / 2) % size - size / 2).max() < 1e-3


def test_the_density_is_the_histogram_of_the_particles(widegrid, field):
    found = particles(
        widegrid, "--field", "field.npy", "--shape", "62x47", "--steps", 5, "--density", "d.npy"
    )
    expected, _, _ = np.histogram2d(*(found["position"].T + 0.5), bins=(62, 47), range=((0, 31), (0, 47)))
    assert np.load("d.npy").sum() == 2003
    np.testing.assert_array_equal(np.load("d.npy"), expected)


def test_a_seed_chooses_an_even_spread_and_stripes_leave_gaps(widegrid):
    common = ("--shape", "40x40", "--steps", 0)
    first = particles(widegrid, *common)["position"]
    counts, _, _ = np.histogram2d(*(first.T + 0.5), bins=4, range=((0, 40), (0, 40)))
    assert np.abs(counts - 2003 / 16).max() < 45
    assert (particles(widegrid, *common, "--seed", 2**32)["position"] != first).mean() > 0.99
    rows = particles(widegrid, *common, "--stripes", 5)["position"][:, 0] + 0.5
    assert set(np.floor(rows)) == {8 * band + row for band in range(5) for row in (3, 4)}


def test_the_eddies_gather_particles_into_filaments(widegrid):
    widegrid("sim", "particles", "--shape", "64x96", "--density", "d.npy")
    density = np.load("d.npy")
    assert density.sum() == 4 * 64 * 96
    assert (density == 0).mean() > 0.25


@pytest.mark.usefixtures("field")
def test_the_kernels_run_by_themselves(widegrid):
    expected = particles(widegrid, "--field", "field.npy", "--dt", 2, "--steps", 7, "--density", "d.npy")
    np.save("zeros.npy", np.zeros((31, 47), np.uint32))
    seed = (KERNELS / "particles_seed.wgsl", "--shape", 2003, "tiles=2", "stripes=12")
    widegrid("run", *seed, "field=field.npy", "-o", "p=start.npy")
    carry = (KERNELS / "particles.wgsl", "p=start.npy", "dt=2", "--steps", 7)
    widegrid("run", *carry, "field=field.npy", "-o", "p=moved.npy")
    widegrid(
        "run", KERNELS / "particles_draw.wgsl", "p=moved.npy", "density=zeros.npy", "-o", "density=e.npy"
    )
    np.testing.assert_array_equal(np.load("moved.npy"), expected)
    np.testing.assert_array_equal(np.load("e.npy"), np.load("d.npy"))


def test_mistakes_are_named(widegrid, field):
    np.save("three.npy", np.zeros((5, 5, 3), np.float32))
    assert "three.npy" in widegrid.refusal("sim", "particles", "--field", "three.npy")
    field[3, 4, 1] = np.inf
    np.save("field.npy", field)
    assert "must be finite" in widegrid.refusal("sim", "particles", "--field", "field.npy")
    assert "walls" in widegrid.refusal("sim", "particles", "--edges", "open")
