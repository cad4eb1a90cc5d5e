"""Each function runs through NumPy's own name, on an Array and on the same cells in NumPy."""

import numpy as np
import pytest

import widegrid as wg


def cells(shape, dtype, seed=0):
    values = np.random.default_rng(seed).integers(0, 7, shape)
    return (values if np.dtype(dtype).kind in "bu" else values - 3).astype(dtype)


def check(got, expected):
    assert isinstance(got, np.generic if isinstance(expected, np.generic) else wg.Array)
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    if expected.dtype.kind == "f":
        np.testing.assert_allclose(np.asarray(got), expected, rtol=0, atol=4 * np.finfo(expected.dtype).eps)
    else:
        np.testing.assert_array_equal(np.asarray(got), expected)


def agree(call, host, device=None):
    check(call(wg.asarray(host, device=device)), call(host))


@pytest.mark.parametrize("function", [np.sum, np.mean, np.min, np.amax, np.count_nonzero, np.any, np.all])
@pytest.mark.parametrize("dtype", [np.float32, np.int16, np.bool_])
def test_reductions(function, dtype):
    host = cells((3, 5, 2, 7), dtype)
    for axis in [None, -2, (), (0, 2), (2, 1), (3, 0, 1), (0, 1, 2, 3)]:
        for keepdims in (False, True):
            agree(lambda a, axis=axis, keep=keepdims: function(a, axis=axis, keepdims=keep), host)


def test_across_pages(device):
    host = cells((9, 61, 47), np.int32)
    for call in [
        lambda a: a.sum((0, 2)),
        lambda a: a.mean((0, 2)),
        lambda a: a.argmax(1),
        lambda a: a.cumsum(1),
        lambda a: a.argsort(kind="stable"),
        lambda a: a.T.reshape(-1, 9),
    ]:
        agree(call, host, device)


def test_the_library_finds_positions_across_axes():
    host = cells((4, 5, 6), np.int32)
    handle = wg.asarray(host).handle
    found = wg._core.reduce(handle, wg._core.Reduction.argmax, (-1, 0))
    check(wg.Array(found), host.swapaxes(0, 1).reshape(5, -1).argmax(1))
    with pytest.raises(ValueError, match="axis 2 is given twice"):
        wg._core.reduce(handle, wg._core.Reduction.sum, (2, -1))


def test_half_sums_are_rounded_once():
    host = np.float16([[[60000, 60000, 60000], [-60000, -60000, -59968]]])
    check(wg.sum(host, (1, 2)), np.float16([32]))


CALLS = [
    "a.argmin()", "a.argmax(keepdims=True)", "np.argmin(a, -1, keepdims=True)", "a[0, 0].sum(0)",
    "a.sum(dtype=np.int8)", "a.sum(1, np.float64)", "a.sum(0, bool)", "a.mean((0, 1), np.float32)",
    "a.min(1)", "a.max()", "a.any(0)", "a.all()", "a[:0].sum((0, 1))", "a[:0].all(0)", "a[:0].max((1, 2))",
    "a.cumsum()", "np.cumsum(a, -2, np.int16)", "np.sort(a)", "np.sort(a, None)",
    "np.argsort(a, 0, stable=True)", "a.take([[1, -1]], 1)", "np.take(a, 7)",
    "a.take(2, axis=-1)", "a.take([])",
    "np.extract(a.ravel(), a)", "a.T", "a.transpose(1, 0, 2)", "a.transpose((2, 0, -2))", "np.transpose(a)",
    "np.moveaxis(a, 0, -1)", "np.moveaxis(a, [0, 1], [2, 0])", "a.swapaxes(0, -1)", "a.reshape(-1)",
    "a.reshape(6, -1)", "np.reshape(a, (-1, 4), order='F')", "a[:0].reshape(-1, 2)", "a.flatten()",
    "np.copy(a)", "np.zeros_like(a, bool)", "a.take([True, False])",
    "np.where(a > 1, a, 0)", "np.clip(a, 1, 2)", "np.round(a)",
    "np.ravel(a, 'F')", "np.flip(a)", "np.flip(a, (0, -1))", "np.broadcast_to(a[:, :1], (2, 4, 3, 6))",
]  # fmt: skip


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
def test_calls(call, dtype):
    agree(lambda a: eval(call, {"np": np, "a": a}), cells((4, 5, 6), dtype))


@pytest.mark.parametrize(
    "function", [np.sum, np.argmax, np.cumsum, np.argsort, np.ravel, np.transpose, np.all]
)
def test_no_axes(function):
    agree(function, np.array(3, np.int32))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "function", [np.sum, np.mean, np.max, np.argmin, np.all, np.cumsum, np.argsort, np.flip]
)
@pytest.mark.parametrize("shape", [(0,), (3, 0), (0, 3), (2, 0, 3), (0, 2, 0), (2, 3, 0, 4)])
def test_no_cells(function, shape):
    host = cells(shape, np.float32)
    for axis in [None, *range(len(shape))]:
        if function in (np.max, np.argmin) and (axis is None or shape[axis] == 0):
            with pytest.raises(ValueError, match="at least one cell"):
                function(wg.asarray(host), axis)
        else:
            agree(lambda a, axis=axis: function(a, axis), host)


def test_functions_that_numpy_lacks():
    host = cells((4, 5, 6), np.uint32)
    check(wg.reduce(host, "a ^ b"), np.bitwise_xor.reduce(host, None, np.uint32))
    check(wg.reduce(host, "a | b", (0, 2), keepdims=True), np.bitwise_or.reduce(host, (0, 2), keepdims=True))
    check(wg.cumsum(host, 1, exclusive=True), host.cumsum(1) - host)
    values = cells(host.shape, np.float32, 1)
    keys, moved = wg.sort_pairs(host, values, 1)
    check(keys, np.sort(host, 1))
    check(moved, np.take_along_axis(values, host.argsort(1, stable=True), 1))
    with pytest.raises(wg.KernelError, match="'c'"):
        wg.reduce(host, "a + c")


@pytest.mark.parametrize("dtype", [np.float32, np.int16])
@pytest.mark.parametrize(
    "options",
    [{}, {"bins": 4, "range": (-1, 2)}, {"bins": [-2, 0, 3]}, {"bins": [-2.5, 0, 1], "density": True}],
)
def test_histogram(dtype, options):
    host = cells((30, 7), dtype)
    for got, expected in zip(
        np.histogram(wg.asarray(host), **options), np.histogram(host, **options), strict=True
    ):
        np.testing.assert_array_equal(got, expected, strict=True)


def test_changes_in_place():
    host = cells((4, 5), np.float32)
    array = wg.asarray(host)
    for a in (host, array):
        a.put([0, -1, 0], [1.5, 2.5])
        np.put(a, 3, 9)
        a.put([1], [])
        a.sort(0)
    check(array, host)
    for out in (np.zeros(5, np.float32), wg.asarray(np.zeros(5, np.float32))):
        assert np.sum(array, 0, out=out) is out
        np.testing.assert_array_equal(np.asarray(out), host.sum(0))


@pytest.mark.parametrize(
    "made",
    [
        lambda a: a.ravel(),
        lambda a: a.T.ravel(),
        lambda a: a[:, ::2].ravel(),
        lambda a: a[:, ::2].reshape(-1),
        lambda a: a[:, 1:].reshape(-1),
        lambda a: a.T.reshape(-1, order="F"),
        lambda a: a.reshape(-1, order="F"),
        lambda a: a.reshape(2, 6, copy=True),
        lambda a: a.flatten(),
        lambda a: a.T.ravel("K"),
        lambda a: a.T.ravel("A"),
        np.flip,
    ],
)
def test_what_shares_cells_in_numpy_does_here(made):
    array, host = wg.ones((3, 4)), np.ones((3, 4), np.float32)
    made(array).put(1, 0)
    made(host).put(1, 0)
    check(array, host)


def test_forms_are_known_on_the_host():
    a = wg.asarray(cells((4, 5), np.int16))
    assert (np.shape(a), np.ndim(a), np.size(a, 1), np.result_type(a, np.uint16)) == ((4, 5), 2, 5, np.int32)


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        ("np.cov(a)", TypeError, "no numpy.cov"),
        ("np.fft.fft(a)", TypeError, "no numpy.fft.fft"),
        ("np.sum(a, where=True)", TypeError, "where"),
        ("a.max(initial=0)", TypeError, "initial"),
        ("a.mean(dtype=int)", TypeError, "float type"),
        ("a.sum(2)", np.exceptions.AxisError, "axis 2"),
        ("a.sum((0, -2))", ValueError, "repeated"),
        ("a.argmax((0, 1))", TypeError, "integer"),
        ("a[:0].min()", ValueError, "at least one cell"),
        ("a.sum(0, out=np.zeros(5))", ValueError, "out must have"),
        ("np.sort(a, order='x')", ValueError, "order=None"),
        ("a.take([0], mode='wrap')", ValueError, "mode='raise'"),
        ("a.take([0.5])", TypeError, "integers"),
        ("a.take([20])", IndexError, "20"),
        ("a.put([20], 1)", IndexError, "20"),
        ("np.histogram(a, weights=a)", ValueError, "weights"),
        ("np.histogram(a, 'auto')", ValueError, "estimator"),
        ("np.histogram(a, [0, 1], (0, 1))", ValueError, "range"),
        ("a.reshape(-1, -1)", ValueError, "cannot take the shape"),
        ("a.reshape(-1, 3)", ValueError, "cannot take the shape"),
        ("a.reshape(-4, -5)", ValueError, "not a shape"),
        ("a.reshape(20, copy=False)", ValueError, "copy"),
        ("a.transpose(())", ValueError, "all 2 axes"),
        ("np.extract([1, 0], a)", ValueError, "2 cells"),
    ],
)
def test_refusals(call, error, text):
    with pytest.raises(error, match=text):
        eval(call, {"np": np, "a": wg.asarray(cells((4, 5), np.float32))})
