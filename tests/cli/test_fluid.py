"""`widegrid sim fluid`, and its kernel as users copy it."""

from pathlib import Path

import numpy as np
import pytest

SIM = Path(__file__).resolve().parents[2] / "src/sim"

# Ghia, Ghia and Shin, J. Comput. Phys. 48, 1982, Table I: along the vertical centre line, at Re = 100.
HEIGHTS = [0.0547, 0.1016, 0.1719, 0.2813, 0.4531, 0.5, 0.6172, 0.7344, 0.8516, 0.9531, 0.9766]
SPEEDS = [
    -0.03717,
    -0.06434,
    -0.1015,
    -0.15662,
    -0.2109,
    -0.20581,
    -0.13641,
    0.00332,
    0.23151,
    0.68717,
    0.84123,
]


def velocity(widegrid, *arguments):
    widegrid("sim", "fluid", *arguments, "-o", "velocity.npy")
    return np.load("velocity.npy")


@pytest.mark.parametrize(("side", "options"), [(128, []), (48, ["--shape", "48x48", "--precision", "f16"])])
def test_the_cavity_matches_published_values(widegrid, side, options):
    u = velocity(widegrid, "--case", "cavity", "--reynolds", 100, *options)
    assert (u.shape, u.dtype) == ((side, side, 2), np.float32)
    centre = u[::-1, side // 2 - 1 : side // 2 + 1, 1].mean(axis=1)
    np.testing.assert_allclose(np.interp(HEIGHTS, (np.arange(side) + 0.5) / side, centre), SPEEDS, atol=0.01)
    assert u[side // 2, -side // 5, 0] > 0.2  # Down the wall that the lid moves toward.


def test_a_copy_of_the_kernel_does_what_the_command_does(widegrid):
    kind = np.ones((14, 18), np.uint8)
    kind[1:-1, 1:-1] = 0
    kind[0] = 2
    np.save("kind.npy", kind)
    kernel = widegrid.kernel((SIM / "fluid.wgsl").read_text() + (SIM / "fluid_velocity.wgsl").read_text())
    widegrid("run", kernel, "kind=kind.npy", "--shape", "f=14x18", "--steps", 50, "-o", "velocity=own.npy")
    u = velocity(widegrid, "--case", "cavity", "--shape", "12x16", "--reynolds", 80, "--steps", 50)
    assert abs(u).max() > 0.5
    np.testing.assert_allclose(np.load("own.npy")[1:-1, 1:-1], u, atol=1e-5)


def test_obstacles_come_from_arrays_and_pictures(widegrid):
    solid = np.zeros((20, 40), bool)
    solid[6:11, 9:13] = True
    np.save("solid.npy", solid)
    np.save("drawing.npy", np.repeat(np.where(solid, 0, 255).astype(np.uint8)[..., None], 3, axis=2))
    widegrid("convert", "drawing.npy", "-o", "drawing.png")
    options = ["--reynolds", 20, "--steps", 1500]
    u = velocity(widegrid, "--obstacles", "solid.npy", *options)
    assert not u[solid].any()
    np.testing.assert_allclose(u[:, :30, 1].mean(axis=0), 1, atol=0.01)
    np.testing.assert_array_equal(velocity(widegrid, "--obstacles", "drawing.png", "--invert", *options), u)
    assert widegrid.json("sim", "fluid", "--obstacles", "solid.npy", "--steps", 0)["length"] == 5
    assert "invert" in widegrid.refusal("sim", "fluid", "--obstacles", "drawing.png")
    assert "is 20x40, but" in widegrid.refusal("sim", "fluid", "--obstacles", "solid.npy", "--shape", "9x9")


def test_a_volume_has_three_components(widegrid):
    u = velocity(widegrid, "--case", "cavity", "--shape", "8x10x12", "--reynolds", 10, "--steps", 200)
    assert u.shape == (8, 10, 12, 3)
    assert u[4, 0, 6, 2] > 0.6
    np.testing.assert_allclose(u[::-1] * [-1, 1, 1], u, atol=1e-5)


@pytest.mark.parametrize("shape", ["24x48", "3x24x48"])
def test_pictures(widegrid, shape):
    widegrid(
        "sim", "fluid", "--shape", shape, "--reynolds", 30, "--steps", 100, "--no-colorbar", "-o", "wake.png"
    )
    widegrid("convert", "wake.png", "-o", "wake.npy")
    warmth = np.load("wake.npy").astype(int)[..., :3] @ [1, 0, -1]
    above, below = np.array_split(warmth, 2)
    assert above.mean() < 0 < below.mean()  # The stream turns clockwise over the cylinder.


def test_a_run_that_diverges_says_what_to_change(widegrid):
    message = widegrid.refusal(
        "sim", "fluid", "--shape", "32x64", "--reynolds", 700, "--steps", 10**9, "-o", "u.npy"
    )
    assert "diverged by step" in message
    assert "lower the Reynolds number to about 60, or make the grid 12 times as fine" in message
    dam = np.zeros((8, 16), np.uint8)
    dam[:, 8] = 1
    np.save("dam.npy", dam)
    assert "wider way through" in widegrid.refusal(
        "sim", "fluid", "--obstacles", "dam.npy", "--reynolds", 10, "--steps", 10**9
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--case cavity --reynolds 1e6", "unstable over a length of 128 cells"),
        ("--reynolds 0", "Reynolds number must be a positive"),
        ("--reynolds 1e-30", "too slow"),
        ("--speed 0.5", "the most is 0.3"),
        ("--shape 100", "2 or 3 axes"),
        ("--shape 0x8", "with cells"),
        ("--shape 8x2", "at least 3 columns"),
        ("--invert", "needs --obstacles"),
    ],
)
def test_refusals(widegrid, options, cause):
    assert cause in widegrid.refusal("sim", "fluid", *options.split(), "-o", "u.npy")
