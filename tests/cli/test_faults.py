"""Faults, caused on purpose. Each must end in the right result or a clear error."""

import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="watches processes through /proc")

STIR = "@kernel fn stir(u: inout<u32>) { u = u * 3u + u[1] + iteration(); }"
STREAMED = ["--memory=1MiB", "--host-memory=0", "--scratch=."]


@pytest.fixture
def cells(widegrid):
    """In u.npy, for the kernel in kernel.wgsl."""
    widegrid.kernel(STIR)
    values = np.random.default_rng(5).integers(0, 2**32, 400_000, dtype=np.uint32)
    np.save("u.npy", values)
    return values


def stirred(cells, steps):
    for step in range(steps):
        cells = cells * np.uint32(3) + np.append(cells[1:], cells[-1]) + np.uint32(step)
    return cells


@contextlib.contextmanager
def started(*arguments):
    with subprocess.Popen(
        ["widegrid", "run", *map(str, arguments)],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(process, condition):
    while process.poll() is None and not condition():
        time.sleep(0.001)


def unfinished_bytes(process):
    """What it has written to files in this folder that have no final name."""
    total = 0
    with contextlib.suppress(OSError):
        for link in Path(f"/proc/{process.pid}/fd").iterdir():
            target = link.readlink()
            if target.parent == Path.cwd() and target.name.endswith((" (deleted)", ".tmp")):
                total += link.stat().st_blocks * 512
    return total


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def names_after_a_kill():
    """Without a temporary file that the system could not avoid."""
    try:
        os.close(os.open(".", os.O_TMPFILE | os.O_RDWR))
    except OSError:
        return [name for name in names() if not name.startswith(".widegrid-")]
    return names()


@pytest.mark.parametrize("memory", [[], STREAMED], ids=["resident", "streamed"])
def test_a_run_that_is_killed_again_and_again_resumes(widegrid, cells, memory):
    command = ["kernel.wgsl", "u=u.npy", *memory, "--checkpoint=saved", "--checkpoint-every=0", "-o", "b.npy"]
    chance = random.Random(1)
    widegrid("run", *command, "--steps=1")
    Path("b.npy").unlink()
    for _ in range(6):
        before = names("saved")
        with started(*command, "--steps=1e9") as process:
            wait_until(process, lambda before=before: names("saved") != before)
            time.sleep(chance.choice([0, 0.005, 0.2]) * chance.random())
        assert process.returncode == -signal.SIGKILL
        assert names_after_a_kill() == ["kernel.wgsl", "saved", "u.npy"]
    steps = max(int(path.name.split("-")[2]) for path in Path("saved").glob("*.npy")) + 5
    assert widegrid.json("run", *command, "--steps", steps)["resumed_steps"] > 0
    assert_array_equal(np.load("b.npy"), stirred(cells, steps))
    assert_array_equal(np.load("u.npy"), cells)
    assert len(list(Path("saved").glob("*.npy"))) == 1


@pytest.mark.parametrize("memory", [[], ["--memory=8MiB"]], ids=["resident", "streamed"])
def test_a_killed_save_leaves_the_old_file_or_the_new(widegrid, memory):
    kernel = widegrid.kernel("@kernel fn count(u: inout<u32>) { u += 1u; }")
    cells = np.arange(2**24, dtype=np.uint32)
    np.save("u.npy", cells)
    chance = random.Random(2)
    for _ in range(3):
        moment = chance.uniform(0.1, 0.7) * cells.nbytes
        with started(kernel, "u=u.npy", *memory, "-o", "u.npy") as process:
            wait_until(process, lambda moment=moment: unfinished_bytes(process) > moment)
        before, cells = cells, np.load("u.npy")
        assert np.array_equal(cells, before) or np.array_equal(cells, before + 1)
        assert names_after_a_kill() == ["kernel.wgsl", "u.npy"]


def test_ctrl_c_during_a_save_keeps_the_old_file(widegrid, plate):
    with started(widegrid.heat, "--shape", "8192x8192", "--steps", "0", "-o", "plate.npy") as process:
        wait_until(process, lambda: unfinished_bytes(process) > 2**20)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    assert_array_equal(np.load("plate.npy"), plate)
    assert names() == ["plate.npy"]


def test_ctrl_c_stops_a_streamed_run(cells):
    with started("kernel.wgsl", "u=u.npy", *STREAMED, "--steps=1e9", "-o", "u.npy") as process:
        wait_until(process, lambda: unfinished_bytes(process) > 2**18)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    assert_array_equal(np.load("u.npy"), cells)
    assert names() == ["kernel.wgsl", "u.npy"]


def test_an_input_that_is_truncated_while_it_streams(widegrid, cells):
    kernel = widegrid.kernel("@kernel fn add(a: in<u32>, u: inout<u32>) { u += u[1] + a; }")
    with started(
        kernel, "a=u.npy", "--shape", cells.size, *STREAMED, "--steps=1e9", "-o", "b.npy"
    ) as process:
        wait_until(process, lambda: unfinished_bytes(process) > 2**18)
        os.truncate("u.npy", 1000)
        assert "cannot read u.npy: it has become shorter" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert names() == ["kernel.wgsl", "u.npy"]


def on_a_small_disk(size, *arguments):
    """Runs with a disk of that size in small/, whose files are then copied to left/."""
    Path("small").mkdir()
    mount = f"mount -t tmpfs -o size={size} tmpfs small"
    private = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c"]
    try:
        subprocess.run([*private, mount], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as error:
        pytest.skip(f"cannot mount a tmpfs in a private namespace: {error}")
    script = f'{mount} && widegrid run "$@"; status=$?; cp -r small left; exit $status'
    done = subprocess.run(
        [*private, script, "sh", *arguments], check=False, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 1, done.stderr
    return done.stderr


def test_an_output_larger_than_the_disk_is_refused_at_once(cells):
    message = on_a_small_disk("1m", "kernel.wgsl", "u=u.npy", "--steps=1e9", "-o", "small/b.npy")
    assert "cannot write small/b.npy: it needs 1.53 MiB, and 1 MiB are free" in message
    assert names("left") == []


def test_a_disk_that_fills_while_outputs_stream(widegrid, cells):
    kernel = widegrid.kernel("@kernel fn two(u: in<u32>, a: out<u32>, b: out<u32>) { a = u; b = u; }")
    message = on_a_small_disk(
        "2m", kernel, "u=u.npy", *STREAMED, "-o", "a=small/a.npy", "-o", "b=small/b.npy"
    )
    assert ".npy: No space left on device" in message
    assert names("left") == []


def test_a_full_disk_keeps_the_last_checkpoint(widegrid, cells):
    command = ["kernel.wgsl", "u=u.npy", "--steps=100", "--checkpoint-every=0", "-o", "b.npy"]
    assert "No space left on device" in on_a_small_disk("2m", *command, "--checkpoint=small")
    assert not Path("b.npy").exists()
    assert widegrid.json("run", *command, "--checkpoint=left")["resumed_steps"] > 0
    assert_array_equal(np.load("b.npy"), stirred(cells, 100))


def test_a_full_scratch_disk(cells):
    options = ["--memory=1MiB", "--host-memory=0", "--scratch=small", "--steps=1e9"]
    assert "a scratch file in small" in on_a_small_disk(
        "2m", "kernel.wgsl", "u=u.npy", *options, "-o", "u.npy"
    )
    assert names("left") == []
    assert_array_equal(np.load("u.npy"), cells)


@pytest.fixture
def tuned(widegrid):
    """A command that tunes, and its result."""
    cells = np.arange(3000, dtype=np.uint32)
    np.save("u.npy", cells)
    return [widegrid.kernel(STIR), "u=u.npy", "--steps=2", "--tune=now"], stirred(cells, 2)


def cache_files():
    files = [path for path in Path(os.environ["WIDEGRID_CACHE"]).rglob("*") if path.is_file()]
    assert files
    return files


def test_a_corrupt_tuning_cache_is_ignored(widegrid, tuned):
    command, expected = tuned
    widegrid.result(*command)
    whole = {path: path.read_bytes() for path in cache_files()}
    for damage in [
        lambda text: text[: len(text) // 2],
        lambda text: random.Random(3).randbytes(len(text)),
        lambda text: text.replace(b"=", b"=99"),
    ]:
        for path, text in whole.items():
            path.write_bytes(damage(text))
        assert_array_equal(widegrid.result(*command), expected)


def test_two_processes_share_the_tuning_cache(tuned):
    command, expected = tuned
    with started(*command, "-o", "a.npy") as first, started(*command, "-o", "b.npy") as second:
        assert (first.wait(300), second.wait(300)) == (0, 0)
    assert_array_equal(np.load("a.npy"), expected)
    assert_array_equal(np.load("b.npy"), expected)
    assert all(json.loads(path.read_bytes()) for path in cache_files())


def test_a_job_larger_than_the_address_space_streams(widegrid):
    rows, columns = 8000, 16000
    kernel = widegrid.kernel("@kernel fn f(u: inout<u32>) { u = u[-1, 0] + index().x + index().y; }")
    limit = ["prlimit", f"--as={1500 * 2**20}", "widegrid"]
    devices = subprocess.run([*limit, "devices", "--json"], capture_output=True, check=False)
    if devices.returncode != 0:
        pytest.skip("the driver or a sanitizer cannot start in this address space")
    arguments = ["run", kernel, f"--shape={rows}x{columns}", "--steps=2", "--scratch=.", "-o", "u.npy"]
    done = subprocess.run([*limit, *arguments, "--json"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["traffic"]["visits"] > 0
    row = np.arange(rows, dtype=np.uint32)[:, None]
    column = np.arange(0, columns, 97, dtype=np.uint32)
    assert_array_equal(np.load("u.npy", mmap_mode="r")[:, ::97], np.maximum(row, 1) - 1 + row + 2 * column)
