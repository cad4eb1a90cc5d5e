"""`widegrid sim life` and its kernel file against SciPy."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.ndimage import correlate

KERNEL = Path(__file__).resolve().parents[2] / "src/sim/life.wgsl"
GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], np.uint8)


def evolved(cells, steps, birth=(3,), survival=(2, 3), mode="wrap"):
    for _ in range(steps):
        neighbours = correlate(cells, np.ones((3, 3)), mode=mode) - cells
        cells = np.where(cells, np.isin(neighbours, survival), np.isin(neighbours, birth)).astype(np.uint8)
    return cells


def result(widegrid, *arguments):
    widegrid("sim", "life", *arguments, "-o", "result.npy")
    return np.load("result.npy")


@pytest.mark.parametrize(("edges", "mode"), [("wrap", "wrap"), ("dead", "constant")])
def test_a_rule_from_an_array(widegrid, edges, mode):
    cells = np.random.default_rng(1).random((41, 75)) < 0.4
    np.save("start.npy", cells)
    later = result(widegrid, "--start", "start.npy", "--rule", "b036/s125", "--edges", edges, "--steps", 7)
    assert later.dtype == np.uint8
    assert_array_equal(later, evolved(cells.astype(np.uint8), 7, (0, 3, 6), (1, 2, 5), mode))


def test_no_options_evolve_a_soup(widegrid):
    report = widegrid.json("sim", "life", "-o", "later.npy")
    later = np.load("later.npy")
    assert (report["rule"], report["population"]) == ("B3/S23", later.sum())
    assert 0.03 < later.mean() < 0.1


def test_the_rule_of_a_pattern_applies_unless_one_is_given(widegrid):
    Path("glider.rle").write_bytes(b"\xef\xbb\xbf#N Glider\r\nx = 3, y = 3, rule = B2/S\r\nbo$2b\r\no$3o\r\n")
    start = np.pad(GLIDER, ((8, 9), (15, 15)))
    arguments = ["--pattern", "glider.rle", "--shape", "20x33", "--steps", 4]
    assert_array_equal(result(widegrid, *arguments), evolved(start, 4, (2,), ()))
    assert_array_equal(result(widegrid, *arguments, "--rule", "23/3"), np.roll(start, (1, 1), (0, 1)))


def test_mistakes_are_refused(widegrid):
    Path("wide.cells").write_text("OOOOO\n")
    Path("huge.rle").write_text("x = 1, y = 1\n4000000000$4000000000o!")
    for arguments, message in [
        (["--pattern", "wide.cells", "--shape", "9x4"], "1x5 cells"),
        (["--pattern", "huge.rle"], "larger than the grid"),
        (["--pattern", "wide.cells", "--seed", 1], "--seed cannot be given with --pattern"),
        (["--rule", "B9/S"], "counts from 0 to 8"),
        (["--shape", "4x4x4"], "2 axes"),
        (["--density", 2], "from 0 to 1"),
    ]:
        assert message in widegrid.refusal("sim", "life", *arguments, "-o", "result.npy")


@pytest.mark.parametrize("exchange", ["memory", "workgroup,steps=4"])
@pytest.mark.parametrize(("columns", "mode"), [(640, "wrap"), (4601, "wrap"), (4601, "constant")])
def test_the_kernel_file_runs_alone(widegrid, exchange, columns, mode):
    cells = np.random.default_rng(2).integers(0, 2, (50, columns), np.uint8)
    spare = -columns % 32

    def packed(cells):
        return np.packbits(np.pad(cells, ((0, 0), (0, spare))), axis=1, bitorder="little").view("<u4")

    np.save("words.npy", packed(cells))
    options = ["--steps", 8, "--boundary", mode, "--schedule", exchange]
    later = widegrid.result(KERNEL, "cells=words.npy", f"spare={spare}", *options)
    assert_array_equal(later, packed(evolved(cells, 8, mode=mode)))


@pytest.mark.parametrize(
    ("grid", "options", "shape", "mode"),
    [
        ("T9,5", [], (5, 9), "wrap"),
        ("P7", [], (7, 7), "constant"),
        ("p9, 5", ["--shape", "5x7"], (5, 7), "constant"),
        ("P9,5", ["--edges", "wrap"], (5, 9), "wrap"),
    ],
)
def test_a_rule_may_name_its_grid(widegrid, grid, options, shape, mode):
    Path("glider.rle").write_text(f"x = 3, y = 3, rule = B3/S23:{grid}\nbo$2bo$3o!")
    start = np.pad(GLIDER, [((side - 3) // 2,) * 2 for side in shape])
    later = result(widegrid, "--pattern", "glider.rle", "--steps", 20, *options)
    assert_array_equal(later, evolved(start, 20, mode=mode))


@pytest.mark.parametrize("grid", ["K9*,9", "T9+1,9", "T0,9", "T9,", "T", "", "P99999999999999999999"])
def test_other_grids_are_refused(widegrid, grid):
    assert "not a finite torus" in widegrid.refusal("sim", "life", "--rule", f"B3/S23:{grid}")


def test_any_number_but_zero_is_alive(widegrid):
    np.save("start.npy", [[0.25, 0, 256], [-1, np.nan, -0.0]])
    assert_array_equal(result(widegrid, "--start", "start.npy", "--steps", 0), [[1, 0, 1], [1, 1, 0]])
