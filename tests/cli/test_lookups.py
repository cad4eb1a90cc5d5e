"""Textures, tables, accums and `--until` in `run`, against NumPy and SciPy."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

LAYOUTS = {
    "buffer": "--storage buffer",
    "pages": "--storage buffer --limit maxStorageBufferBindingSize=4096",
    "texture": "--storage texture",
    "tiles": "--storage texture --limits default --limit maxTextureDimension2D=64",
}
GATHER = "@kernel fn gather(at: in<vec2<i32>>, t: table<f32>, b: out<f32>) { b = t[at.x, at.y]; }"
SCATTER = "@kernel fn scatter(at: in<vec2<u32>>, v: in<i32>, h: accum<i32>) { h.add(at, v); }"
NEIGHBOURS = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])


@pytest.fixture(params=LAYOUTS)
def layout(request):
    return LAYOUTS[request.param].split()


@pytest.fixture
def random():
    return np.random.default_rng(2)


def saved(name, cells):
    np.save(name, cells)
    return cells


def test_a_stencil_in_tiled_textures(widegrid, random):
    u = saved("u", random.random((150, 301), dtype=np.float32))
    options = [*LAYOUTS["tiles"].split(), "--steps", "9", "-o", "result.npy"]
    plan = widegrid.json("run", widegrid.heat, "u=u.npy", *options)["arrays"]["u"]
    assert (plan["storage"], plan["format"]) == ("texture", "rgba32float")
    assert plan["pages"] > 1
    for _ in range(9):
        u = u + 0.2 * ndimage.laplace(u)
    assert_allclose(np.load("result.npy"), u, atol=1e-5)


def test_a_table_has_its_own_shape(widegrid, random, layout):
    table = saved("t", random.random((70, 45), dtype=np.float32))
    at = saved("at", random.integers(0, table.shape, (1500, 2)))
    result = widegrid.result(widegrid.kernel(GATHER), "at=at.npy", "t=t.npy", *layout)
    assert_array_equal(result, table[at[:, 0], at[:, 1]])


@pytest.mark.parametrize(
    ("boundary", "mode"), [("nearest", "nearest"), ("wrap", "grid-wrap"), ("constant", "grid-constant")]
)
def test_sample_is_map_coordinates(widegrid, random, layout, boundary, mode):
    table = saved("t", random.random((70, 45), dtype=np.float32))
    at = saved("at", random.uniform(-5, 75, (20, 30, 2)).astype(np.float32))
    kernel = widegrid.kernel(
        "@kernel fn warp(at: in<vec2f>, t: table<f32>, b: out<f32>) { b = t.sample(at); }"
    )
    result = widegrid.result(kernel, "at=at.npy", "t=t.npy", "--boundary", f"t={boundary}", *layout)
    assert_allclose(
        result, ndimage.map_coordinates(table, np.moveaxis(at, -1, 0), order=1, mode=mode), atol=1e-5
    )


@pytest.mark.parametrize("from_file", [False, True])
def test_an_accum_starts_from_its_file_or_from_zeros(widegrid, random, layout, from_file):
    expected = saved("h", random.integers(0, 100, (60, 50)) * from_file)
    at = saved("at", random.integers(0, expected.shape, (4000, 2)))
    values = saved("v", random.integers(-9, 10, 4000))
    start = ["h=h.npy"] if from_file else ["--shape", "h=60x50"]
    result = widegrid.result(
        widegrid.kernel(SCATTER), "at=at.npy", "v=v.npy", *start, "--steps", "2", *layout
    )
    np.add.at(expected, (at[:, 0], at[:, 1]), 2 * values)
    assert_array_equal(result, expected)


def test_the_histogram_example(widegrid, plate):
    counts = widegrid.result(
        widegrid.histogram, "a=plate.npy", "low=0.25", "high=0.75", "--shape", "counts=16"
    )
    assert_array_equal(counts, np.histogram(plate, 16, (0.25, 0.75))[0])


def relax(source, steps):
    """Jacobi's method: the result, and the largest change in its last step."""
    u = before = np.zeros(source.shape)
    for _ in range(steps):
        before, u = u, 0.25 * (ndimage.correlate(u, NEIGHBOURS, mode="constant") + source)
    return u, np.abs(u - before).max()


def solve(widegrid, *options):
    done = widegrid("run", widegrid.jacobi, "source=source.npy", "--shape", "12x17", "--json", *options)
    return json.loads(done.stdout), done.stderr


@pytest.mark.parametrize("storage", ["buffer", "texture"])
def test_until_stops_at_the_first_test_that_holds(widegrid, random, storage):
    source = saved("source", random.random((12, 17), dtype=np.float32))
    options = ["--until", "res<1e-3", "--every", "25", "--storage", storage]
    report, notes = solve(widegrid, *options, "-o", "u.npy", "-o", "res=res.npy")
    u, residual = relax(source, report["steps"])
    assert report["converged"]
    assert report["steps"] % 25 == 0
    assert residual < 1e-3 <= relax(source, report["steps"] - 25)[1]
    assert_allclose([report["residual"], *np.load("res.npy")], residual, rtol=0.02)
    assert_allclose(np.load("u.npy"), u, atol=1e-4)
    assert f"converged after {report['steps']} steps: res = " in notes


def test_a_run_that_reaches_its_cap_says_so_and_saves(widegrid, random):
    source = saved("source", random.random((12, 17), dtype=np.float32))
    report, notes = solve(widegrid, "--until", "res<1e-6", "--steps", "7", "--quiet", "-o", "u.npy")
    assert (report["converged"], report["steps"]) == (False, 7)
    assert "did not converge in 7 steps" in notes
    assert_allclose(np.load("u.npy"), relax(source, 7)[0], atol=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "res: accum<f32> needs a file or a shape of its own"),
        ("--until res", "'res' is not a condition"),
        ("--until ers<1", "--until: the kernel has no array 'ers'"),
        ("--until u<1", "--until watches an accum, not u: inout<f32>"),
        ("--until res<1 --every 0", "--every must be at least 1"),
        ("--until res<1 --shape res=2", "an accum of one cell"),
        ("--every 5", "--until, which is not given"),
        ("res=plate.npy --shape res=1", "'res' has one shape, but --shape is 1 and res=plate.npy is 37x53"),
    ],
)
def test_mistakes_with_accums(widegrid, plate, arguments, message):
    files = ["u=plate.npy", "source=plate.npy", "-o", "u=u.npy"]
    assert message in widegrid.refusal("run", widegrid.jacobi, *files, *arguments.split())


def test_a_table_needs_a_file(widegrid):
    message = widegrid.refusal("run", widegrid.kernel(GATHER), "--shape", "at=5", "-o", "b.npy")
    assert "t: table<f32> needs a file" in message


def test_plan_shows_the_texel_format_and_the_reason(widegrid):
    arguments = ["plan", "--shape", "9000x20000", "--type", "vec4<u8>", "--limits", "default"]
    plan = widegrid.json(*arguments, "--storage", "texture")
    assert (plan["storage"], plan["format"], plan["limit"]) == (
        "texture",
        "rgba8uint",
        "maxTextureDimension2D",
    )
    assert (
        f"textures of rgba8uint\nreason   {plan['reason']}\n"
        in widegrid(*arguments, "--storage", "texture").stdout
    )
    assert widegrid.json(*arguments)["format"] is None
