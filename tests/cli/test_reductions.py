"""reduce, scan and select, against NumPy."""

from pathlib import Path

import numpy as np
import pytest

SEAMS = ["--limits", "default", "--limit", "maxStorageBufferBindingSize=8192"]


def saved(widegrid, *arguments):
    widegrid(*arguments, *SEAMS, "-o", "result.npy")
    return np.load("result.npy")


@pytest.mark.parametrize(
    ("name", "dtype", "axis"),
    [
        ("sum", "i4", None),
        ("sum", "u1", 0),
        ("sum", "f2", -1),
        ("mean", "i2", 1),
        ("mean", "f4", 0),
        ("min", "f8", 2),
        ("max", "?", 1),
        ("argmin", "f4", None),
        ("argmax", "u8", 0),
    ],
)
def test_reductions_have_numpys_values_and_types(widegrid, name, dtype, axis):
    cells = (np.random.default_rng(3).random((7, 61, 45)) * 200).astype(dtype)
    if name in ("min", "argmin"):
        cells[3, 5:9, 11] = np.nan
    np.save("a.npy", cells)
    found = saved(widegrid, "reduce", name, "a.npy", *([] if axis is None else ["--axis", axis]))
    expected = np.asarray(getattr(np, name)(cells, axis=axis))
    assert found.dtype == expected.dtype
    np.testing.assert_allclose(found, expected, rtol={"f2": 1e-3, "f4": 1e-6}.get(dtype, 0))


def test_one_value_is_printed_exactly(widegrid):
    np.save("a.npy", np.array([2**62, 2**53 + 1, 0]))
    assert widegrid("reduce", "sum", "a.npy").stdout == f"{2**62 + 2**53 + 1}\n"
    assert widegrid.json("reduce", "count", "a.npy")["value"] == 2


def test_an_operator_comes_from_a_file_or_the_command(widegrid):
    cells = (
        np.random.default_rng(4).integers(1, 50, (5, 3000), dtype=np.uint32)
        * np.arange(1, 6, dtype="u4")[:, None]
    )
    np.save("a.npy", cells)
    source = "fn combine(a: u32, b: u32) -> u32 {\n  var v = vec2(a, b);\n"
    source += "  while (v.y != 0u) { v = vec2(v.y, v.x % v.y); }\n  return v.x;\n}\n"
    Path("gcd.wgsl").write_text(source, encoding="utf-8-sig", newline="\r\n")
    np.testing.assert_array_equal(
        saved(widegrid, "reduce", "gcd.wgsl", "a.npy", "--axis", 1), np.gcd.reduce(cells, 1)
    )
    assert saved(widegrid, "reduce", "a ^ b", "a.npy") == np.bitwise_xor.reduce(cells, None)
    Path("gcd.wgsl").write_text(source.replace("v.x;", "w.x;"), encoding="utf-8")
    assert "gcd.wgsl:4:10: error" in widegrid.refusal("reduce", "gcd.wgsl", "a.npy")
    assert "did you mean 'mean'" in widegrid.refusal("reduce", "maen", "a.npy")


@pytest.mark.parametrize(("dtype", "axis"), [("i4", None), ("u1", 0), ("f4", -1)])
def test_scan_is_cumsum(widegrid, dtype, axis):
    cells = np.random.default_rng(5).integers(0, 200, (130, 77)).astype(dtype)
    np.save("a.npy", cells)
    options = ["a.npy", *([] if axis is None else ["--axis", axis])]
    expected = np.cumsum(cells, axis)
    np.testing.assert_array_equal(saved(widegrid, "scan", *options), expected, strict=True)
    before = expected - cells.reshape(expected.shape)
    np.testing.assert_array_equal(saved(widegrid, "scan", "--exclusive", *options), before)


@pytest.mark.parametrize("threshold", [0.5, 2])
def test_select_is_indexing_by_a_mask(widegrid, plate, threshold):
    np.save("mask.npy", plate > threshold)
    found = saved(widegrid, "select", "plate.npy", "mask.npy")
    np.testing.assert_array_equal(found, plate[plate > threshold], strict=True)


def test_nan_is_printed_without_a_sign(widegrid):
    np.save("a.npy", np.copysign(np.float32([np.nan]), -1))
    assert widegrid.json("slice", "a.npy", ":")["value"] == ["nan"]
    assert widegrid("reduce", "sum", "a.npy").stdout == "nan\n"


def test_several_axes_are_reduced_at_once(widegrid):
    cells = np.arange(60, dtype=np.int32).reshape(3, 4, 5)
    np.save("a.npy", cells)
    np.testing.assert_array_equal(
        saved(widegrid, "reduce", "sum", "a.npy", "--axis", "0,-1"), cells.sum((0, 2))
    )
