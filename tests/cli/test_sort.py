"""widegrid sort and argsort, against NumPy."""

import numpy as np


def awkward(shape, dtype):
    """Many equal keys, with both zeros, both infinities, and NaNs of both signs and several payloads."""
    random = np.random.default_rng(1)
    keys = random.integers(-40, 40, shape).astype(dtype) / 4
    for special in (-0.0, np.inf, -np.inf, np.nan, -np.nan):
        keys[random.random(shape) < 0.03] = special
    bits = keys.view(f"u{keys.itemsize}")
    bits[np.isnan(keys)] += random.integers(0, 9, np.isnan(keys).sum(), dtype=bits.dtype)
    return keys


def same_bits(path, expected):
    found = np.load(path)
    return (found.dtype, found.shape, found.tobytes()) == (expected.dtype, expected.shape, expected.tobytes())


def test_keys_indices_and_values_along_an_axis(widegrid):
    keys = awkward((5, 301, 7), np.float64)
    values = np.random.default_rng(2).integers(0, 60000, keys.shape, dtype=np.uint16)
    np.save("keys.npy", keys)
    np.save("values.npy", values)
    outputs = ["-o", "sorted.npy", "--indices", "order.npy", "--sorted-values", "moved.npy"]
    widegrid("sort", "keys.npy", "--axis", 1, "--values", "values.npy", *outputs)
    order = np.argsort(keys, axis=1, kind="stable")
    assert same_bits("order.npy", order)
    assert same_bits("sorted.npy", np.take_along_axis(keys, order, 1))
    assert same_bits("moved.npy", np.take_along_axis(values, order, 1))


def test_argsort_of_all_cells_across_pages(widegrid):
    keys = awkward((211, 173), np.float32)
    np.save("keys.npy", keys)
    limit = "maxStorageBufferBindingSize=32768"
    widegrid("argsort", "keys.npy", "--axis", "none", "-o", "order.npy", "--limit", limit)
    assert same_bits("order.npy", np.argsort(keys, axis=None, kind="stable"))


def test_a_small_result_is_printed(widegrid):
    np.save("keys.npy", np.array([[3, -1, 2], [0, 7, -5]], np.int16))
    assert widegrid.json("sort", "keys.npy")["value"] == [[-1, 2, 3], [-5, 0, 7]]


def test_mistakes(widegrid, plate):
    np.save("values.npy", plate.T)
    sort = ["sort", "plate.npy", "-o", "sorted.npy"]
    assert "has no axis 2" in widegrid.refusal(*sort, "--axis", 2)
    assert "give both" in widegrid.refusal(*sort, "--values", "values.npy")
    assert "same shape" in widegrid.refusal(*sort, "--values", "values.npy", "--sorted-values", "moved.npy")
