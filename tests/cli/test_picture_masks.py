"""Every option that takes a mask reads a colour picture as a plane."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from scipy.ndimage import binary_dilation


@pytest.fixture(params=["RGB", "P", "LA"])
def mask(plate, request):
    """It is also in mask.png."""
    cells = plate > 0.4
    level = cells * np.uint8(255)
    black = np.zeros_like(level)
    channels = [black, level] if request.param == "LA" else [black, level, black]
    Image.fromarray(np.dstack(channels)).convert(request.param).save("mask.png")
    return cells


def result(widegrid, *arguments):
    widegrid(*arguments, "-o", "result.npy")
    return np.load("result.npy")


def test_select(widegrid, plate, mask):
    assert_array_equal(result(widegrid, "select", "plate.npy", "mask.png"), plate[mask])


def test_a_picture_selects_from_its_own_channels(widegrid):
    pixels = np.arange(24, dtype=np.uint8).reshape(2, 4, 3) % 5
    Image.fromarray(pixels).save("photo.png")
    assert_array_equal(result(widegrid, "select", "photo.png", "photo.png"), pixels[pixels != 0])


def test_dilation(widegrid, plate, mask):
    np.save("seeds.npy", plate > 0.9)
    grown = result(widegrid, "filter", "dilation", "seeds.npy", "--mask", "mask.png")
    assert_array_equal(grown, binary_dilation(plate > 0.9, mask=mask))


def test_life(widegrid, mask):
    assert_array_equal(result(widegrid, "sim", "life", "--start", "mask.png", "--steps", 0), mask)


def test_heat(widegrid, plate, mask):
    later = result(widegrid, "sim", "heat", "--initial", "plate.npy", "--fixed", "mask.png", "--steps", 1)
    assert_array_equal(later == plate, mask)
    assert "several channels" in widegrid.refusal("sim", "heat", "--source", "mask.png")


def test_records_are_no_mask(widegrid):
    np.save("records.npy", np.zeros((2, 2), "i4,f4"))
    assert "but records.npy holds" in widegrid.refusal("sim", "life", "--start", "records.npy")
