"""What all simulations share, and heat and reaction against NumPy."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

KERNELS = Path(__file__).resolve().parents[2] / "src/sim"
SEAMS = ["--limit", "maxStorageBufferBindingSize=4096"]


def beside(cells, mode):
    padded = np.pad(cells, 1, mode)
    inner = (slice(1, -1),) * cells.ndim
    return [np.roll(padded, side, axis)[inner] for axis in range(cells.ndim) for side in (-1, 1)]


@pytest.mark.parametrize(("shape", "options"), [((37, 53), SEAMS), ((9, 14, 11), ["--storage", "texture"])])
def test_heat_with_every_map(widegrid, shape, options):
    u, k, source, fixed = np.random.default_rng(1).random((4, *shape))
    k[k < 0.2], fixed = 0, fixed > 0.9
    for name, cells in {"u": u, "k": k, "source": source, "fixed": fixed}.items():
        np.save(name, cells)
    files = [
        "--initial",
        "u.npy",
        "--conductivity",
        "k.npy",
        "--source",
        "source.npy",
        "--fixed",
        "fixed.npy",
    ]
    report = widegrid.json("sim", "heat", *files, "--dt", 0.1, "--steps", 30, *options, "-o", "out.npy")
    for _ in range(30):
        pairs = zip(beside(u, "edge"), beside(k, "edge"), strict=True)
        flow = sum(2 * k * other_k / np.maximum(k + other_k, 1e-30) * (other - u) for other, other_k in pairs)
        u = np.where(fixed, u, u + 0.1 * (flow + source))
    np.testing.assert_allclose(np.load("out.npy"), u, rtol=1e-5)
    assert report["time"] == pytest.approx(3)


def test_a_hot_outside_warms_a_plate(widegrid):
    np.save("k.npy", np.full((6, 6), 2.0))
    widegrid(
        "sim", "heat", "--conductivity", "k.npy", "--boundary", "constant:-7", "--steps", 400, "-o", "u.npy"
    )
    np.testing.assert_allclose(np.load("u.npy"), -7, rtol=1e-5)
    assert "the longest stable step is 0.125" in widegrid.refusal(
        "sim", "heat", "--conductivity", "k.npy", "--dt", 0.2
    )


@pytest.mark.parametrize("shape", ["50x61", "20x17x23"])
def test_reaction_goes_on_from_its_own_output(widegrid, shape):
    widegrid("sim", "reaction", "--shape", shape, "--steps", 0, "-o", "start.npy")
    u, v = np.moveaxis(np.load("start.npy").astype(float), -1, 0)
    assert v.max() > 0.2
    widegrid(
        "sim",
        "reaction",
        "--initial",
        "start.npy",
        "--preset",
        "maze",
        "--steps",
        40,
        *SEAMS,
        "-o",
        "end.npy",
    )
    for _ in range(40):
        made = u * v * v
        du, dv = (sum(beside(a, "wrap")) - 2 * a.ndim * a for a in (u, v))
        u, v = u + 0.16 * du - made + 0.029 * (1 - u), v + 0.08 * dv + made - (0.029 + 0.057) * v
    np.testing.assert_allclose(np.load("end.npy"), np.stack([u, v], -1), atol=1e-5)


def test_a_copy_of_the_kernel_runs_the_same(widegrid, plate):
    widegrid("sim", "heat", "--initial", "plate.npy", "--steps", 9, "-o", "u.npy")
    np.save("zeros.npy", 0 * plate)
    np.save("ones.npy", 1 + 0 * plate)
    maps = ["k=ones.npy", "source=zeros.npy", "fixed=zeros.npy"]
    found = widegrid.result(KERNELS / "heat.wgsl", "u=plate.npy", *maps, "--steps", 9)
    np.testing.assert_allclose(found, np.load("u.npy"), atol=1e-6)


def test_without_an_output_a_picture_replaces_nothing(widegrid):
    Path("heat.png").write_text("mine")
    assert "heat-2.png" in widegrid("sim", "heat", "--shape", "40x60", "--steps", 50).stderr
    assert Path("heat.png").read_text() == "mine"
    assert len(np.unique(Image.open("heat-2.png"))) > 50


def test_frames_start_with_the_first_state_and_end_with_the_last(widegrid):
    options = ["sim", "reaction", "--shape", "48x48", "--range", "0,0.5"]
    assert (
        widegrid.json(*options, "--steps", 25, "--frames", "a/b", "--every", 10, "-o", "end.png")["frames"]
        == 4
    )
    widegrid(*options, "--steps", 0, "-o", "start.png")
    frames = [np.array(Image.open(path)) for path in sorted(Path("a/b").iterdir())]
    assert len(frames) == 4
    np.testing.assert_array_equal(frames[0], Image.open("start.png"))
    np.testing.assert_array_equal(frames[3], Image.open("end.png"))
    assert (frames[2] != frames[3]).any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["heet"], "did you mean 'heat'"),
        (["heat", "--shape", "100"], "2 or 3 axes"),
        (["heat", "--every", 5], "goes with --frames"),
        (["reaction", "--preset", "corals"], "did you mean 'coral'"),
        (["reaction", "--diffusion-u", 0.3], "for a stable step"),
    ],
)
def test_mistakes_are_named(widegrid, arguments, message):
    assert message in widegrid.refusal("sim", *arguments)


def test_a_gap_between_frames_may_exceed_the_run(widegrid):
    options = ["--shape", "8x8", "--steps", 10, "--size", 16, "--frames", "film", "--every", 2**64 - 1]
    report = widegrid.json("sim", "life", *options)
    assert (report["steps"], report["frames"]) == (10, 2)


@pytest.mark.parametrize("k", [3e38, 1e-35])
def test_a_conductivity_past_what_f32_can_step_is_refused(widegrid, k):
    np.save("k.npy", np.full((4, 5), k, np.float32))
    assert "from 1e-20 to 1e20" in widegrid.refusal("sim", "heat", "--conductivity", "k.npy")


@pytest.mark.parametrize("hottest", [3e38, np.nan])
def test_a_temperature_that_is_not_finite_keeps_its_input(widegrid, hottest):
    plate = np.zeros((9, 9), np.float32)
    plate[4, 4] = hottest
    np.save("plate.npy", plate)
    options = ["--initial", "plate.npy", "--steps", 3, "-o", "plate.npy"]
    assert "not finite by step 3" in widegrid.refusal("sim", "heat", *options)
    np.testing.assert_array_equal(np.load("plate.npy"), plate)


def test_temperatures_whose_sum_is_past_f32_are_stepped(widegrid):
    np.save("plate.npy", np.full((9, 9), 1e37, np.float32))
    widegrid("sim", "heat", "--initial", "plate.npy", "--steps", 3, "-o", "warm.npy")
    np.testing.assert_allclose(np.load("warm.npy"), 1e37, rtol=1e-5)


def test_a_reaction_that_diverges_keeps_its_input(widegrid):
    state = np.full((9, 9, 2), 5, np.float32)
    np.save("state.npy", state)
    options = ["--initial", "state.npy", "--steps", 100, "-o", "state.npy"]
    assert "diverged by step 100" in widegrid.refusal("sim", "reaction", *options)
    np.testing.assert_array_equal(np.load("state.npy"), state)


def test_frames_left_from_a_longer_run_are_pointed_out(widegrid):
    film = ["sim", "life", "--shape", "8x8", "--size", 16, "--frames", "film", "--steps"]
    assert "earlier run" not in widegrid(*film, 3).stderr
    assert "frame-00003.png and any later" in widegrid(*film, 2).stderr
