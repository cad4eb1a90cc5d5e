"""--mpi under a real mpirun, against one process."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

STIR = (
    "@kernel fn stir(u: inout<u32>) { u = 3 * u[-1, 0] + 5 * u[1, 1] + u[2, 0] + iteration() + index().x; }"
)
MPIRUN = ["mpirun", "--oversubscribe", "--allow-run-as-root", "--bind-to", "none"]


def command(ranks, *arguments):
    return [*MPIRUN, "-n", str(ranks), "widegrid", *map(str, arguments), "--mpi"]


def finish(words, status=0):
    done = subprocess.run(words, capture_output=True, text=True, check=False, timeout=300)
    assert done.returncode == status, done.stderr
    return done


def on_ranks(ranks, *arguments, status=0):
    return finish(command(ranks, *arguments), status)


def only_error(done):
    (line,) = [line for line in done.stderr.splitlines() if "error: " in line]
    return line


def stirred(cells, steps):
    rows = np.arange(len(cells), dtype=np.uint32)[:, None]
    for step in range(steps):
        near = [np.roll(cells, shift, (0, 1)) for shift in [(1, 0), (-1, -1), (-2, 0)]]
        cells = 3 * near[0] + 5 * near[1] + near[2] + np.uint32(step) + rows
    return cells


@pytest.fixture
def start(widegrid):
    cells = np.random.default_rng(3).integers(0, 2**32, (401, 37), dtype=np.uint32)
    np.save("u.npy", cells)
    return cells


@pytest.mark.parametrize(
    ("ranks", "options"),
    [(1, []), (2, ["--limit", "maxStorageBufferBindingSize=4096"]), (2, ["--memory", "64KiB"]), (3, [])],
)
def test_a_kernel_gives_the_result_of_one_process(widegrid, start, ranks, options):
    arguments = ["run", widegrid.kernel(STIR), "u=u.npy", "--boundary=wrap", "--steps=21", "-o", "u.npy"]
    done = on_ranks(ranks, *arguments, *options, "--json")
    assert_array_equal(np.load("u.npy"), stirred(start, 21))
    assert json.loads(done.stdout)["mpi"]["ranks"] == ranks
    assert (
        done.stderr.count("ran 21 steps")
        == done.stderr.count("is a CPU device") + done.stderr.count("NVIDIA")
        == 1
    )
    assert sorted(path.name for path in Path().iterdir()) == ["kernel.wgsl", "u.npy"]


def test_a_ranks_memory_falls_with_their_number(widegrid):
    arguments = ["run", widegrid.heat, "--shape=3072x512", "--steps=2", "-o", "u.npy", "--json"]
    one, three = (json.loads(on_ranks(n, *arguments).stdout)["mpi"]["peak_device_bytes"] for n in (1, 3))
    assert three < 0.35 * one


def test_more_ranks_than_rows_and_files_of_other_kinds(widegrid):
    cells = np.asfortranarray(np.random.default_rng(1).integers(0, 200, (2, 50)).astype(">f8"))
    np.save("a.npy", cells)
    source = "@kernel fn f(a: in<u8>, b: out<u8>, total: accum<u32>) { b = a[1, 0]; total.add(0, a); }"
    outputs = ["-o", "b=b.png", "-o", "total=total.npy"]
    on_ranks(3, "run", widegrid.kernel(source), "a=a.npy", "--shape", "total=1", "--boundary=wrap", *outputs)
    assert_array_equal(Image.open("b.png"), cells[::-1])
    assert np.load("total.npy") == [cells.sum()]


def test_reduce_and_histogram(widegrid, start):
    assert int(on_ranks(3, "reduce", "sum", "u.npy").stdout) == start.sum(dtype=np.uint64)
    on_ranks(2, "histogram", "u.npy", "--bins=50", "-o", "counts.npy")
    assert_array_equal(np.load("counts.npy"), np.histogram(start, 50)[0])


@pytest.mark.parametrize(
    ("ranks", "arguments"),
    [
        (2, ["heat", "--shape=70x40"]),
        (3, ["life", "--shape=70x100"]),
        (3, ["reaction", "--shape=64x48"]),
        (2, ["fluid", "--shape=40x64"]),
        (3, ["fluid", "--case=cavity", "--shape=32x32"]),
    ],
)
def test_simulations(widegrid, ranks, arguments):
    widegrid("sim", *arguments, "--steps=25", "-o", "one.npy")
    on_ranks(ranks, "sim", *arguments, "--steps=25", "-o", "many.npy")
    assert np.load("one.npy").any()
    assert_allclose(np.load("many.npy"), np.load("one.npy"), rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sort", "u.npy", "-o", "b.npy"], "'widegrid sort' is not distributed"),
        (["sim", "particles"], "'widegrid sim particles' is not distributed"),
        (["sim", "heat"], "pictures and windows are not distributed"),
        (["reduce", "sum", "u.npy", "--axes"], "unknown option '--axes'"),
    ],
)
def test_a_mistake_of_all_ranks_is_reported_once(widegrid, start, arguments, message):
    assert message in only_error(on_ranks(2, *arguments, status=2))


def test_an_error_on_one_rank_ends_all_and_keeps_the_old_output(widegrid):
    cells = np.zeros((30, 4), np.int32)
    cells[25, 3] = -1
    np.save("u.npy", cells)
    Path("out.npy").write_text("earlier", encoding="utf-8")
    done = on_ranks(3, "run", widegrid.kernel(STIR), "u=u.npy", "-o", "out.npy", status=2)
    assert "on rank 2: " in only_error(done)
    assert "[25, 3]" in only_error(done)
    assert Path("out.npy").read_text(encoding="utf-8") == "earlier"


def test_ranks_in_different_folders(widegrid, start):
    kernel = Path(widegrid.kernel(STIR)).absolute()
    Path("elsewhere").mkdir()
    arguments = ["widegrid", "run", kernel, "u=u.npy", "-o", "out.npy", "--mpi"]
    done = finish(
        [*MPIRUN, "-n", "1", *arguments, ":", "-n", "1", "--wdir", "elsewhere", *arguments], status=2
    )
    assert "on rank 1: cannot read u.npy" in only_error(done)


def test_a_killed_job_resumes_on_another_number_of_ranks(widegrid, start):
    record = Path("saved/widegrid-checkpoint.json")
    arguments = [
        "run",
        widegrid.kernel(STIR),
        "u=u.npy",
        "--boundary=wrap",
        "--checkpoint=saved",
        "-o",
        "b.npy",
    ]
    endless = command(3, *arguments, "--steps=1e9", "--checkpoint-every=0.2")
    with subprocess.Popen(endless, stderr=subprocess.DEVNULL) as job:
        try:
            while not record.exists():
                assert job.poll() is None
                time.sleep(0.01)
            ranks = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text(encoding="ascii").split()
            os.kill(int(ranks[-1]), signal.SIGKILL)
            assert job.wait(timeout=120) != 0
        finally:
            job.terminate()
    assert not Path("b.npy").exists()

    saved = json.loads(record.read_text(encoding="utf-8"))["steps"]
    done = on_ranks(2, *arguments, "--steps", saved + 9, "--json")
    assert json.loads(done.stdout)["resumed_steps"] == saved
    assert_array_equal(np.load("b.npy"), stirred(start, saved + 9))
    assert widegrid.json(*arguments, "--steps", saved + 11)["resumed_steps"] == saved + 9
    assert_array_equal(np.load("b.npy"), stirred(start, saved + 11))


def test_the_example_program(widegrid):
    # Of the 4096 walks of six steps, 300 end on a diagonal neighbour.
    assert finish([*MPIRUN, "-n", "3", "example_ranks"]).stdout == "301 64096\n"
