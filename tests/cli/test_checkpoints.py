"""run --checkpoint."""

import fcntl
import json
import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

RECORD = Path("saved/widegrid-checkpoint.json")
STIR = "@kernel fn stir(u: inout<u32>, k: u32 = 3) { u = u * k + u[1] + iteration(); }"
START = np.arange(5, dtype=np.uint32)

# Every release must resume from this. Never change it.
VERSION_1 = """{
  "arrays": {"u": "57610057464a85f8"},
  "boundaries": {"u": "reflect"},
  "first_step": 0,
  "hash": "ecab7d9ed5767af8",
  "inputs": {"u": ["dfa7173b17759adb"]},
  "kernel": "5fcb9341e1a6a26a",
  "residual_bits": 0,
  "shapes": {"u": "(5)"},
  "steps": 20,
  "until": "",
  "values": {"k": "3"},
  "version": 1
}
"""


def stirred(steps, cells=START):
    for step in range(steps):
        cells = cells * np.uint32(3) + np.append(cells[1:], cells[-1]) + np.uint32(step)
    return cells


@pytest.fixture
def stir(widegrid):
    """The start of a command whose checkpoint is 20 steps in."""
    np.save("u.npy", START)
    command = ["run", widegrid.kernel(STIR), "u=u.npy", "--checkpoint", "saved"]
    widegrid(*command, "--steps", 20, "-o", "b.npy")
    return command


def saved_files():
    return {path.name: path.read_bytes() for path in Path("saved").iterdir()}


@pytest.mark.parametrize("steps", [20, 21, 300])
def test_more_steps_continue(widegrid, stir, steps):
    Path("b.npy").unlink()
    report = widegrid.json(*stir, "k=3.0", "--steps", steps, "--checkpoint-every", 0, "-o", "b.npy")
    assert (report["resumed_steps"], report["steps"]) == (20, steps)
    assert_array_equal(np.load("b.npy"), stirred(steps))
    assert sorted(saved_files()) == [f"widegrid-checkpoint-{steps}-0.npy", RECORD.name]


def test_version_1_is_read(widegrid):
    np.save("u.npy", START)
    RECORD.parent.mkdir()
    RECORD.write_text(VERSION_1, encoding="utf-8")
    np.save("saved/widegrid-checkpoint-20-0.npy", stirred(20))
    report = widegrid.json(
        "run", widegrid.kernel(STIR), "u=u.npy", "--checkpoint=saved", "--steps=25", "-o", "b.npy"
    )
    assert report["resumed_steps"] == 20
    assert_array_equal(np.load("b.npy"), stirred(25))


def flip_last_bit(path):
    data = Path(path).read_bytes()
    Path(path).write_bytes(data[:-1] + bytes([data[-1] ^ 1]))


def edit_record(**changes):
    RECORD.write_text(json.dumps(json.loads(RECORD.read_bytes()) | changes), encoding="utf-8")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("k=4", "'k' was 3, and is now 4"),
        ("--boundary=wrap", "the boundary of 'u' was reflect, and is now wrap"),
        ("--first-step=1", "the first step was 0, and is now 1"),
        ("--steps=19", "is 20 steps in, past the 19 asked for"),
        (
            lambda: Path("kernel.wgsl").write_bytes(STIR.replace("+", "-").encode()),
            "kernel's source has changed",
        ),
        (lambda: flip_last_bit("u.npy"), "the cells of the input 'u' have changed"),
        (lambda: np.save("u.npy", START[:4]), "the shape of 'u' was (5), and is now (4)"),
        (lambda: flip_last_bit("saved/widegrid-checkpoint-20-0.npy"), "is damaged: the cells in"),
        (lambda: os.truncate("saved/widegrid-checkpoint-20-0.npy", 130), "is damaged: cannot read"),
        (Path("saved/widegrid-checkpoint-20-0.npy").unlink, "is damaged: cannot read"),
        (lambda: os.truncate(RECORD, 40), "is damaged"),
        (lambda: edit_record(steps=10), "is damaged: its JSON file has changed"),
        (lambda: edit_record(version=2), "format version 2, which needs a newer widegrid"),
    ],
)
def test_what_does_not_match_is_refused_and_kept(widegrid, stir, change, message):
    options = [change] if isinstance(change, str) else []
    if not options:
        change()
    if change != "--steps=19":
        options.append("--steps=30")
    before = saved_files()
    text = widegrid.refusal(*stir, *options, "-o", "c.npy")
    assert message in text
    assert f"To start over, remove {RECORD}" in text
    assert saved_files() == before


def test_only_its_own_old_files_are_cleared(widegrid, stir):
    others = ["notes.txt", "u.npy", "widegrid-checkpoint-20-0.npy.bak", "widegrid-checkpoint-best.npy"]
    for name in [*others, "widegrid-checkpoint-99-0.npy"]:
        Path("saved", name).write_bytes(b"x")
    widegrid(*stir, "--steps=30", "-o", "b.npy")
    assert set(saved_files()) == {*others, RECORD.name, "widegrid-checkpoint-30-0.npy"}


def test_a_folder_serves_one_run_at_a_time(widegrid, stir):
    folder = os.open("saved", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    assert "another run keeps its checkpoints in saved" in widegrid.refusal(
        *stir, "--steps=30", "-o", "c.npy"
    )
    os.close(folder)


def test_a_rerun_after_the_output_has_replaced_the_input(widegrid, stir):
    for steps, output in [(20, "u.npy"), (20, "u.npy"), (30, "b.npy"), (40, "u.npy")]:
        widegrid(*stir, "--steps", steps, "-o", output)
        assert_array_equal(np.load(output), stirred(steps))


def test_an_input_that_another_array_replaced_allows_no_more_steps(widegrid):
    np.save("a.npy", START)
    kernel = widegrid.kernel("@kernel fn add(a: in<u32>, b: out<u32>) { b = a + 1u; }")
    command = ["run", kernel, "a=a.npy", "--checkpoint=saved", "-o", "a.npy"]
    widegrid(*command)
    widegrid(*command)
    assert_array_equal(np.load("a.npy"), START + 1)
    assert "the input 'a' have changed" in widegrid.refusal(*command, "--steps=2")


def test_until_stops_at_the_same_step(widegrid, plate):
    command = ["run", widegrid.jacobi, "source=plate.npy", "--shape=u=37x53", "--until=res<0.1", "--every=7"]
    whole = widegrid.json(*command, "-o", "whole.npy")
    assert whole["converged"]
    command += ["--checkpoint=saved", "--checkpoint-every=0", "-o", "b.npy"]
    assert not widegrid.json(*command, "--steps=10")["converged"]
    for resumed in [10, whole["steps"]]:
        report = widegrid.json(*command)
        assert (report["resumed_steps"], report["steps"], report["converged"]) == (
            resumed,
            whole["steps"],
            True,
        )
        assert report["residual"] == whole["residual"]
        assert_array_equal(np.load("b.npy"), np.load("whole.npy"))


def test_streamed_arrays_and_accums_resume(widegrid):
    kernel = widegrid.kernel(
        "@kernel fn f(u: inout<u32>, n: accum<u32>) { u += u[1] + iteration(); n.add(0, u); }"
    )
    np.save("u.npy", np.arange(400_000, dtype=np.uint32))
    command = ["run", kernel, "u=u.npy", "--shape=n=1"]
    widegrid(*command, "--steps=40", "-o", "u=whole_u.npy", "-o", "n=whole_n.npy")
    for steps in [18, 40]:
        widegrid(
            *command,
            "--steps",
            steps,
            "--memory=1MiB",
            "--checkpoint=saved",
            "-o",
            "u=b.npy",
            "-o",
            "n=n.npy",
        )
    assert_array_equal(np.load("b.npy"), np.load("whole_u.npy"))
    assert_array_equal(np.load("n.npy"), np.load("whole_n.npy"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--checkpoint-every 5", "needs --checkpoint DIR"),
        ("--checkpoint saved --checkpoint-every=-1", "cannot be -1 seconds"),
        ("--checkpoint plate.npy", "cannot keep checkpoints in plate.npy: Not a directory"),
    ],
)
def test_mistakes(widegrid, plate, options, message):
    assert message in widegrid.refusal("run", widegrid.heat, "u=plate.npy", *options.split(), "-o", "b.npy")
