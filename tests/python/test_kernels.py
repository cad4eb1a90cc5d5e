"""Kernel calls, and how they behave toward the rest of a Python program."""

import os
import pty
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import widegrid as wg

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
PLATE = np.random.default_rng(1).random((137, 253), np.float32)
ENDLESS = f"""
import pathlib, widegrid as wg
u, heat = wg.zeros((256, 256)), wg.Kernel(pathlib.Path({str(EXAMPLES / "heat.wgsl")!r}))
try:
    heat(u=u, steps=10**9)
except KeyboardInterrupt:
    print("stopped", wg.ones(1).item())
"""


@pytest.mark.parametrize(
    ("boundary", "mode"), [(None, "reflect"), ({"u": "wrap"}, "wrap"), ("constant:2", "constant")]
)
def test_heat_is_scipys(device, boundary, mode):
    u, expected = wg.asarray(PLATE), PLATE
    report = wg.Kernel(EXAMPLES / "heat.wgsl")(u=u, alpha=np.float32(0.1), steps=5, boundary=boundary)
    for _ in range(5):
        expected = expected + 0.1 * ndimage.laplace(expected, mode=mode, cval=2)
    np.testing.assert_allclose(u.numpy(), expected, atol=1e-5)
    assert report.steps == 5


def test_numpy_arrays_are_updated_in_place():
    cells = PLATE.copy()
    add = wg.Kernel("@kernel fn add(a: in<f32>, b: inout<f32>) { b += a; }")
    add(a=[[1.0] * 253] * 69, b=cells[::2])
    np.testing.assert_array_equal(cells, PLATE + (np.arange(137) % 2 == 0)[:, None])
    with pytest.raises(ValueError, match=r"holds f64; convert it first, with astype\('float32'\)"):
        add(a=cells, b=cells.astype(float))
    with pytest.raises(ValueError, match="'b' is written"):
        add(a=cells, b=np.broadcast_to(cells, cells.shape))
    array = wg.ones((3, 2))
    add(a=array[0], b=array[2])
    assert array.tolist() == [[1, 1], [1, 1], [2, 2]]


@pytest.mark.parametrize(
    ("cell", "dtype", "length", "scale"),
    [("vec3<unorm8>", "u1", 3, 255), ("vec4f", "f4", 4, 1), ("array<f32, 9>", "f4", 9, 1)],
)
def test_a_last_axis_is_a_vector(device, cell, dtype, length, scale):
    cells = np.random.default_rng(2).integers(0, 200, (41, 67, length)).astype(dtype)
    array = wg.asarray(cells)
    kernel = wg.Kernel(f"@kernel fn shift(a: inout<{cell}>) {{ a = a[0, 1]; (a)[1] = 1.0; }}")
    kernel(a=array, boundary=("reflect", "wrap"))
    expected = np.roll(cells, -1, 1)
    expected[..., 1] = scale
    np.testing.assert_array_equal(array.numpy(), expected, strict=True)
    assert array[3, 4, 1] == scale


def test_records_and_their_values():
    cells = np.zeros(50, [("mass", "f4"), ("at", "f4", 2)])
    cells["mass"] = np.arange(50)
    array = wg.asarray(cells)
    move = wg.Kernel("""
        struct Body { at: vec2f, mass: f32 }
        @kernel fn pull(b: inout<Body>, sun: Body) { b.at += sun.at * b.mass * sun.mass; }""")
    move(b=array, sun={"mass": 2, "at": np.array([1, -1])})
    move(b=array, sun=cells[3])
    assert array.dtype == cells.dtype
    np.testing.assert_array_equal(array.numpy()["at"], np.outer(np.arange(50), [2, -2]))


def test_until_reports_its_residual():
    u, res = wg.zeros((16, 16)), wg.zeros(1)
    report = wg.Kernel(str(EXAMPLES / "jacobi.wgsl"))(
        u=u, source=wg.ones((16, 16)), res=res, until="res<1e-3", every=50
    )
    assert report.converged
    assert report.residual == res.item() < 1e-3


def test_errors_read_as_on_the_command_line(tmp_path):
    path = tmp_path / "wrong.wgsl"
    path.write_text(
        "@kernel\r\nfn f(u: inout<f32>) {\r\n    u = alpah;\r\n}\r\n", encoding="utf-8-sig", newline=""
    )
    with pytest.raises(wg.KernelError) as error:
        wg.Kernel(path)
    command = subprocess.run(["widegrid", "check", path], capture_output=True, text=True, check=False)
    assert ":3:9: error" in str(error.value)
    assert str(error.value).strip() in command.stderr
    heat = wg.Kernel(EXAMPLES / "heat.wgsl")
    for arguments, message in [
        ({"alpah": 1}, "did you mean 'alpha'"),
        ({"alpha": "1"}, "not str"),
        ({"steps": -1}, "steps must be from 0"),
    ]:
        with pytest.raises(wg.InputError, match=message):
            heat(u=wg.zeros((2, 2)), **arguments)


def test_threads_share_a_device():
    add = wg.Kernel("@kernel fn add(a: inout<u32>) { a += 1; }")
    total = wg.zeros(5000, "u4")

    def work():
        for _ in range(50):
            add(a=total, steps=2)
            wg.zeros(10).numpy()

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert set(total.tolist()) == {400}


def test_a_long_call_shows_a_bar_and_obeys_ctrl_c():
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS], stdout=subprocess.PIPE, stderr=terminal, text=True
    ) as child:
        try:
            os.close(terminal)
            shown = b""
            while b"running [" not in shown:
                shown += os.read(screen, 1024)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[0] == "stopped 1.0\n"
        finally:
            child.kill()


def test_a_long_call_lets_other_threads_run():
    # The timer's thread can send the signal only if it gets the GIL.
    timer = "import os, threading\nthreading.Timer(2, os.kill, (os.getpid(), 2)).start()\ntry:"
    done = subprocess.run(
        [sys.executable, "-c", ENDLESS.replace("try:", timer)],
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    )
    assert done.stdout == "stopped 1.0\n"


def test_importing_opens_no_device():
    program = (
        "import widegrid, sys; print('vulkan' in open('/proc/self/maps').read(), 'scipy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False False\n"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda kernel, u: kernel(u), "by name, such as u="),
        (lambda kernel, u: kernel(u=u, mode="wrap"), "no parameter 'mode'; it has u, rate"),
        (lambda kernel, u: kernel(u=u, boundary=0), "constant:0"),
        (lambda kernel, u: kernel(u=u, steps=1e3), "steps must be an integer"),
    ],
)
def test_a_mistaken_call_says_what_to_write(mistake, message):
    with pytest.raises((TypeError, wg.InputError), match=message):
        mistake(wg.Kernel("@kernel fn f(u: inout<f32>, rate: f32 = 1) { u += rate; }"), wg.zeros(3))
