"""widegrid.ndimage against scipy.ndimage."""

import inspect

import h5py
import numpy as np
import pytest
import scipy.ndimage as reference
import zarr

import widegrid as wg
from widegrid import ndimage

MODES = ["reflect", "constant", "nearest", "mirror", "wrap", "grid-mirror", "grid-constant", "grid-wrap"]
TYPES = ["u1", "i1", "u2", "i2", "i4", "i8", "f4", "f8"]
FILTERS = sorted(set(ndimage.__all__) - {"generate_binary_structure", "distance_transform_edt"})
IMAGE = np.random.default_rng(0).random((9, 14), dtype=np.float32)


def pick(random, items):
    return items[random.integers(len(items))]


def agree(name, cells, *arguments, **options):
    expected = getattr(reference, name)(cells, *arguments, **options)
    result = getattr(ndimage, name)(cells, *arguments, **options)
    assert type(result) is np.ndarray
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    message = f"{name} of {np.shape(cells)} {np.asarray(cells).dtype}, {arguments}, {options}"
    if expected.dtype.kind == "f":
        single = expected.dtype.itemsize == 4
        scale = np.abs(expected).max(initial=100)
        np.testing.assert_allclose(result, expected, 0, (3e-6 if single else 1e-13) * scale, err_msg=message)
    else:
        np.testing.assert_array_equal(result, expected, message)


def random_options(random, name, shape):
    """A value for most of the parameters that the function has."""
    parameters = inspect.signature(getattr(reference, name)).parameters
    ndim = len(shape)
    axes = list(range(ndim))
    options = {}
    if "axes" in parameters and (ndim > 3 or random.random() < 0.6):
        axes = random.permutation(ndim)[: random.integers(1, 3 if ndim > 3 else ndim + 1)].tolist()
        options["axes"] = [axis - ndim * int(random.integers(2)) for axis in axes]
    line = name.endswith("1d")
    sides = random.integers(1, 5, 1 if line else len(axes)).tolist()
    # SciPy pairs sides and origins in an order of its own; these origins suit every side.
    origins = [int(random.integers(-(min(sides) // 2), (min(sides) + 1) // 2)) for _ in sides]
    covered = random.random(sides) < 0.7
    covered.flat[0] = True

    def listed(values):
        return values[0] if line or random.random() < 0.3 else values

    modes = [pick(random, MODES[:5] if "imum" in name else MODES) for _ in sides]
    separable = name.startswith(("gaussian", "uniform", "sobel", "prewitt", "laplace"))
    values = {
        "axis": int(random.integers(-ndim, ndim)),
        "mode": listed(modes) if separable else modes[0],
        "cval": pick(random, [0, 7]),
        "origin": listed(origins),
        "weights": random.normal(size=sides),
        "sigma": listed(random.uniform(0.4, 2, len(sides)).tolist()),
        "order": listed(random.integers(0, 3, len(sides)).tolist()),
        "truncate": pick(random, [2.5, 4.0]),
        "radius": pick(random, [None, None, 3]),
        "rank": int(random.integers(-covered.sum(), covered.sum())),
        "percentile": pick(random, [-20, 0, 35.5, 100]),
        "structure": covered,
        "iterations": pick(random, [1, 1, 2]),
        "mask": pick(random, [None, random.random(shape) < 0.8]),
        "border_value": int(random.integers(2)),
        # SciPy's other way writes past its arrays for some origins.
        "brute_force": True,
    }
    if "footprint" in parameters and random.random() < 0.5:
        values["footprint"] = covered
    else:
        values["size"] = sides[0] if line else sides
    if not name.startswith("binary"):
        values["output"] = pick(random, [None, None, np.float32, "f8", np.int16])
    return options | {key: value for key, value in values.items() if key in parameters}


@pytest.mark.parametrize("name", ndimage.__all__)
def test_signatures_are_scipys(name):
    def parameters(module):
        return [
            (p.name, p.kind, p.default) for p in inspect.signature(getattr(module, name)).parameters.values()
        ]

    assert parameters(ndimage) == parameters(reference)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", FILTERS)
def test_random_calls_agree(name, seed):
    random = np.random.default_rng([seed, *name.encode()])
    shape = tuple(random.integers(4, [40, 20, 9, 6][seed % 4], seed % 4 + 1).tolist())
    cells = random.uniform(0, 100, shape).astype(pick(random, TYPES))
    if name.startswith("binary"):
        cells[random.random(shape) < 0.3] = 0
    agree(name, cells, **random_options(random, name, shape))


def test_integers_round_and_wrap_as_scipys_do():
    # Over plateaus and ramps the true sums are whole numbers, so the last bit decides.
    levels = np.random.default_rng(1).integers(0, 256, (2, 2, 3), "u1")
    levels[0, 0] = 0, 255, 1
    cells = np.kron(levels, np.ones((12, 12, 12), "u1"))
    cells[12:, 12:] = np.arange(36)
    for sigma in (0.9, 1, 1.1):
        agree("gaussian_filter", cells, sigma)
    agree("gaussian_filter", cells.astype("i2") * -128, 1)
    agree("gaussian_filter1d", cells, 20)
    agree("uniform_filter", cells, (3, 7, 61))
    agree("correlate", cells, np.full((1, 3, 3), -1 / 9))
    agree("convolve1d", cells, [0.1, 0.2, 0.3, 0.4])
    agree("sobel", cells)
    agree("sobel", cells / 10, 0, output="u1")
    agree("laplace", cells / 10, output="u1")


def test_inputs_as_users_have_them():
    agree("gaussian_filter", [[1, 50, 3], [4, 5, 60]], 1)
    agree("uniform_filter", [1.0, 2.0, 4.0])
    agree("uniform_filter", IMAGE.astype(">f4")[::-1, ::2], (0, 3), output=float)
    agree("maximum_filter", IMAGE.T, 3, output=">f4")
    agree("median_filter", IMAGE > 0.5, 3)
    agree("sobel", IMAGE > 0.5)
    agree("gaussian_filter", IMAGE > 0.5, 1, output=np.float32)
    agree("binary_dilation", IMAGE > 0.9, iterations=0, mask=IMAGE > 0.4)
    agree("correlate", IMAGE, [[2]])
    agree("median_filter", IMAGE, 1)
    agree("gaussian_filter", np.float32(3), 1)
    agree("maximum_filter", 3, 3)
    agree("gaussian_filter", np.zeros((0, 5)), 1)
    agree("median_filter", np.zeros((4, 0), "u1"), 3)
    agree("binary_erosion", np.zeros((0, 3)))


def test_many_axes():
    cells = np.random.default_rng(2).integers(0, 255, (3, 4, 1, 5, 6), "u1")
    agree("gaussian_filter", cells, (1, 1, 0, 0.5, 1))
    agree("minimum_filter", cells, 2)
    agree("prewitt", cells[0] > 99)
    agree("median_filter", cells, (1, 3, 1, 1, 3))
    agree("median_filter", cells[None, 0], 2, axes=(1, 3, 4))
    with pytest.raises(ValueError, match="at most 2 axes"):
        ndimage.median_filter(cells, 3)


def test_an_array_stays_on_its_device(device):
    cells = np.random.default_rng(3).random((70, 90), dtype=np.float32)
    array = wg.asarray(cells, device=device)
    result = ndimage.gaussian_filter(array, 1)
    assert isinstance(result, wg.Array)
    assert result.device == device
    np.testing.assert_allclose(result.numpy(), reference.gaussian_filter(cells, 1), 1e-5)
    np.testing.assert_array_equal(array.numpy(), cells)
    assert ndimage.maximum_filter(cells, 3, output=result) is result
    assert ndimage.maximum_filter(array, 3, output=array) is array
    for filled in (result, array):
        np.testing.assert_array_equal(filled.numpy(), reference.maximum_filter(cells, 3))


def test_outputs_are_filled(tmp_path):
    expected = reference.median_filter(IMAGE, 3)
    with h5py.File(tmp_path / "cells.h5", "w") as file:
        for output in (
            IMAGE.copy(),
            np.zeros((14, 18), ">f8").T[::2],
            file.create_dataset("cells", IMAGE.shape, "f4"),
            zarr.zeros(IMAGE.shape, chunks=(4, 4), dtype="f4"),
        ):
            output[...] = IMAGE
            assert ndimage.median_filter(output, 3, output=output) is output
            np.testing.assert_array_equal(output[...], expected)


@pytest.mark.parametrize(("shape", "sampling"), [((50,), None), ((20, 31), 2), ((6, 9, 11), (2.5, 1, 0.7))])
def test_distances(shape, sampling):
    mask = np.random.default_rng(4).random(shape) < 0.9
    agree("distance_transform_edt", mask, sampling)
    distances, indices = ndimage.distance_transform_edt(mask, sampling, return_indices=True)
    assert indices.dtype == np.int32
    assert not mask[tuple(indices)].any()
    offsets = np.moveaxis(indices - np.indices(shape), 0, -1) * (sampling or 1)
    np.testing.assert_allclose(np.linalg.norm(offsets, axis=-1), distances)
    into = np.zeros(shape), np.zeros_like(indices)
    assert ndimage.distance_transform_edt(mask, sampling, True, True, *into) is None
    np.testing.assert_equal(into, (distances, indices))
    only = ndimage.distance_transform_edt(wg.asarray(mask), sampling, False, True)
    np.testing.assert_array_equal(only.numpy(), indices)


def test_distances_of_odd_inputs():
    for mask in (0, [0, 2, 0.5], np.zeros((0, 3))):
        agree("distance_transform_edt", mask)


def test_structures():
    for rank, connectivity in np.ndindex(5, 5):
        agree("generate_binary_structure", rank, connectivity)


def test_what_scipy_ignores_is_warned_of():
    with pytest.warns(UserWarning, match="overrides the size") as caught:
        ndimage.median_filter(IMAGE, 5, np.ones((3, 3)))
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="is bool"):
        assert ndimage.binary_erosion(IMAGE, output=np.uint8).dtype == bool


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("sobel", {"mode": "edge"}, "no mode 'edge'"),
        ("sobel", {"axis": 2}, "axis 2 is out of bounds"),
        ("sobel", {"output": np.zeros(3)}, "output has the shape"),
        ("sobel", {"output": np.broadcast_to(0.0, IMAGE.shape)}, "read-only"),
        ("sobel", {"output": complex}, "complex"),
        ("sobel", {"cval": 1j}, "cval must be real"),
        ("laplace", {"axes": (1, -1)}, "twice"),
        ("correlate", {"weights": [[1j]]}, "weights must be real"),
        ("correlate", {"weights": [1, 2]}, "a length for each axis"),
        ("correlate", {"weights": [[1, 2]], "origin": (1, 0)}, "origin 1 is outside"),
        ("correlate1d", {"weights": []}, "side must be from 1"),
        ("gaussian_filter", {"sigma": [1]}, "sigma has 1 items"),
        ("gaussian_filter", {"sigma": -1}, "sigma must be"),
        ("gaussian_filter", {"sigma": 1, "order": -1}, "order must be at least 0"),
        ("uniform_filter1d", {"size": 0}, "size must be at least 1"),
        ("median_filter", {}, "a size or a footprint"),
        ("median_filter", {"size": 10**5}, "past the limit"),
        ("maximum_filter", {"footprint": [[0]]}, "covers no cell"),
        ("rank_filter", {"rank": 9, "size": 3}, "no rank 9"),
        ("percentile_filter", {"percentile": 101, "size": 3}, "from -100 to 100"),
        ("binary_erosion", {"mask": [True]}, "the mask has the shape"),
        ("distance_transform_edt", {"return_distances": False}, "must be true"),
        ("distance_transform_edt", {"distances": IMAGE}, "array of float64"),
        ("distance_transform_edt", {"indices": IMAGE}, "return_indices must be true"),
    ],
)
def test_mistakes_are_refused(name, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        getattr(ndimage, name)(IMAGE, **options)
