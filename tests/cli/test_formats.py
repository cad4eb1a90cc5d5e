"""TIFF, PNG, raw files and archives, compared with tifffile, Pillow and NumPy."""

import resource
import signal
import struct
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image

CODES = ["b1", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]
GEO_TAGS = [
    (33550, "d", 3, (30.0, 30.0, 0.0)),
    (33922, "d", 6, (0.0, 0.0, 0.0, 500000.5, 4100000.25, 0.0)),
    (34264, "d", 16, tuple(map(float, range(16)))),
    (34735, "H", 8, (1, 1, 0, 1, 3072, 0, 1, 32617)),
    (34736, "d", 2, (6378137.0, 298.25)),
    (34737, "s", 0, "WGS 84 / UTM zone 17N|"),
    (42113, "s", 0, "-9999"),
]


def noise(shape, code="u1"):
    random = np.random.default_rng(7)
    if code == "b1":
        return random.random(shape) < 0.5
    if code[0] == "f":
        return random.normal(size=shape).astype(code)
    return random.integers(np.iinfo(code).min, np.iinfo(code).max, shape, dtype=code, endpoint=True)


def convert(widegrid, *arguments):
    done = widegrid("convert", *arguments)
    assert (done.stdout, done.stderr) == ("", "")


def assert_reads(widegrid, file, expected):
    convert(widegrid, file, "read.npy")
    assert_array_equal(np.load("read.npy"), expected, strict=True, err_msg=str(file))


def write(widegrid, cells, file):
    np.save("cells.npy", cells)
    convert(widegrid, "cells.npy", "-o", file)
    return file


def refusal(widegrid, file):
    message = widegrid.refusal("convert", file, "read.npy")
    assert message.startswith(f"widegrid: error: cannot read {file.split(':')[0]}: ")
    assert message.count("\n") == 1
    return message


@pytest.mark.parametrize("code", CODES)
def test_tiff_types(widegrid, code):
    cells = noise((3, 37, 53), code)
    for options in [{"rowsperstrip": 5}, {"tile": (16, 32), "byteorder": ">", "bigtiff": True}]:
        tifffile.imwrite("a.TIF", cells, photometric="minisblack", metadata=None, **options)
        assert_reads(widegrid, "a.TIF", cells)
    assert_array_equal(tifffile.imread(write(widegrid, cells, "b.tiff")), cells, strict=True)


@pytest.mark.parametrize("blocks", [{"rowsperstrip": 7}, {"tile": (16, 16)}])
@pytest.mark.parametrize("planar", ["contig", "separate"])
@pytest.mark.parametrize("compression", ["zlib", "lzma"])
def test_tiff_samples(widegrid, blocks, planar, compression):
    cells = noise((2, 37, 53, 3) if planar == "contig" else (2, 3, 37, 53), "u2")
    options = {"planarconfig": planar, "compression": compression, "predictor": True, "byteorder": ">"}
    tifffile.imwrite("a.tif", cells, photometric="rgb", metadata=None, **options, **blocks)
    assert_reads(widegrid, "a.tif", cells)


@pytest.mark.parametrize(
    ("compression", "shape", "code", "predictor"),
    [
        ("tiff_lzw", (300, 401), "u2", 2),
        ("tiff_lzw", (300, 401), "f4", 3),
        ("packbits", (300, 401, 4), "u1", 1),
        ("zstd", (300, 401), "i4", 1),
        ("group4", (300, 401), "b1", 1),
        ("jpeg", (300, 401, 3), "u1", 1),
    ],
)
def test_tiff_compressions(widegrid, compression, shape, code, predictor):
    # A blank image is the one that comes closest to the codec's greatest ratio.
    for cells in [noise(shape, code), np.zeros((2000, 2000, *shape[2:]), code)]:
        options = {"tiffinfo": {317: predictor}} if predictor > 1 else {}
        Image.fromarray(cells).save("a.tif", compression=compression, strip_size=2**24, **options)
        with Image.open("a.tif") as image:
            assert_reads(widegrid, "a.tif", np.asarray(image) if compression == "jpeg" else cells)


@pytest.mark.parametrize(("bits", "code"), [(2, "u1"), (4, "u1"), (12, "u2")])
def test_tiff_samples_of_odd_sizes(widegrid, bits, code):
    cells = noise((9, 11), code) % 2**bits
    digits = cells[..., None] >> np.arange(bits)[::-1] & 1
    tifffile.imwrite("a.tif", np.packbits(digits.reshape(9, -1), axis=1), metadata=None)
    with tifffile.TiffFile("a.tif", mode="r+b") as tiff:
        tiff.pages[0].tags["BitsPerSample"].overwrite(bits)
        tiff.pages[0].tags["ImageWidth"].overwrite(11)
    assert_reads(widegrid, "a.tif", cells)


def test_tiff_jpeg_in_ycbcr_gives_rgb(widegrid):
    Image.fromarray(noise((64, 80, 3))).convert("YCbCr").save("a.tif", compression="jpeg")
    with Image.open("a.tif") as image:
        assert_reads(widegrid, "a.tif", np.asarray(image.convert("RGB")))


def test_tiff_strips_larger_than_a_slab(widegrid):
    cells = np.resize(noise(1009, "u4"), (2, 2100, 2100))
    options = {"compression": "zlib", "compressionargs": {"level": 1}, "rowsperstrip": 2100}
    tifffile.imwrite("a.tif", cells, photometric="minisblack", planarconfig="separate", **options)
    assert_reads(widegrid, "a.tif", cells)


@pytest.mark.parametrize("truncate", [False, True])
@pytest.mark.parametrize("shape", [(5, 9, 11), (2, 3, 4, 9, 11)])
def test_imagej_stacks(widegrid, shape, truncate):
    cells = noise(shape, "u2")
    tifffile.imwrite("a.tif", cells, imagej=True, truncate=truncate, byteorder=">")
    assert_reads(widegrid, "a.tif", cells)
    Path("a.tif").write_bytes(Path("a.tif").read_bytes()[: cells.nbytes])
    assert "truncated" in refusal(widegrid, "a.tif")


def test_overviews_are_skipped_and_other_pages_must_match(widegrid):
    cells = noise((32, 48))
    tifffile.imwrite("a.tif", cells, metadata=None)
    tifffile.imwrite("a.tif", cells[::2, ::2], metadata=None, append=True, subfiletype=1)
    assert_reads(widegrid, "a.tif", cells)
    tifffile.imwrite("a.tif", cells[:5], metadata=None, append=True)
    assert "page 0 is 32x48 of u8, but page 1 is 5x48 of u8" in refusal(widegrid, "a.tif")


@pytest.mark.parametrize("shape", [(1, 1), (9, 11, 1), (9, 11, 2), (9, 11, 4), (1, 9, 11), (2, 3, 9, 11, 3)])
def test_tiff_keeps_any_shape(widegrid, shape):
    cells = noise(shape, "f4")
    assert_array_equal(tifffile.imread(write(widegrid, cells, "a.tif")), cells, strict=True)
    assert_reads(widegrid, "a.tif", cells)


def geo_tags(file):
    with tifffile.TiffFile(file) as tiff:
        tags = tiff.pages[0].tags
        return {number: tags[number].value for number, *_ in GEO_TAGS if number in tags}


@pytest.mark.parametrize(
    ("shape", "planar"), [((20, 30), None), ((20, 30, 6), "contig"), ((6, 20, 30), "separate")]
)
def test_geotiff_tags_survive_conversion(widegrid, shape, planar):
    cells = noise(shape, "i2")
    tifffile.imwrite("a.tif", cells, extratags=GEO_TAGS, photometric="minisblack", planarconfig=planar)
    convert(widegrid, "a.tif", "a.tif", "--type", "f32")
    assert geo_tags("a.tif") == {number: values for number, _, _, values in GEO_TAGS}
    with tifffile.TiffFile("a.tif") as tiff:
        assert_array_equal(tiff.pages[0].asarray(), cells.astype("f4"), strict=True)


def test_geotiff_tags_survive_an_algorithm_that_replaces_its_input(widegrid):
    cells = noise((20, 30))
    tifffile.imwrite("a.tif", cells, extratags=GEO_TAGS)
    widegrid("scan", "a.tif", "--axis", 0, "--type", "f32", "-o", "a.tif")
    assert_array_equal(tifffile.imread("a.tif"), cells.cumsum(0, "f4"), strict=True)
    assert geo_tags("a.tif") == {number: values for number, _, _, values in GEO_TAGS}


@pytest.mark.parametrize("command", [["transpose", "a.tif"], ["slice", "a.tif", "::-1"]])
def test_geotiff_tags_do_not_follow_cells_that_move(widegrid, command):
    tifffile.imwrite("a.tif", np.eye(8, dtype=np.float32), extratags=GEO_TAGS)
    assert "no GeoTIFF tags" in widegrid(*command, "-o", "b.tif").stderr
    assert geo_tags("b.tif") == {}


def test_geotiff_tags_survive_a_run_where_the_shape_does(widegrid):
    cells = noise((20, 30))
    tifffile.imwrite("a.tif", cells, extratags=GEO_TAGS)
    kernel = widegrid.kernel(
        "@kernel fn f(a: in<u8>, b: out<vec3<u8>>, h: accum<u32>) { b = vec3u(a); h.add(vec2u(0u), 1u); }"
    )
    widegrid("run", kernel, "a=a.tif", "--shape", "h=2x2", "-o", "b=b.tif", "-o", "h=h.tif")
    assert_array_equal(tifffile.imread("b.tif"), np.dstack([cells] * 3), strict=True)
    assert geo_tags("b.tif") == geo_tags("a.tif")
    assert geo_tags("h.tif") == {}


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ({"ImageWidth": 2**31}, "bytes can hold"),
        ({"ImageLength": 2**30, "RowsPerStrip": 2**30}, "bytes can hold"),
        ({"StripOffsets": 2**31}, "past the end"),
        ({"StripByteCounts": 2**31}, "past the end"),
        ({"BitsPerSample": 24}, "24-bit integer samples"),
        ({"Compression": 34712}, "compression, number 34712"),
    ],
)
def test_tiff_headers_that_lie(widegrid, tags, cause):
    tifffile.imwrite("a.tif", noise((20, 30)), compression="zlib", metadata=None)
    with tifffile.TiffFile("a.tif", mode="r+b") as tiff:
        for name, value in tags.items():
            tiff.pages[0].tags[name].overwrite(value)
    assert cause in widegrid.refusal("info", "a.tif")


def png_chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def with_png_header(file, header):
    return file[:8] + png_chunk(b"IHDR", header) + file[33:]


def assert_reads_as_pillow(widegrid, path):
    depth, colour_type = path.read_bytes()[24:26]
    with Image.open(path) as image:
        mode = "RGBA" if "transparency" in image.info else "RGB"
        expected = np.asarray(image.convert(mode) if image.mode == "P" else image)
    if depth < 16 or colour_type == 0:
        assert_reads(widegrid, path, expected)
        return
    # Of 16-bit channels Pillow keeps the high bytes, and it makes grey with alpha RGBA.
    convert(widegrid, path, "read.npy")
    assert_array_equal(np.load("read.npy") >> 8, expected[..., 2:] if colour_type == 4 else expected)


def test_pngsuite(widegrid, data):
    paths = sorted((data / "pngsuite").glob("*.png"))
    assert paths
    for path in paths:
        assert_reads_as_pillow(widegrid, path)


@pytest.mark.parametrize("transparency", [{}, {"transparency": 2}])
def test_png_palettes(widegrid, transparency):
    Image.fromarray(noise((9, 11, 3))).quantize(13).save("a.png", **transparency)
    assert_reads_as_pillow(widegrid, Path("a.png"))


@pytest.mark.parametrize("code", ["b1", "u1", "u2"])
@pytest.mark.parametrize("channels", [(), (2,), (3,), (4,)])
def test_png_is_written(widegrid, code, channels):
    cells = noise((37, 53, *channels), code)
    assert_reads_as_pillow(widegrid, Path(write(widegrid, cells, "a.PNG")))
    assert_reads(widegrid, "a.PNG", cells * np.uint8(255) if code == "b1" and channels else cells)


def test_png_pixels_that_do_not_match_their_checksum(widegrid):
    file = Path(write(widegrid, noise((4, 4)), "a.png")).read_bytes()
    stream = zlib.compress(bytes(4 * 5))
    # In a chunk of its own, the checksum is read only after the last row.
    chunks = png_chunk(b"IDAT", stream[:-4]) + png_chunk(b"IDAT", b"????")
    Path("a.png").write_bytes(file[:33] + chunks + png_chunk(b"IEND", b""))
    assert "it is damaged" in widegrid.refusal("convert", "a.png", "a.npy")


def test_png_header_that_lies(widegrid):
    file = Path(write(widegrid, noise((9, 11)), "a.png")).read_bytes()
    Path("a.png").write_bytes(with_png_header(file, struct.pack(">II", 2**30, 2**30) + file[24:29]))
    assert "claims 1073741824x1073741824 pixels" in widegrid.refusal("info", "a.png")


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.npz"])
def test_truncated_files(widegrid, name):
    file = Path(write(widegrid, noise((90, 110, 3)), name)).read_bytes()
    for size in [3, 20, len(file) // 2, len(file) - 5]:
        Path(name).write_bytes(file[: min(size, len(file) - 200) if name == "a.tif" else size])
        assert "truncated" in refusal(widegrid, name)


def test_mutated_headers_are_read_or_refused(widegrid):
    random = np.random.default_rng(8)

    def mutated(original, span):
        file = bytearray(original)
        for at in random.integers(0, span, random.integers(1, 4)):
            file[at] = random.choice([0, 1, 2, 3, 4, 8, 16, 128, 255, random.integers(256)])
        return bytes(file)

    tifffile.imwrite("strips.tif", noise((2, 20, 30), "u2"), imagej=True, extratags=GEO_TAGS)
    tifffile.imwrite("tiles.tif", noise((20, 30, 3)), tile=(16, 16), compression="zlib", predictor=True)
    tiffs = [Path(name).read_bytes() for name in ["strips.tif", "tiles.tif"]]
    png = Path(write(widegrid, noise((20, 30, 3)), "a.png")).read_bytes()
    cases = [("a.tif", mutated(tiffs[i % 2], 300)) for i in range(200)]
    cases += [("a.png", with_png_header(png, mutated(png[16:29], 13))) for _ in range(60)]
    outcomes = set()
    for name, file in cases:
        Path(name).write_bytes(file)
        done = subprocess.run(["widegrid", "convert", name, "b.tif"], capture_output=True, check=False)
        outcomes.add((done.returncode, done.stderr.count(b"\n")))
    assert outcomes == {(0, 0), (2, 1)}


def test_raw_files(widegrid):
    cells = noise((4, 5, 3), "u2")
    assert Path(write(widegrid, cells, "a.RAW")).read_bytes() == cells.tobytes()
    assert_reads(widegrid, "a.RAW:4x5x3:u16", cells)
    assert_reads(widegrid, "a.RAW:4x5:vec3<u16>:be", cells.byteswap())
    assert "it has 120 bytes, but 4x5 of u16 takes 40" in refusal(widegrid, "a.RAW:4x5:u16")
    assert "needs its shape and type" in refusal(widegrid, "a.RAW")


@pytest.mark.parametrize("cells", [noise((30, 40), "f8").T, np.zeros((0, 3), "i2"), np.ones(3, "u1,f4")])
def test_archives_are_written(widegrid, cells):
    with zipfile.ZipFile(write(widegrid, cells, "a.npz")) as archive:
        assert archive.testzip() is None
    with np.load("a.npz") as archive:
        assert_array_equal(archive["arr_0"], cells, strict=True)
    assert_reads(widegrid, "a.npz", cells)


@pytest.mark.parametrize(
    ("cells", "name", "cause"),
    [
        (np.zeros((2, 2), "f4"), "a.png", "PNG cannot hold f32; convert to u8, u16 or bool"),
        (np.zeros((2, 2, 5), "u1"), "a.png", "PNG cannot hold the shape 2x2x5"),
        (np.zeros((0, 2), "u1"), "a.png", "PNG cannot hold the shape 0x2"),
        (np.zeros(4, "u1"), "a.tif", "TIFF cannot hold the shape 4"),
        (np.zeros((2, 2), "u1,f4"), "a.tif", "TIFF cannot hold records"),
        (np.zeros(4, "u1"), "a.npz:key", "an output takes no key"),
    ],
)
def test_outputs_that_cannot_hold_the_array(widegrid, cells, name, cause):
    np.save("a.npy", cells)
    assert f"cannot write {name}: {cause}" in widegrid.refusal("convert", "a.npy", name)


@pytest.mark.usefixtures("plate")
def test_a_run_is_refused_before_it_starts(widegrid):
    arguments = ["run", widegrid.heat, "u=plate.npy", "--steps", "1e12", "-o", "a.png"]
    assert "PNG cannot hold f32" in widegrid.refusal(*arguments)


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.npz", "a.raw"])
def test_a_failed_write_keeps_the_old_file(widegrid, name):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

    np.save("a.npy", noise((300, 400)))
    Path(name).write_text("old")
    done = widegrid("convert", "a.npy", name, status=1, preexec_fn=limit_file_size)
    assert done.stderr == f"widegrid: error: cannot write {name}: File too large\n"
    assert Path(name).read_text() == "old"
    assert {path.name for path in Path().iterdir()} == {"a.npy", name}


def test_convert_changes_the_type(widegrid, plate):
    report = widegrid.json("convert", "plate.npy", "a.png", "--type", "unorm8")
    assert report == {"shape": [37, 53], "type": "unorm8", "bytes": 1961, "output": "a.png", "rounded": True}
    assert_reads(widegrid, "a.png", np.rint(plate.astype("f8") * 255).astype("u1"))
    assert "at [0, 0] does not fit u8" in widegrid.refusal("convert", "plate.npy", "b.png", "--type", "u8")


def test_info(widegrid, plate):
    tifffile.imwrite("a.tif", plate, compression="zlib", bigtiff=True, extratags=GEO_TAGS)
    array = {"shape": [37, 53], "type": "f32", "bytes": plate.nbytes}
    expected = {"format": "BigTIFF", "compression": "deflate", "georeferenced": True}
    assert widegrid.json("info", "a.tif") == array | expected
    assert "shape        37x53\ntype         f32\n" in widegrid("info", "plate.npy").stdout
    np.savez("a.npz", plate=plate, words=np.array(["word"]))
    archive = widegrid.json("info", "a.npz")
    assert (archive["keys"], archive["arrays"]["plate"]) == (["plate", "words"], array)
    assert "strings" in archive["arrays"]["words"]["error"]
    assert "key          plate: 37x53 f32\n" in widegrid("info", "a.npz").stdout


def test_convert_never_holds_a_whole_file(widegrid):
    # A child starts with its parent's peak, so a small process must be the parent.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    size = 8192 * 12000 * 2
    with Path("a.raw").open("wb") as file:
        file.truncate(size)

    def peak(*arguments):
        output = subprocess.check_output([sys.executable, "-c", measure, "widegrid", *arguments])
        return int(output.split()[-1]) * 1024

    for files in [("a.raw:8192x12000:u16", "a.tif"), ("a.tif", "a.png"), ("a.png", "a.npz")]:
        assert peak("convert", *files) - peak("--version") < size * 0.6
    assert widegrid.json("info", "a.npz")["bytes"] == size
