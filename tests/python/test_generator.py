import numpy as np
import pytest
from scipy import stats

import widegrid as wg


def test_a_seed_fixes_a_sequence_of_different_draws(device):
    first, second = wg.random.default_rng(5, device), wg.random.default_rng(5)
    draws = [first.random((40, 50)).numpy() for _ in range(2)] + [
        wg.random.default_rng(6).random((40, 50)).numpy()
    ]
    for draw in draws[:2]:
        np.testing.assert_array_equal(draw, second.random((40, 50)).numpy())
    assert len(np.unique(draws)) == 3 * 40 * 50


def test_no_seed_is_a_new_one():
    assert wg.random.default_rng().random() != wg.random.default_rng().random()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_floats(dtype):
    rng = wg.random.default_rng(1)
    for draw, distribution in [
        (rng.random(5000, dtype), stats.uniform()),
        (rng.uniform(-2, 3, 5000, dtype=dtype), stats.uniform(-2, 5)),
        (rng.standard_normal(5000, dtype), stats.norm()),
        (rng.normal(4, 0.5, 5000, dtype=dtype), stats.norm(4, 0.5)),
    ]:
        assert (draw.shape, draw.dtype) == ((5000,), dtype)
        assert stats.kstest(draw.numpy(), distribution.cdf).pvalue > 1e-3


def test_integers():
    rng = wg.random.default_rng(2)
    assert isinstance(rng.integers(10), np.int64)
    assert set(rng.integers(3, size=200).numpy()) == {0, 1, 2}
    assert set(rng.integers(-1, 1, 200, np.int8, endpoint=True).numpy()) == {-1, 0, 1}
    assert set(rng.integers(2, size=200, dtype=bool).numpy()) == {False, True}
    assert set(rng.integers(2**64 - 2, 2**64, 200, np.uint64).numpy().tolist()) == {2**64 - 2, 2**64 - 1}


def test_refusals():
    rng = wg.random.default_rng(3)
    with pytest.raises(ValueError, match="none"):
        rng.integers(0)
    with pytest.raises(ValueError, match="uint8"):
        rng.integers(257, dtype=np.uint8)
    with pytest.raises(ValueError, match="deviation"):
        rng.normal(0, -1)
    with pytest.raises(ValueError, match="not a shape"):
        rng.random(-1)
    with pytest.raises(TypeError):
        rng.uniform([0, 1], 2)
