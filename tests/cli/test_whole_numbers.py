"""Rounding of f64 in kernels, which some drivers get wrong."""

import numpy as np
import pytest

HALVES = [
    0.5,
    1.5,
    2.5,
    0.49999999999999994,
    0.3,
    0.7,
    0,
    3e9 + 0.5,
    3e9 + 1.75,
    2**52 - 0.5,
    2**52 + 1,
    1e300,
]


@pytest.mark.parametrize("cell", ["f64", "vec2<f64>"])
@pytest.mark.parametrize(
    ("expression", "reference"),
    [("round(a)", np.rint), ("trunc(a)", np.trunc), ("a % 2", lambda a: np.fmod(a, 2))],
)
def test_f64_loses_its_fraction(widegrid, cell, expression, reference):
    numbers = np.outer([*HALVES, np.inf, np.nan], [1, -1])
    np.save("a.npy", numbers)
    kernel = widegrid.kernel(f"@kernel fn whole(a: in<{cell}>, b: out<{cell}>) {{ b = {expression}; }}")
    with np.errstate(invalid="ignore"):
        np.testing.assert_array_equal(widegrid.result(kernel, "a=a.npy"), reference(numbers))


@pytest.mark.parametrize("whole", ["i32", "i64"])
def test_f64_through_an_integer(widegrid, whole):
    numbers = np.array([1.5, -2.5, 2e9 + 0.5, -2e9 - 0.75])
    np.save("a.npy", numbers)
    kernel = widegrid.kernel(f"@kernel fn whole(a: in<f64>, b: out<f64>) {{ b = f64({whole}(a)); }}")
    np.testing.assert_array_equal(widegrid.result(kernel, "a=a.npy"), np.trunc(numbers))
