"""Files that NumPy and others wrote pass through a kernel that copies them."""

import os
import pickle
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

SCALARS = {
    "b1": "bool",
    "u1": "u8",
    "i1": "i8",
    "u2": "u16",
    "i2": "i16",
    "u4": "u32",
    "i4": "i32",
    "u8": "u64",
    "i8": "i64",
    "f2": "f16",
    "f4": "f32",
    "f8": "f64",
}


def copy(widegrid, file, dtype):
    if dtype.names is None:
        return widegrid.result(widegrid.identity(SCALARS[dtype.str[1:]]), f"a={file}")
    fields = ", ".join(f"{name}: {SCALARS[dtype[name].str[1:]]}" for name in dtype.names)
    return widegrid.result(widegrid.identity("Cell", f"struct Cell {{ {fields} }}"), f"a={file}")


def assert_copies(widegrid, file, expected):
    native = expected.astype(expected.dtype.newbyteorder("="))
    assert_array_equal(copy(widegrid, file, expected.dtype), native, strict=True, err_msg=str(file))


@pytest.mark.parametrize("folder", ["npy/npyio", "npy/ndarray-npy", "npy/npyz", "."])
def test_public_files(widegrid, data, folder):
    arrays = {str(path): np.load(path) for path in (data / folder).glob("*.npy")}
    for path in (data / folder).glob("*.npz"):
        with np.load(path) as archive:
            arrays |= {f"{path}:{key}": array for key, array in archive.items()}
    assert arrays
    for file, expected in arrays.items():
        if expected.dtype.kind == "c":
            assert "complex" in widegrid.refusal("run", widegrid.identity("f32"), f"a={file}", "-o", "b.npy")
        else:
            assert_copies(widegrid, file, expected)


@pytest.mark.parametrize("code", SCALARS)
def test_every_type_big_endian_in_fortran_order(widegrid, code):
    cells = np.random.default_rng(2).integers(0, 2 if code == "b1" else 127, (7, 5, 3)).astype(">" + code)
    np.save("a.npy", np.asfortranarray(cells))
    assert_copies(widegrid, "a.npy", cells)


@pytest.mark.parametrize(
    ("shape", "version"), [((), (1, 0)), ((0,), (2, 0)), ((3, 0), (3, 0)), ((2, 1, 3, 2, 4), (3, 0))]
)
def test_shapes_and_versions(widegrid, shape, version):
    cells = np.random.default_rng(3).random(shape, dtype=np.float32)
    with Path("A.NPY").open("wb") as file:
        np.lib.format.write_array(file, cells, version)
    assert_copies(widegrid, "A.NPY", cells)


def test_a_last_axis_is_a_vector(widegrid):
    image = np.random.default_rng(4).integers(0, 256, (9, 11, 3), dtype=np.uint8)
    np.save("a.npy", np.asfortranarray(image))
    kernel = widegrid.kernel("@kernel fn turn(a: inout<vec3<unorm8>>) { a = 1.0 - a.zyx; }")
    assert_array_equal(widegrid.result(kernel, "a=a.npy"), 255 - image[..., ::-1], strict=True)
    assert "ends in 4" in widegrid.refusal("run", widegrid.identity("vec4f"), "a=a.npy", "-o", "b.npy")


def test_padded_nested_records_match_by_name(widegrid):
    inner = np.dtype([("flag", "u1"), ("größe", ">f8")], align=True)
    cells = np.zeros(6, np.dtype([("id", "<i2"), ("inner", inner), ("at", ">u4", (2, 3))], align=True))
    cells["id"], cells["at"] = np.arange(6) - 3, np.arange(36).reshape(6, 2, 3)
    cells["inner"]["flag"], cells["inner"]["größe"] = np.arange(6) % 2, np.arange(6) / 4
    np.save("a.npy", cells)
    structs = (
        "struct Inner { größe: f32, flag: u32 } struct Cell { at: array<vec3u, 2>, id: i32, inner: Inner }"
    )
    result = widegrid.result(widegrid.identity("Cell", structs), "a=a.npy")
    assert result.dtype.names == ("at", "id", "inner")
    for name in ["at", "id"]:
        assert_array_equal(result[name], cells[name])
    for name in inner.names:
        assert_array_equal(result["inner"][name], cells["inner"][name])
    other = widegrid.identity("Cell", "struct Cell { id: i32 }")
    assert "wanted:   Cell {id: i32}" in widegrid.refusal("run", other, "a=a.npy", "-o", "b.npy")


def test_conversion_rounds_as_numpy_does_and_says_so_once(widegrid):
    random = np.random.default_rng(5)
    cells = random.uniform(-1, 1, 5000) * 2.0 ** random.integers(-26, 16, 5000)
    np.save("a.npy", cells)
    done = widegrid("run", widegrid.identity("f16"), "a=a.npy", "-o", "b.npy")
    assert done.stderr.count("a.npy: values were rounded from f64 to f16") == 1
    assert_array_equal(np.load("b.npy"), cells.astype(np.float16), strict=True)


def test_a_value_that_does_not_fit_is_named(widegrid):
    np.save("a.npy", np.array([[1, 2], [2**40, 4]]))
    message = widegrid.refusal("run", widegrid.identity("i32"), "a=a.npy", "-o", "b.npy")
    assert "a.npy: the value 1099511627776 at [1, 0] does not fit i32" in message


def test_archives(widegrid, plate, monkeypatch):
    np.savez_compressed("one.npz", plate.T)
    Path("one.npz").rename("ONE.NPZ")
    assert_copies(widegrid, "ONE.NPZ", plate.T)
    # Makes Python write the zip64 records of a large archive.
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    np.savez("two.npz", first=plate, second=-plate)
    assert_copies(widegrid, "two.npz:second", -plate)
    run = ["run", widegrid.identity("f32"), "-o", "b.npy"]
    assert "2 arrays (first, second); choose one, as in two.npz:first" in widegrid.refusal(*run, "a=two.npz")
    assert "its keys are first, second; did you mean 'first'?" in widegrid.refusal(*run, "a=two.npz:frist")


def test_other_files_are_refused_by_cause(widegrid, plate):
    Path("cut.npy").write_bytes(Path("plate.npy").read_bytes()[:-1])
    Path("pickle.npy").write_bytes(pickle.dumps(plate))
    Path("table.csv").write_text("1,2\n")
    Path("folder.npy").mkdir()
    os.mkfifo("pipe.npy")
    np.save("objects.npy", np.array([{}]))
    np.save("words.npy", np.array(["word"]))
    causes = {
        "cut.npy": "truncated",
        "pickle.npy": "a Python pickle",
        "table.csv": "must end in .npy, .npz, .tif",
        "folder.npy": "Is a directory",
        "pipe.npy": "a pipe",
        "objects.npy": "pickled Python objects",
        "words.npy": "strings",
    }
    for file, cause in causes.items():
        assert cause in widegrid.refusal("run", widegrid.heat, f"u={file}", "-o", "b.npy")


def peak_memory(*arguments):
    process = subprocess.Popen(["widegrid", *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0
    return usage.ru_maxrss * 1024


def test_a_large_file_is_never_whole_in_host_memory(widegrid):
    # The file takes 512 MiB and the array 64, which a CPU device keeps in host memory too.
    side = 8192
    cells = np.lib.format.open_memmap("a.npy", "w+", ">i8", (side, side), fortran_order=True)
    marks = np.random.default_rng(6).integers(0, side, (2, 100))
    cells[*marks] = 7
    del cells
    kernel = widegrid.kernel("@kernel fn count(a: inout<u8>) { a += 1u; }")
    baseline = peak_memory("run", kernel, "--shape", "4x4", "-o", "b.npy")
    assert peak_memory("run", kernel, "a=a.npy", "-o", "b.npy") - baseline < 384 * 2**20
    expected = np.ones((side, side), np.uint8)
    expected[*marks] = 8
    assert np.array_equal(np.load("b.npy"), expected)
