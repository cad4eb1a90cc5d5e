"""transpose, slice, take, scatter, fill and random, against NumPy."""

import numpy as np
import pytest

STREAMED = ["--memory", "256KiB", "--host-memory", "1KiB", "--limits", "default"]


@pytest.fixture
def made(widegrid):
    def run(*arguments):
        widegrid(*arguments, "-o", "result.npy")
        return np.load("result.npy")

    return run


@pytest.fixture
def volume(widegrid):
    cells = np.random.default_rng(2).integers(-30000, 30000, (6, 11, 53, 67), dtype=np.int16)
    np.save("volume.npy", cells)
    return cells


def same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def test_transpose(made, volume):
    same(made("transpose", "volume.npy"), volume.T)
    same(made("transpose", "volume.npy", "--axes", "-2,0,3,1", *STREAMED), volume.transpose(-2, 0, 3, 1))


def test_slice(made, volume):
    same(made("slice", "volume.npy", "[-1, 10:2:-3, None, ..., ::2]"), volume[-1, 10:2:-3, None, ..., ::2])
    row = np.arange(34, dtype=np.int16)
    np.save("row.npy", row)
    volume[1:, :4, ..., ::-2] = row
    same(made("slice", "volume.npy", "1:, :4, ..., ::-2", "--assign", "row.npy", *STREAMED), volume)


def test_take_and_scatter(made, volume):
    rng = np.random.default_rng(3)
    indices = rng.integers(-53, 53, (4, 5))
    np.save("indices.npy", indices)
    same(made("take", "volume.npy", "indices.npy", "--axis", "2"), volume.take(indices, axis=2))
    indices = rng.integers(-volume.size, volume.size, 100000)
    np.save("indices.npy", indices)
    same(made("take", "volume.npy", "indices.npy", *STREAMED), volume.take(indices))
    np.save("values.npy", np.arange(30000))
    changed = volume.copy()
    changed.put(indices, np.arange(30000))
    same(made("scatter", "volume.npy", "indices.npy", "values.npy"), changed)
    same(made("scatter", "volume.npy", "indices.npy", "values.npy", *STREAMED), changed)
    same(np.load("volume.npy"), volume)


def test_records_move_whole(made):
    cells = np.zeros((9, 14), dtype=[("id", "u1"), ("mass", "f8")])
    cells["id"] = np.arange(126).reshape(9, 14)
    cells["mass"] = cells["id"] / 7
    np.save("records.npy", cells)
    same(made("transpose", "records.npy"), cells.T)


def test_fill(made, plate):
    same(made("fill", "--shape", "3x5", "--type", "i8", "--value", "-7"), np.full((3, 5), -7, np.int8))
    plate[::2, -1] = np.nan
    same(made("fill", "plate.npy", "--slices", "::2, -1", "--value", "nan"), plate)


def philox(count, seed):
    """The first words of a seed, as docs/rearranging.md describes them."""
    a = np.arange(count // 4, dtype=np.uint64)
    b = c = d = np.zeros_like(a)
    mask = 0xFFFFFFFF
    for turn in range(10):
        p, q = a * 0xD2511F53, c * 0xCD9E8D57
        low, high = (seed + turn * 0x9E3779B9) & mask, ((seed >> 32) + turn * 0xBB67AE85) & mask
        a, b, c, d = (q >> 32) ^ b ^ low, q & mask, (p >> 32) ^ d ^ high, p & mask
    return np.stack([a, b, c, d], axis=1).ravel()


def test_random_follows_the_documented_method(made):
    seed = 2**63 + 12345
    words = philox(100000, seed)
    common = ["random", "--shape", "100000", "--seed", seed]
    nearest = (words / 2**32).astype(np.float32)
    same(made(*common), np.where(nearest > words / 2**32, np.nextafter(nearest, np.float32(0)), nearest))
    same(made(*common, "--type", "u8", "--low", "1", "--high", "7"), (1 + (words * 6 >> 32)).astype(np.uint8))
    radius = np.sqrt(-2 * np.log((words[::2] + 0.5) / 2**32))
    angle = 2 * np.pi * words[1::2] / 2**32
    normal = np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1).ravel()
    np.testing.assert_allclose(made(*common, "--mean", "1", "--deviation", "2"), 1 + 2 * normal, atol=2e-6)


def test_mistakes_are_named(widegrid, plate):
    np.save("indices.npy", [0, 37])
    output = ["-o", "result.npy"]
    assert "the index 37, at position 1" in widegrid.refusal("take", "plate.npy", "indices.npy", "--axis", 0)
    assert "do not name each axis" in widegrid.refusal("transpose", "plate.npy", "--axes", "0,0", *output)
    assert "'1;2' is not an index" in widegrid.refusal("slice", "plate.npy", "1;2", *output)
    assert "either an input file or --shape" in widegrid.refusal("fill", "--value", 1, *output)
    assert "no --low" in widegrid.refusal("random", "--shape", 4, "--normal", "--low", 1, *output)
