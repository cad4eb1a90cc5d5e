"""`widegrid view`, with its pictures read back by `widegrid convert`."""

import numpy as np
import pytest


def view(widegrid, cells, *options):
    np.save("cells.npy", cells)
    report = widegrid.json("view", "cells.npy", *options, "-o", "picture.png")
    widegrid("convert", "picture.png", "picture.npy")
    return np.load("picture.npy"), report


def test_a_picture_at_its_own_size_is_unchanged(widegrid):
    cells = np.random.default_rng(1).integers(0, 256, (37, 53, 3), dtype=np.uint8)
    pixels, _ = view(widegrid, cells, "--size", "53x37")
    np.testing.assert_array_equal(pixels[..., :3], cells)
    assert (pixels[..., 3] == 255).all()


def test_a_streamed_slice_is_averaged(widegrid):
    cells = np.random.default_rng(2).random((300, 6, 400))
    options = ["--slice-axis", 1, "--slice", 4, "--colormap", "grey", "--no-colorbar", "--size", 100]
    pixels, report = view(widegrid, cells, *options, "--range", "-1,1", "--memory", "1MiB")
    level = (cells[:, 4].reshape(75, 4, 100, 4).mean((1, 3)) + 1) / 2
    np.testing.assert_allclose(pixels[..., 0], 255 * (1.055 * level ** (3 / 2.4) - 0.055), atol=1)
    assert report["range"] == [-1, 1]


def test_the_range_is_that_of_the_finite_cells(widegrid):
    _, report = view(widegrid, np.array([[np.nan, 2.5], [np.inf, -4]]), "--size", "200x150")
    assert report["range"] == [-4, 2.5]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--colormap", "jet"], "aurora"),
        (["--range", "1"], "two numbers"),
        (["--range", "2,1"], "rise"),
        (["--size", "99999"], "16384"),
        (["--slice", "1"], "no slices"),
    ],
)
def test_mistakes_are_named(widegrid, plate, options, cause):
    assert cause in widegrid.refusal("view", "plate.npy", *options, "-o", "picture.png")


@pytest.mark.parametrize(("name", "ours"), [("viridis", "aurora"), ("RdBu_r", "diverging"), ("Ice", "ice")])
def test_a_foreign_colour_map_gets_a_suggestion(widegrid, plate, name, ours):
    message = widegrid.refusal("view", "plate.npy", "--colormap", name, "-o", "picture.png")
    assert f"the nearest is '{ours}'" in message
