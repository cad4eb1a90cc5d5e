"""The options of `run`, and the examples, against SciPy."""

import os
import pty
import re
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

SMALL_PAGES = ["--limit", "maxStorageBufferBindingSize=4096"]
TWO_OUTPUTS = """@kernel fn both(a: in<f32>, b: in<f32>, sum: out<f32>, step: out<f32>) {
    sum = a + b;
    step = a[0, 1] - b[1, 0];
}"""


def diffuse(u, steps, alpha=0.2, **boundary):
    u = u.astype(np.float64)
    for _ in range(steps):
        u = u + alpha * ndimage.laplace(u, **boundary)
    return u


def test_the_first_example_of_the_help(widegrid, plate):
    options = ["--steps", "20", "--boundary", "constant:0", "-o", "u=result.npy"]
    done = widegrid("run", widegrid.heat, "u=plate.npy", "alpha=0.1", *options)
    assert_allclose(np.load("result.npy"), diffuse(plate, 20, 0.1, mode="constant"), atol=1e-5)
    assert done.stdout == ""
    assert "plan: 1 array of 37x53" in done.stderr
    assert re.search(r"ran 20 steps in [\d.]+ s.*cells/s", done.stderr)


@pytest.mark.parametrize(
    ("options", "boundary"),
    [
        ("", {}),
        ("--boundary mirror --limits default --tune never", {"mode": "mirror"}),
        ("--boundary wrap,constant:2 --limits compat", {"mode": ["wrap", "constant"], "cval": 2}),
        ("--boundary u=nearest --boundary wrap --storage buffer --memory 64MiB", {"mode": "nearest"}),
    ],
)
def test_boundaries_across_pages(widegrid, plate, options, boundary):
    result = widegrid.result(widegrid.heat, *SMALL_PAGES, *options.split(), "u=plate.npy", "--steps=5")
    assert_allclose(result, diffuse(plate, 5, **boundary), atol=1e-5)


def test_json_reports_a_forced_schedule(widegrid, plate):
    options = ["--steps", "1e1", "--schedule", "memory", "-o", "b.npy", *SMALL_PAGES]
    report = widegrid.json("run", widegrid.heat, "u=plate.npy", *options)
    assert (report["steps"], report["passes"], report["outputs"]) == (10, 10, {"u": "b.npy"})
    assert report["schedule"].startswith("memory")
    assert report["arrays"]["u"]["pages"] > 1
    assert report["cells_per_second"] == pytest.approx(10 * plate.size / report["seconds"])


def test_tuning_keeps_the_result(widegrid):
    np.save("a.npy", np.arange(5000, dtype=np.int32))
    kernel = widegrid.kernel("@kernel fn count(a: inout<i32>) { a += 1; }")
    assert_array_equal(
        widegrid.result(kernel, "a=a.npy", "--steps", "3", "--tune", "now"), np.arange(3, 5003)
    )


def test_an_unstable_run_says_that_it_saved_nan(widegrid, plate):
    arguments = ("run", widegrid.heat, "u=plate.npy", "--steps", "200", "-o", "b.npy", "--quiet")
    assert "NaN" not in widegrid(*arguments).stderr
    assert "b.npy holds NaN" in widegrid(*arguments, "alpha=5").stderr
    assert np.isnan(np.load("b.npy")).any()


def test_a_nan_in_one_number_of_a_vector_is_noted(widegrid):
    cells = np.ones((5, 2), np.float16)
    cells[3, 1] = np.nan
    np.save("a.npy", cells)
    assert (
        "b.npy holds NaN" in widegrid("run", widegrid.identity("vec2<f16>"), "a=a.npy", "-o", "b.npy").stderr
    )


def test_quiet_says_nothing_of_the_plan(widegrid, plate):
    done = widegrid("run", widegrid.heat, "u=plate.npy", "--steps", "0", "-o", "b.npy", "--quiet")
    assert not re.search("plan|cells/s", done.stderr)
    assert_array_equal(np.load("b.npy"), plate)


def test_endless_work_shows_a_bar_on_a_terminal(widegrid):
    screen, terminal = pty.openpty()
    command = ["widegrid", "run", widegrid.heat, "--shape", "512x512", "--steps", "1e9", "-o", "b.npy"]
    with subprocess.Popen(command, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        try:
            while b" left" not in shown:
                shown += os.read(screen, 4096)
        finally:
            process.terminate()
    os.close(screen)
    assert b"\rrunning [" in shown


def test_shape_creates_the_output(widegrid):
    kernel = widegrid.kernel("@kernel fn fill(b: out<u32>) { b = 10u * index().x + index().y; }")
    assert_array_equal(widegrid.result(kernel, "--shape", "3x10"), np.arange(30).reshape(3, 10))
    assert "add --shape" in widegrid.refusal("run", kernel, "-o", "b.npy")


@pytest.mark.parametrize("shape", ["2", "n=2"])
def test_shape_starts_an_inout_from_zeros(widegrid, shape):
    kernel = widegrid.kernel("@kernel fn total(n: inout<u32>) { n += iteration(); }")
    done = widegrid("run", kernel, "--shape", shape, "--steps", "3", "--first-step", "010", "-o", "n.npy")
    assert_array_equal(np.load("n.npy"), [33, 33])
    assert "starts as zeros" in done.stderr


def test_values_of_every_form(widegrid):
    kernel = widegrid.kernel("""
        struct Light { tint: vec2f, gain: f32 }
        @kernel fn values(b: out<vec2f>, light: Light, shift: vec2f, @const weights: array<f32, 2>) {
            b = light.tint * light.gain + shift + weights[1];
        }""")
    values = ["light={gain: 2, tint: [1, 2]}", "shift=-0.5,1e1", "weights=0,100"]
    assert_array_equal(widegrid.result(kernel, "--shape", "1", *values), [[101.5, 114]])


def test_one_file_for_two_parameters_and_two_outputs(widegrid, plate):
    files = ["a=plate.npy", "-o", "sum=plate.npy", "b=plate.npy", "-o", "step=step=1.npy"]
    widegrid("run", widegrid.kernel(TWO_OUTPUTS), "--boundary", "wrap", *files)
    assert_array_equal(np.load("plate.npy"), 2 * plate)
    assert_array_equal(np.load("step=1.npy"), np.roll(plate, -1, 1) - np.roll(plate, -1, 0))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("u=half.npy", "add -o NAME=FILE.npy; the kernel writes u"),
        ("-o b.npy", "u: inout<f32> needs a file"),
        ("half.npy -o b.npy", "write 'half.npy' as NAME=VALUE"),
        ("u=none.npy -o b.npy", "cannot read none.npy: No such file"),
        ("u=half.npy u=half.npy -o b.npy", "'u' is given twice"),
        ("u= -o b.npy", "nothing follows 'u='"),
        ("u=half.npy aplha=1 -o b.npy", "did you mean 'alpha'?"),
        ("u=half.npy alpha=fast -o b.npy", "alpha: 'fast' is not a value"),
        ("u=half.npy alpha=0,1 -o b.npy", "f32 takes 1 value, not 2"),
        ("u=half.npy -o v=b.npy", "-o: the kernel has no array 'v'"),
        ("u=half.npy -o b.txt", "the name must end in .npy"),
        ("u=half.npy -o none/b.npy", "the folder none does not exist"),
        ("u=half.npy -o b.npy --shape 3x4", "--shape is 3x4 and u=half.npy is 2x2"),
        ("u=half.npy -o b.npy --steps -1", "--steps: -1 does not fit"),
        ("u=half.npy -o b.npy --stpes 1", "did you mean '--steps'?"),
        ("u=half.npy -o b.npy --boundary warp", "did you mean 'wrap'?"),
        ("u=half.npy -o b.npy --boundary v=wrap", "--boundary: the kernel has no array 'v'"),
        ("u=half.npy -o b.npy --boundary wrap,wrap,wrap", "boundary"),
        ("u=half.npy -o b.npy --tune later", "--tune takes auto|never|now"),
        ("u=half.npy -o b.npy --schedule fastest", "fastest"),
        ("--shape 5 -o b.npy", "heat.wgsl:7:"),
    ],
)
def test_mistakes_are_found_before_the_cells_are_read(widegrid, arguments, message):
    # Reading these cells would be an error of its own.
    np.save("half.npy", np.full((2, 2), 1e300))
    assert message in widegrid.refusal("run", widegrid.heat, *arguments.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("b=plate.npy -o x.npy", "the kernel writes sum, step: say which"),
        ("b=plate.npy -o a=x.npy", "only reads 'a'"),
        ("b=plate.npy -o sum=x.npy -o step=./x.npy", "would both be saved to x.npy"),
        ("b=plate.npy -o sum=x.npy -o sum=y.npy", "'sum' is saved twice"),
        ("b=turned.npy -o sum=x.npy", "a=plate.npy is 37x53 and b=turned.npy is 53x37"),
        ("--shape 37x53 -o sum=x.npy", "b: in<f32> needs a file"),
    ],
)
def test_mistakes_with_several_arrays(widegrid, plate, arguments, message):
    np.save("turned.npy", plate.T)
    assert message in widegrid.refusal("run", widegrid.kernel(TWO_OUTPUTS), "a=plate.npy", *arguments.split())


def test_a_kernel_is_compiled_before_a_large_file_is_read(widegrid):
    np.save("a.npy", np.full(2**24, -1, np.int8))
    kernel = widegrid.kernel("@kernel fn wrong(a: inout<u8>) { a = textureLoad(a); }")
    assert "kernel.wgsl:1:" in widegrid.refusal("run", kernel, "a=a.npy", "-o", "b.npy")
    assert "too large for a kernel file" in widegrid.refusal("run", "a.npy", "-o", "b.npy")


def test_with_too_little_memory_it_streams(widegrid):
    cells = np.random.default_rng(2).random((700, 600), dtype=np.float32)
    np.save("a.npy", cells)
    done = widegrid("run", widegrid.heat, "u=a.npy", "--steps", "5", "--memory", "1MiB", "-o", "b.npy")
    assert "streamed through" in done.stderr
    assert_allclose(np.load("b.npy"), diffuse(cells, 5), atol=1e-5)


def test_heat_on_a_real_elevation_model(widegrid, data):
    model = data / "jacksboro_fault_dem.npz"
    result = widegrid.result(widegrid.heat, f"u={model}:elevation", "--steps", "50")
    assert_allclose(result, diffuse(np.load(model)["elevation"], 50), rtol=1e-5)


@pytest.mark.parametrize(("azimuth", "altitude"), [(315, 45), (100, 10)])
def test_hillshade_on_a_real_elevation_model(widegrid, data, azimuth, altitude):
    model = data / "jacksboro_fault_dem.npz"
    values = [f"azimuth={azimuth}", f"altitude={altitude}", "cell_size=90"]
    result = widegrid.result(widegrid.hillshade, f"elevation={model}:elevation", *values)

    # Horn's gradient is Sobel's. The reference goes by slope and aspect, where the kernel uses normals.
    elevation = np.load(model)["elevation"].astype(np.float64)
    south, east = (ndimage.sobel(elevation, axis) / (8 * 90) for axis in (0, 1))
    slope, downhill = np.arctan(np.hypot(south, east)), np.arctan2(-east, south)
    zenith = np.radians(90 - altitude)
    facing = np.cos(np.radians(azimuth) - downhill)
    lit = np.cos(zenith) * np.cos(slope) + np.sin(zenith) * np.sin(slope) * facing
    # WGSL promises sin and cos only to 2^-11.
    assert_allclose(result, np.maximum(lit, 0), atol=1e-3)
