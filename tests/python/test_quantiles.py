"""Medians and quantiles, against NumPy's."""

import numpy as np
import pytest

import widegrid as wg

A = np.random.default_rng(0).normal(100, 20, (6, 23, 31)).astype(np.float32)
HOLED = np.where(A > 160, np.nan, A)


def assert_same(call, cells):
    found, expected = call(wg.asarray(cells)), call(cells)
    assert np.isscalar(found) == np.isscalar(expected)
    np.testing.assert_allclose(np.asarray(found), expected, rtol=1e-6, strict=True)


@pytest.mark.parametrize("cells", [A, HOLED, A.astype("u1"), A[:1, :1, :1]])
@pytest.mark.parametrize("axis", [None, 0, -1, (2, 0)])
def test_results_are_numpys(cells, axis):
    assert_same(lambda a: np.median(a, axis), cells)
    assert_same(lambda a: np.quantile(a, 0.3, axis, keepdims=True), cells)
    assert_same(lambda a: np.percentile(a, [0, 2, 98.5, 100], axis), cells)
    assert_same(lambda a: np.percentile(a, 75, axis), cells)


@pytest.mark.usefixtures("device")
def test_across_seams():
    assert_same(lambda a: np.median(a, 1), HOLED)
    assert_same(lambda a: np.percentile(a, [2, 98]), A)


def test_those_of_a_whole_array_need_no_float64():
    cells = A.astype("u2")
    a = wg.asarray(cells, device=wg.Device(limits="default"))
    assert np.median(a) == np.median(cells)
    np.testing.assert_array_equal(np.percentile(a, [2, 98]).numpy(), np.percentile(cells, [2, 98]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wg.median(A[:0]), "at least one cell"),
        (lambda: wg.quantile(A, 1.5), r"\[0, 1\]"),
        (lambda: wg.percentile(A, [5, np.nan]), "from 0 to 100"),
        (lambda: wg.quantile(A, 0.5, method="nearest"), "only method='linear'"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
