"""`widegrid histogram` against NumPy, and with it what all the algorithms' commands share."""

import numpy as np
import pytest


def check(widegrid, cells, arguments, *numpy_arguments):
    np.save("a.npy", cells)
    widegrid("histogram", "a.npy", *arguments, "-o", "counts.npy", "--save-edges", "edges.npy")
    counts, edges = np.histogram(cells, *numpy_arguments)
    np.testing.assert_array_equal(np.load("edges.npy"), edges, strict=True)
    np.testing.assert_array_equal(np.load("counts.npy"), counts, strict=True)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i1", "u2", "i4", "i8", "u8"])
def test_the_range_comes_from_the_cells(widegrid, dtype):
    rng = np.random.default_rng(1)
    if dtype[0] == "f":
        cells = rng.normal(0.3, 7, (101, 67)).astype(dtype)
    else:
        cells = rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, (101, 67), dtype)
    check(widegrid, cells, ["--bins", 37, "--limits", "compat"], 37)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_cells_on_and_beside_the_edges(widegrid, dtype):
    edges = np.linspace(-0.7, 1.3, 101).astype(dtype)
    odd = np.array([np.nan, -np.nan, np.inf, -np.inf, -0.0], dtype)
    cells = np.concatenate([edges, np.nextafter(edges, 9), np.nextafter(edges, -9), odd])
    check(widegrid, cells, ["--bins", 100, "--range", "-0.7,1.3"], 100, (-0.7, 1.3))


@pytest.mark.parametrize("cells", [np.full(9, 0.1, "f4"), np.array(3, "u1"), np.zeros((0, 4), "f4")])
def test_a_range_of_no_width(widegrid, cells):
    check(widegrid, cells, [])


def test_given_edges(widegrid, plate):
    edges = np.array([-np.inf, 0.1, 0.1, plate[3, 3].item() / 2 + 0.2, 0.9])
    np.save("given.npy", edges)
    check(widegrid, plate, ["--edges", ",".join(map(str, edges))], edges)
    check(widegrid, plate, ["--edges-from", "given.npy"], edges)


def test_an_array_that_streams(widegrid):
    cells = np.random.default_rng(2).normal(size=(700, 1001)).astype("f4")
    check(widegrid, cells, ["--bins", 50000, "--memory", "1MiB"], 50000)


def test_printing(widegrid):
    np.save("a.npy", np.array([0.0, 0.1, *[0.25] * 10]))
    arguments = ["histogram", "a.npy", "--bins", 3, "--range", "0,0.3", "--type", "f32"]
    assert widegrid(*arguments).stdout == "0    0.1   1\n0.1  0.2   1\n0.2  0.3  10\n"
    answer = widegrid.json(*arguments)
    assert (answer["value"], answer["edges"]) == ([1, 1, 10], [0, 0.1, 0.2, 0.3])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--bins", "0"], "--bins takes 1 to"),
        (["--bins", "-3"], "--bins"),
        (["--bin", "3"], "did you mean '--bins'"),
        (["--bins", "1e6"], "too large to print: add -o"),
        (["--range", "1"], "two numbers"),
        (["--range", "1,,2"], "empty item"),
        (["--range", "0,x"], "--range"),
        (["--edges", "0,1", "--bins", "2"], "in one way"),
        (["--edges-from", "plate.npy"], "one axis"),
        (["--type", "f23"], "--type"),
        (["-o", "missing/counts.npy"], "missing"),
        (["-o", "counts.png"], "counts.png"),
        (["-o", "x.npy", "--save-edges", "./x.npy"], "would both be saved"),
    ],
)
def test_mistakes(widegrid, plate, arguments, message):
    assert message in widegrid.refusal("histogram", "plate.npy", *arguments)
