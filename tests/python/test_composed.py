"""The functions that are made of others, against NumPy's."""

import numpy as np
import pytest

import widegrid as wg

A = np.random.default_rng(0).normal(1000, 2, (23, 131)).astype(np.float32)
ODD = np.array([0, 1, np.nan, np.inf, -np.inf, 1e-9], np.float32)


@pytest.mark.parametrize(
    "call",
    [
        lambda a: np.concatenate([a, A[:2].astype("i2"), a[:0]]),
        lambda a: np.concatenate((a, a[:, :5]), -1),
        lambda a: np.concatenate([a, a[0]], None),
        lambda a: np.stack([a, 2 * a], -1),
        lambda a: np.roll(a, 200),
        lambda a: np.roll(a, (-3, 131, 40), (0, 1, 0)),
        lambda a: np.roll(a[:0], 2, 0),
        lambda a: np.pad(a, 2),
        lambda a: np.pad(a.astype("i2"), ((0, 3), (1, 2)), constant_values=((1, 2), (3.5, 4))),
        lambda a: np.pad(a[:0], (1, 0), constant_values=7),
        lambda a: np.diff(a, 2, 0),
        lambda a: np.diff(a > 1000),
        lambda a: np.diff(a[:2], 5, 0),
        lambda a: np.expand_dims(a, (0, -1)).squeeze(0),
        lambda a: np.squeeze(a[:1, 3:4]),
        lambda a: np.ones_like(a),
        lambda a: np.full_like(a, 7, "i2"),
        lambda a: np.var(a),
        lambda a: a.std(0, ddof=1),
        lambda a: np.std(a.astype("u2"), (0, 1), keepdims=True),
        lambda a: np.isclose(a, A[::-1], 1e-3),
        lambda a: np.allclose(a, A + 1e-3),
        lambda a: np.array_equal(a, A),
        lambda a: np.array_equal(a, A[:5]),
        lambda a: A[3, 4] in a,
    ],
)
def test_results_are_numpys(call):
    found, expected = np.asarray(call(wg.asarray(A))), np.asarray(call(A))
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(found, expected, rtol=1e-5)


@pytest.mark.parametrize("equal_nan", [False, True])
def test_closeness_of_special_values(equal_nan):
    found = wg.isclose(ODD[:, None], ODD, equal_nan=equal_nan)
    np.testing.assert_array_equal(found.numpy(), np.isclose(ODD[:, None], ODD, equal_nan=equal_nan))
    assert wg.array_equal(ODD, ODD, equal_nan) == equal_nan


@pytest.mark.parametrize(
    "arguments",
    [
        (5000,),
        (-3, 9000, 7),
        (5, 2),
        (9, 0, -2, "u1"),
        (0, 1, 0.1),
        (1, 2, 0.25, "f4"),
        (-60000, 60000, 1, "f2"),
        (np.int8(9),),
        (np.float32(3),),
        (1, 5000, 1, "f2"),
    ],
)
def test_arange(arguments):
    found, expected = wg.arange(*arguments).numpy(), np.arange(*arguments)
    assert found.dtype == expected.dtype
    np.testing.assert_allclose(found, expected, rtol=1e-15)


def test_shapes_that_do_not_join_are_named():
    with pytest.raises(ValueError, match=r"\(23, 131\) and \(131,\) cannot be joined"):
        wg.concatenate([A, A[0]])


@pytest.mark.usefixtures("device")
@pytest.mark.parametrize("mode", ["edge", "reflect", "symmetric", "wrap"])
def test_pad_repeats_cells(mode):
    for cells, widths in [(A, 3), (A[:4, :1], ((9, 14), (0, 5))), (A[0].astype("u2"), (300, 1))]:
        found = wg.pad(cells, widths, mode).numpy()
        np.testing.assert_array_equal(found, np.pad(cells, widths, mode), strict=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((A, -1), "from 0 up"),
        ((A, 1.5), "integers"),
        ((A[:0], 1, "edge"), "no cells"),
        ((A, 1, "mean"), "only"),
    ],
)
def test_pad_names_mistakes(arguments, message):
    with pytest.raises(wg.InputError, match=message):
        wg.pad(*arguments)


@pytest.mark.parametrize("dtype", [None, "f4", "i4"])
@pytest.mark.parametrize("arguments", [(0, 1), (-7.5, 90, 3001), (5, -5, 8, False), (2, 3, 1), (2, 3, 0)])
def test_linspace(arguments, dtype):
    found = wg.linspace(*arguments, dtype=dtype).numpy()
    np.testing.assert_allclose(found, np.linspace(*arguments, dtype=dtype), atol=1e-13, strict=True)


def test_linspace_of_large_integers_is_exact():
    found = wg.linspace(0, 10**9 + 7, 4, dtype="i4")
    assert found.tolist() == [0, 333333335, 666666671, 1000000007]


def test_linspace_without_float64():
    device = wg.Device(limits="default")
    for dtype in (None, "i4"):
        with pytest.raises(wg.InputError, match="needs float64"):
            wg.linspace(0, 10**9 + 7, 4, dtype=dtype, device=device)
    found = wg.linspace(-1, 2, 1000, dtype="f4", device=device).numpy()
    np.testing.assert_allclose(found, np.linspace(-1, 2, 1000, dtype="f4"), atol=3e-7, strict=True)
