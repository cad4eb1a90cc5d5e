"""`widegrid filter` against scipy.ndimage."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

RNG = np.random.default_rng(5)
DISC = np.hypot(*np.ogrid[-10:11, -10:11]) <= 10
HOLES = np.array([[1, 0, 1, 1], [0, 1, 1, 0], [1, 1, 0, 0]], bool)
SCIPY = {name: f"{name}_filter" for name in ("gaussian", "uniform", "median", "minimum", "maximum", "rank")}
SCIPY |= {"erosion": "binary_erosion", "dilation": "binary_dilation"}
TYPES = {"float32": "f32", "float64": "f64", "int16": "i16", "uint8": "u8", "int32": "i32"}

# The filter, the input's shape and type, and SciPy's arguments.
CASES = [
    ("gaussian", (40, 50), "f4", {"sigma": 4}),
    (
        "gaussian",
        (9, 20, 11),
        "f8",
        {"sigma": (1, 0, 2), "order": (0, 1, 2), "mode": ("wrap", "mirror", "nearest")},
    ),
    ("gaussian", (30, 70), "u1", {"sigma": (1.5, 1), "mode": "constant", "cval": 20.5, "truncate": 3}),
    ("gaussian", (30, 1000), "f4", {"sigma": 100, "mode": "mirror"}),
    ("gaussian", (30, 20), "i2", {"sigma": 2, "radius": 3, "order": 1, "axes": (0,), "output": "float32"}),
    ("uniform", (30, 70), "u1", {"size": (4, 5), "origin": (-2, 1), "axes": (1, 0)}),
    (
        "uniform",
        (70, 600),
        "f4",
        {"size": 501, "mode": ("reflect", "constant"), "cval": 3, "origin": (7, -100)},
    ),
    ("uniform", (300,), "i8", {"size": 64, "mode": "nearest"}),
    ("correlate", (60, 70), "f4", {"weights": RNG.normal(size=(41, 41)), "origin": (3, -20), "mode": "wrap"}),
    (
        "correlate",
        (8, 9, 10),
        "i4",
        {"weights": RNG.integers(-3, 4, (2, 3)), "axes": (2, 0), "origin": (1, -1)},
    ),
    (
        "convolve",
        (20, 30),
        "u2",
        {"weights": RNG.integers(-3, 4, (4, 3)), "origin": (1, -1), "mode": "constant", "cval": -1},
    ),
    ("convolve1d", (20, 30), "f4", {"weights": RNG.normal(size=6), "axis": 0, "origin": -3}),
    ("sobel", (6, 20, 30), "u1", {"axis": 1}),
    ("prewitt", (20, 30), "u1", {"mode": ("constant", "wrap"), "cval": 9, "output": "int16"}),
    ("laplace", (7, 8, 9), "i1", {"mode": ("constant", "mirror", "wrap"), "cval": 5}),
    ("laplace", (20, 30), "f4", {"axes": (0,), "output": "float64"}),
    ("median", (20, 30), "f4", {"size": 3}),
    ("median", (20, 30), "i8", {"footprint": HOLES, "origin": (1, -2), "mode": "nearest"}),
    ("median", (40, 50), "f4", {"size": 31, "mode": "mirror"}),
    ("median", (30, 40), "f8", {"size": (8, 9), "mode": "constant", "cval": 0.25}),
    ("rank", (30, 40), "i2", {"rank": -20, "footprint": DISC}),
    ("minimum", (20, 30), "u1", {"size": 3, "mode": "constant", "cval": -0.5, "output": "float32"}),
    ("minimum", (30, 40), "f4", {"footprint": DISC, "origin": (2, 0), "output": "int32"}),
    ("maximum", (600, 70), "u4", {"size": (501, 52), "mode": ("nearest", "wrap"), "origin": (200, -26)}),
    ("maximum", (5, 20, 30), "?", {"size": (2, 1), "axes": (2, 0)}),
    ("erosion", (9, 20, 30), "?", {"iterations": 2, "border_value": 1}),
    ("erosion", (20, 30), "f4", {"structure": HOLES, "origin": (0, -1)}),
    ("dilation", (20, 30), "u1", {"structure": HOLES, "origin": (-1, 1)}),
    ("dilation", (60, 70), "?", {"iterations": 0, "mask": RNG.random((60, 70)) < 0.6}),
]


def cells_for(name, shape, dtype):
    rng = np.random.default_rng(shape)
    if dtype == "?" or name in ("erosion", "dilation"):
        return (rng.random(shape) < {"erosion": 0.95, "dilation": 0.02}.get(name, 0.3)).astype(dtype)
    if dtype[0] == "f":
        return rng.normal(scale=100, size=shape).astype(dtype)
    limits = np.iinfo(dtype)
    return rng.integers(max(limits.min, -(10**6)), min(limits.max, 10**6), shape).astype(dtype)


def words_for(arguments):
    for key, value in arguments.items():
        if isinstance(value, np.ndarray):
            np.save(f"{key}.npy", value)
            yield f"--{key}={key}.npy"
        elif key == "output":
            yield f"--output-type={TYPES[value]}"
        else:
            yield f"--{key.replace('_', '-')}={','.join(map(str, np.atleast_1d(value)))}"


@pytest.mark.parametrize(("name", "shape", "dtype", "arguments"), CASES)
def test_agrees_with_scipy(widegrid, name, shape, dtype, arguments):
    cells = cells_for(name, shape, dtype)
    np.save("in.npy", cells)
    widegrid("filter", name.removesuffix("1d"), "in.npy", "-o", "out.npy", *words_for(arguments))
    result = np.load("out.npy")
    expected = getattr(ndimage, SCIPY.get(name, name))(cells, **arguments)
    assert result.dtype == expected.dtype
    if result.dtype.kind == "f" and name not in ("median", "minimum"):
        rounding = 2e-6 if dtype != "f8" else 1e-13
        np.testing.assert_allclose(
            result, expected, rtol=0, atol=rounding * np.abs(expected).max() + 50 * rounding
        )
    elif name == "gaussian":
        assert np.abs(result.astype(int) - expected).max() <= 1
    else:
        np.testing.assert_array_equal(result, expected)


def test_zero_weights_hide_a_nan_and_weights_may_be_typed(widegrid, plate):
    plate[5, 5] = np.nan
    np.save("in.npy", plate)
    widegrid("filter", "correlate", "in.npy", "--weights", "[[0,1,0],[2,0,3]]", "-o", "out.npy")
    np.testing.assert_allclose(
        np.load("out.npy"), ndimage.correlate(plate, [[0, 1, 0], [2, 0, 3]]), rtol=1e-6
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("gaussian --size 3", "--size does not apply to the gaussian filter"),
        ("median", "give either --size or --footprint"),
        ("correlate --weights [[1,2],[3]]", "--weights: the rows differ in length"),
        ("gaussian --sigma 1 --type f64 --limits default", "convert the input to f32"),
    ],
)
def test_mistakes_are_refused(widegrid, plate, words, message):
    name, *rest = words.split()
    assert message in widegrid.refusal("filter", name, "plate.npy", "-o", "out.npy", *rest)


@pytest.mark.parametrize("file", ["photo.png", "photo.tif"])
def test_the_channels_of_a_picture_are_mixed_only_on_request(widegrid, file):
    photo = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)
    Image.fromarray(photo).save(file)
    for words, expected in {
        "median --size 3": ndimage.median_filter(photo, (3, 3, 1)),
        "median --size 3 --axes 0,1,2": ndimage.median_filter(photo, 3),
        "sobel": np.dstack([ndimage.sobel(photo[..., i]) for i in range(3)]),
        "correlate --weights 1,0,0 --axis 0": ndimage.correlate1d(photo, [1, 0, 0], 0),
    }.items():
        name, *rest = words.split()
        widegrid("filter", name, file, *rest, "-o", "out.npy")
        np.testing.assert_array_equal(np.load("out.npy"), expected, words)
