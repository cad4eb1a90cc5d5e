"""edt and sdf against SciPy."""

import numpy as np
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy.ndimage import distance_transform_edt as edt


def disc():
    rows, columns = np.mgrid[:41, :67]
    return np.hypot(rows - 17, columns - 40) < 13


def test_distances_and_indices(widegrid):
    mask = np.random.default_rng(1).random((9, 37, 53)) < 0.995
    np.save("mask.npy", mask)
    sampling = np.array([2.5, 0.7, 0.3])
    widegrid("edt", "mask.npy", "--sampling", "2.5,0.7,0.3", "-o", "d.npy", "--indices", "i.npy")
    distances, indices = np.load("d.npy"), np.load("i.npy")
    assert (distances.dtype, indices.dtype) == (np.float64, np.int32)
    assert_allclose(distances, edt(mask, sampling), rtol=1e-6)
    assert not mask[tuple(indices)].any()
    steps = (indices - np.indices(mask.shape)) * sampling[:, None, None, None]
    assert_allclose(distances, np.linalg.norm(steps, axis=0), rtol=1e-15)


def test_pictures_are_masks(widegrid):
    mask = disc()
    level, black = mask * np.uint8(255), np.zeros(mask.shape, np.uint8)
    Image.fromarray(mask).save("bits.png")
    Image.fromarray(np.dstack([black, level, black, black + 255])).save("opaque.png")
    Image.fromarray(np.dstack([black, level])).save("cutout.png")
    tifffile.imwrite("colour.tif", np.dstack([black, black, level]).astype(np.uint16), photometric="rgb")
    notes = {"bits.png": "", "opaque.png": "black", "cutout.png": "transparent", "colour.tif": "black"}
    for file, note in notes.items():
        assert note in widegrid("sdf", file, "-o", "field.npy").stderr
        assert_array_equal(np.load("field.npy"), edt(~mask) - edt(mask), strict=True)


def test_a_mask_without_zeros_is_noted(widegrid):
    np.save("ones.npy", np.ones((2, 3)))
    assert (
        "no cell of ones.npy is zero"
        in widegrid("sdf", "ones.npy", "--output-type", "f32", "-o", "d.npy").stderr
    )
    assert_array_equal(np.load("d.npy"), np.full((2, 3), -np.inf, np.float32), strict=True)


def test_mistakes(widegrid):
    np.save("mask.npy", disc())
    assert "sampling has 3 spacings" in widegrid.refusal(
        "edt", "mask.npy", "--sampling", "1,2,3", "-o", "d.npy"
    )
    assert "f32" in widegrid.refusal("sdf", "mask.npy", "--output-type", "u8", "-o", "d.npy")
    assert "f64" in widegrid.refusal("sdf", "mask.npy", "-o", "d.png")
