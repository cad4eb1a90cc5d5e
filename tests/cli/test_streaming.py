"""Files that do not fit --memory."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

SMALL = ["--memory", "1MiB"]
DOUBLE = "@kernel fn double(a: in<f32>, b: out<f32>) { b = 2.0 * a; }"


@pytest.fixture
def cells(widegrid):
    values = np.random.default_rng(3).random((900, 700), dtype=np.float32)
    np.save("a.npy", values)
    return values


@pytest.mark.parametrize("output", ["b.npy", "a.npy"])
def test_one_visit_needs_neither_host_memory_nor_scratch(widegrid, cells, monkeypatch, output):
    monkeypatch.setenv("TMPDIR", "absent")
    report = widegrid.json("run", widegrid.kernel(DOUBLE), "a=a.npy", *SMALL, "--host-memory=0", "-o", output)
    assert_array_equal(np.load(output), 2 * cells)
    assert report["traffic"]["slabs"] > 1
    assert report["traffic"]["bytes_up"] == report["traffic"]["bytes_down"] == cells.nbytes
    assert report["arrays"]["b"]["residence"] == "disk"


@pytest.mark.parametrize("host", ["0", "1GiB"])
@pytest.mark.parametrize("steps", [0, 3, 150])
def test_steps_leave_the_input_as_it_was(widegrid, cells, host, steps):
    arguments = [widegrid.heat, "u=a.npy", "--steps", steps]
    streamed = widegrid.result(*arguments, *SMALL, "--host-memory", host, "--scratch", ".")
    assert_array_equal(np.load("a.npy"), cells)
    assert_allclose(streamed, widegrid.result(*arguments), atol=1e-6)
    assert sorted(path.name for path in Path().iterdir()) == ["a.npy", "result.npy"]


@pytest.mark.parametrize("form", [np.asfortranarray, lambda a: a.astype(">f4"), lambda a: a.astype("f8")])
def test_other_layouts_are_converted_first(widegrid, cells, form):
    np.save("a.npy", form(cells))
    assert_array_equal(widegrid.result(widegrid.kernel(DOUBLE), "a=a.npy", *SMALL), 2 * cells)


def test_an_array_without_a_file_starts_as_zeros(widegrid):
    kernel = widegrid.kernel("@kernel fn count(a: inout<u32>) { a += 1u; }")
    assert_array_equal(widegrid.result(kernel, "--shape", "900x700", "--steps", 3, *SMALL), 3)


def test_an_accum_goes_on_from_a_file_that_stays_as_it_was(widegrid):
    kernel = widegrid.kernel("@kernel fn count(at: in<u32>, sums: accum<u32>) { sums.add(at, 1u); }")
    sums = np.arange(400_000, dtype=np.uint32)
    at = np.random.default_rng(4).integers(0, sums.size, 1000, dtype=np.uint32)
    np.save("sums.npy", sums)
    np.save("at.npy", at)
    result = widegrid.result(kernel, "at=at.npy", "sums=sums.npy", *SMALL)
    assert_array_equal(result, sums + np.bincount(at, minlength=sums.size))
    assert_array_equal(np.load("sums.npy"), sums)


def test_until_goes_on_past_the_first_write_of_the_output(widegrid, cells):
    arguments = [
        widegrid.jacobi,
        "source=a.npy",
        "--shape=u=900x700",
        "--until=res<0",
        "--every=4",
        "--steps=9",
    ]
    assert_allclose(widegrid.result(*arguments, *SMALL), widegrid.result(*arguments), atol=1e-5)


def test_plan_says_where_an_array_lives_and_what_streams(widegrid):
    shape = ["--shape", "900x700"]
    assert widegrid.json("plan", *shape)["residence"] == "device"
    assert widegrid.json("plan", *shape, *SMALL)["residence"] == "host"
    assert widegrid.json("plan", *shape, *SMALL, "--host-memory", "1MiB")["residence"] == "disk"
    assert widegrid.json("plan", widegrid.heat, *shape)["traffic"] is None
    traffic = widegrid.json("plan", widegrid.heat, *shape, *SMALL, "--steps", 100)["traffic"]
    assert traffic["visits"] * traffic["steps_per_visit"] >= 100
    assert traffic["bytes_up"] > traffic["bytes_down"] == traffic["visits"] * 900 * 700 * 4
    assert (
        f"streams  {traffic['slabs']} slabs"
        in widegrid("plan", widegrid.heat, *shape, *SMALL, "--steps=100").stdout
    )
