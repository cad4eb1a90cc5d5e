"""Arrays in and out, and their square brackets, against NumPy."""

import copy
import pickle
import tracemalloc
import weakref

import h5py
import numpy as np
import pytest
import zarr
from numpy.testing import assert_array_equal

import widegrid as wg
from widegrid import _slabs

CELLS = np.random.default_rng(0).integers(-1000, 1000, (9, 31, 47))


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "u2", ">i2", "f2", "u4", "i4", ">f4", "u8", "i8", ">f8"])
def test_every_number_comes_back(dtype):
    cells = CELLS.astype(dtype)
    assert_array_equal(
        np.asarray(wg.asarray(cells)), cells.astype(cells.dtype.newbyteorder("=")), strict=True
    )


@pytest.mark.parametrize(
    "cells",
    [
        CELLS.T,
        CELLS[::-2, 3:, ::5],
        np.broadcast_to(CELLS[0, 0], (4, 47)),
        np.frombuffer(CELLS.tobytes()[:8001], "<i8", offset=1),
        CELLS[:, :0],
        np.float32(3),
        [[1.5, 2], [3, 4]],
        np.ma.array([1, 2]),
    ],
)
def test_any_layout_comes_back(device, cells):
    array = wg.asarray(cells)
    assert array.device == device
    assert_array_equal(array.numpy(), np.asarray(cells), strict=True)


def test_records_go_by_field_name(device):
    dtype = np.dtype(
        [("alive", "?"), ("position", ">f4", 3), ("tag", [("id", "u2"), ("m", "f4", (2, 5))])], align=True
    )
    cells = np.zeros(700, dtype)
    cells["position"], cells["tag"]["id"] = CELLS.ravel()[:2100].reshape(-1, 3), np.arange(700)
    array = wg.asarray(cells[::-1])
    assert array.dtype.names == dtype.names
    assert array[0]["tag"]["id"] == 699
    other_order = np.zeros(700, [(name, dtype[name]) for name in reversed(dtype.names)])
    array.store(other_order)
    for name in dtype.names:
        assert_array_equal(other_order[name], cells[::-1][name])


@pytest.fixture(params=["memmap", "h5py", "zarr"])
def on_disk(request, tmp_path):
    def make(name, shape, dtype):
        if request.param == "memmap":
            return np.lib.format.open_memmap(tmp_path / f"{name}.npy", "w+", dtype, shape)
        if request.param == "h5py":
            return h5py.File(tmp_path / name, "w").create_dataset("a", shape, dtype, chunks=(7, 50, 60))
        return zarr.create_array(tmp_path / name, shape=shape, dtype=dtype, chunks=(7, 50, 120))

    return make


def test_arrays_on_disk_stream_by_slabs(on_disk, monkeypatch, tmp_path):
    monkeypatch.setattr(_slabs, "_COPIED_BYTES", 300_000)
    cells = np.random.default_rng(1).random((60, 190, 230), np.float32)
    source, target = on_disk("source", cells.shape, ">f4"), on_disk("target", cells.shape, "f4")
    source[...] = cells
    device = wg.Device(memory="1MiB", host_memory=0, scratch=tmp_path)
    tracemalloc.start()
    array = wg.asarray(source, device=device)
    wg.Kernel("@kernel fn twice(a: inout<f32>) { a *= 2; }")(a=array)
    array.store(target)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert array.plan.residence == "disk"
    assert peak < cells.nbytes / 4
    assert_array_equal(target[...], 2 * cells)


KEYS = [
    (3, -4, 5),
    -1,
    (slice(2, None), ..., slice(None, None, -3)),
    (None, slice(10**30), np.int8(2)),
    (slice(5, 2),),
    (),
    CELLS > 500,
    CELLS[..., 0] > 0,
    CELLS > 5000,
]


@pytest.mark.parametrize("key", [*KEYS, [3, -1, 3], (slice(None), [[1, 2], [0, 5]]), (..., [4]), []])
def test_reading_is_numpys(key):
    assert_array_equal(np.asarray(wg.asarray(CELLS)[key]), CELLS[key], strict=True)


@pytest.mark.parametrize("key", KEYS)
def test_writing_is_numpys(key):
    array, expected = wg.asarray(CELLS), CELLS.copy()
    for value in [7, -CELLS[key], wg.asarray(3 * CELLS[key])]:
        array[key] = value
        expected[key] = np.asarray(value)
        assert_array_equal(array.numpy(), expected)


@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "f2", "f4", "u8", "f8"])
def test_a_number_written_through_a_mask_leaves_the_other_cells_alone(device, dtype):
    noise = np.random.default_rng(1).integers(0, 2 if dtype == "?" else 256, (37, 304), np.uint8)
    expected = noise.view(dtype)
    array, mask = wg.asarray(expected), CELLS.ravel()[: expected.size].reshape(expected.shape) > 0
    for each in (array, expected):
        each[mask] = 3
        each[mask[:, 0]] = [0]
    assert_array_equal(array.numpy(), expected, strict=True)


def test_writing_through_indices_and_from_itself(device):
    array, expected = wg.asarray(CELLS.ravel()), CELLS.ravel().copy()
    for each in (array, expected):
        each[[5, -1, 9000]] = [1, 2, 3]
        each[1:] = each[:-1]
    assert_array_equal(array.numpy(), expected)


def test_views_share_their_cells_as_numpys_do():
    def scenario(a):
        rows, turned, flat = a[1:], a.transpose(2, 0, 1), a.reshape(-1)
        inner = rows[::2, ::-1]
        a[0][1][2] = 5
        inner += 3
        turned[4] = -1
        a[1:] *= 2
        flat[::7] = 0
        np.negative(rows[0], out=inner[1])
        seen = [np.array(each) for each in (a, rows, turned, flat, inner)]
        del a, rows, turned
        inner[...] = 9
        return [*seen, np.array(flat)]

    for found, expected in zip(scenario(wg.asarray(CELLS, "i4")), scenario(CELLS.astype("i4")), strict=True):
        assert_array_equal(found, expected)


def test_a_view_stays_where_it_was_cut():
    array, start = wg.arange(5), np.array(1)
    view = array[start:]
    start += 1
    view[0] = 9
    assert array.tolist() == [0, 9, 2, 3, 4]


def test_a_broadcast_array_is_flattened_into_a_copy():
    row = wg.arange(3)
    cells = wg.broadcast_to(row, (2, 3)).reshape(-1)
    row[0], cells[1] = 7, 8
    assert cells.tolist() == [0, 8, 2, 0, 1, 2]


def test_storing_in_another_array(device):
    target = wg.zeros(CELLS.shape[::-1], CELLS.dtype)
    wg.asarray(CELLS).store(target.T)
    assert_array_equal(target.numpy(), CELLS.T)


def test_a_view_lets_go_of_a_base_that_nobody_else_holds():
    array = wg.zeros(6)
    base, view = weakref.ref(array), array.reshape(2, 3)
    row = view[1]
    array[5] = 2
    del array
    view[1, 0] = 1
    assert base() is None
    assert row.tolist() == [1, 0, 2]


def test_copies_are_their_own():
    array = wg.full((2, 2), 5, "u1")
    copies = [copy.copy(array), copy.deepcopy(array), pickle.loads(pickle.dumps(array)), array.copy()]
    array[...] = 0
    assert [each.tolist() for each in copies] == [[[5, 5], [5, 5]]] * 4
    assert repr(copies[0]) == "Array([[5, 5],\n       [5, 5]], dtype=uint8)"


def test_an_array_moves_to_another_device_or_storage(device):
    array = wg.asarray(CELLS, device=wg.Device(limits="default"))
    assert wg.asarray(array) is array
    moved = wg.asarray(array, device=device, storage="texture")
    assert (moved.device, moved.plan.storage) == (device, "texture")
    assert_array_equal(moved.numpy(), CELLS)


def test_files(tmp_path):
    wg.save(tmp_path / "a.tif", CELLS.astype("i2"))
    assert_array_equal(wg.load(tmp_path / "a.tif", "f4").numpy(), CELLS.astype("f4"), strict=True)
    with pytest.raises(wg.InputError, match="u8"):
        wg.load(tmp_path / "a.tif", "u1")


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: wg.asarray([1j]), TypeError, "complex128"),
        (lambda: wg.asarray(["a"]), TypeError, "<U1"),
        (lambda: wg.asarray(np.ma.array([1, 2], mask=[0, 1])), ValueError, "filled"),
        (lambda: wg.zeros((-1, 2)), ValueError, "not a shape"),
        (lambda: wg.zeros(3)[3], IndexError, "3"),
        (lambda: wg.zeros(3)[[3]], IndexError, "3"),
        (lambda: wg.zeros(3).__setitem__([3], 1), IndexError, "3"),
        (lambda: wg.zeros(3)[1.5], IndexError, "float64"),
        (lambda: wg.zeros((3, 3))[[0], [0]], IndexError, "only one index"),
        (lambda: wg.zeros((3, 3))[[0], 0], IndexError, "must come last"),
        (lambda: np.where(wg.zeros(3)), TypeError, "a.numpy"),
        (lambda: wg.load("absent.npy"), FileNotFoundError, "absent.npy"),
        (lambda: wg.save("absent/a.npy", [1]), FileNotFoundError, "absent"),
        (lambda: wg.zeros(3).store(np.zeros(4)), ValueError, r"\(4,\)"),
        (lambda: wg.zeros(3).store(np.zeros(3, int)), TypeError, "astype"),
        (lambda: wg.full(3, 300, "u1"), OverflowError, "300"),
        (lambda: bool(wg.zeros(2)), ValueError, "not a single value"),
        (lambda: wg.Device(limits="defaults"), ValueError, "native, default, compat"),
        (lambda: wg.Device(memory="lots"), ValueError, "lots"),
    ],
)
def test_mistakes_are_named(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()
