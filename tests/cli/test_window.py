"""The window, on an X server of the tests' own: by its pixels and its title.

Without Xvfb and xdotool these are skipped, unless WIDEGRID_TEST_WINDOW is `required`.
"""

import contextlib
import ctypes
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab

RAMP = np.arange(20 * 30, dtype=np.int32).reshape(20, 30)
# Ten pixels to a cell.
BARE = ("--size", "300x200", "--no-colorbar")


def eventually(check):
    deadline = time.monotonic() + 60
    while not (found := check()):
        assert time.monotonic() < deadline, "the window never got there"
        time.sleep(0.03)
    return found


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def no_display(monkeypatch, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))


@pytest.fixture
def display(no_display, monkeypatch):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        assert os.environ.get("WIDEGRID_TEST_WINDOW") != "required", "Xvfb or xdotool is absent"
        pytest.skip("Xvfb or xdotool is absent")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"]
    with running(command, stdout=subprocess.PIPE) as server:
        monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        yield server


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True, check=False).stdout


class Window:
    def __init__(self, process):
        self.process = process
        self.id = eventually(
            lambda: self.alive() and xdotool("search", "--onlyvisible", "--class", "widegrid")
        ).strip()
        self.point(5, 5)

    def alive(self):
        assert self.process.poll() is None, self.process.stderr.read()
        return True

    def point(self, x, y):
        xdotool("mousemove", "--window", self.id, x, y)

    def title(self, pattern):
        return eventually(lambda: self.alive() and re.search(pattern, xdotool("getwindowname", self.id)))

    def pixels(self):
        box = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", self.id).split())
        x, y, width, height = (int(box[key]) for key in ("X", "Y", "WIDTH", "HEIGHT"))
        return np.asarray(ImageGrab.grab((x, y, x + width, y + height), xdisplay=os.environ["DISPLAY"]))

    def shows(self, file):
        expected = np.asarray(Image.open(file).convert("RGB")).astype(int)

        def same():
            found = self.pixels()
            return found.shape == expected.shape and np.abs(found - expected).max() <= 1

        eventually(lambda: self.alive() and same())

    def sleeps(self):
        """Waits for a stretch in which its main thread is never run."""
        status = Path(f"/proc/{self.process.pid}/status")

        def still():
            before = re.findall(r"(?:State|ctxt_switches):.*", status.read_text())
            time.sleep(0.3)
            return "sleeping" in before[0] and before == re.findall(
                r"(?:State|ctxt_switches):.*", status.read_text()
            )

        eventually(still)

    def quit(self, key="q"):
        xdotool("key", key)
        assert self.process.wait(60) == 0, self.process.stderr.read()


@pytest.fixture
def window(widegrid, display):
    with contextlib.ExitStack() as stack:

        def open_window(*arguments):
            # Xvfb shows only what a CPU device draws.
            command = ["widegrid", *map(str, arguments), "--adapter", "cpu"]
            return Window(stack.enter_context(running(command, stderr=subprocess.PIPE)))

        np.save("ramp.npy", RAMP)
        yield open_window


def picture(widegrid, *arguments):
    widegrid(*arguments, "-o", "expected.png")
    return "expected.png"


def test_pan_zoom_refit_and_the_value_under_the_cursor(widegrid, window):
    view = ("view", "ramp.npy", *BARE)
    shown = window(*view)
    shown.shows(picture(widegrid, *view))
    shown.point(75, 45)
    shown.title(r"^ramp\.npy \| \[4, 7\] = 127$")

    xdotool("mousedown", 1, "mousemove_relative", 50, 30, "mouseup", 1)
    shown.shows(picture(widegrid, *view, "--center", "7,10"))
    shown.point(5, 5)
    shown.title(r"^ramp\.npy$")

    xdotool("key", "f")
    shown.point(250, 150)
    xdotool("click", 4)
    shown.shows(picture(widegrid, *view, "--zoom", 1.25, "--center", "11,17"))
    shown.title(r"\[15, 25\] = 475")
    shown.sleeps()
    shown.quit()


def test_it_follows_any_resize(widegrid, window):
    shown = window("view", "ramp.npy", "--size", "320x240")
    for width, height in ((1, 1), (799, 3), (64, 500), (517, 333)):
        xdotool("windowmove", shown.id, 0, 0, "windowsize", shown.id, width, height)
        shown.shows(picture(widegrid, "view", "ramp.npy", "--size", f"{width}x{height}"))
    shown.point(5, 5)
    shown.quit("Escape")


def test_it_follows_the_scale_of_the_desktop(widegrid, window):
    x11 = ctypes.CDLL(f"{sys.prefix}/lib/libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    x11.XDefaultRootWindow.restype = ctypes.c_ulong
    server = ctypes.c_void_p(x11.XOpenDisplay(None))
    root = ctypes.c_ulong(x11.XDefaultRootWindow(server))
    resource_manager, string, text = ctypes.c_ulong(23), ctypes.c_ulong(31), b"Xft.dpi: 192\n"
    x11.XChangeProperty(server, root, resource_manager, string, 8, 0, text, len(text))
    x11.XCloseDisplay(server)

    shown = window("view", "ramp.npy", *BARE)
    shown.shows(picture(widegrid, "view", "ramp.npy", "--size", "600x400", "--no-colorbar"))
    shown.point(150, 90)
    shown.title(r"\[4, 7\] = 127")


def test_keys_move_through_a_volume(widegrid, window):
    np.save("volume.npy", np.random.default_rng(2).random((9, 20, 30), dtype=np.float32))
    view = ("view", "volume.npy", *BARE)
    shown = window(*view)
    shown.title("slice 4 of 9 on axis 0")
    xdotool("key", "Up", "Up", "Down")
    shown.title(r"slice 5 of 9 on axis 0 \| \[5, 0, 0\]")
    shown.shows(picture(widegrid, *view, "--slice", 5))
    xdotool("key", "Prior")
    shown.title("slice 8 of 9")
    xdotool("key", "a", "Next", "Next")
    shown.title("slice 0 of 20 on axis 1")
    shown.shows(picture(widegrid, *view, "--slice-axis", 1, "--slice", 0))


def test_a_simulation_runs_pauses_steps_and_is_saved_as_it_was_left(widegrid, window):
    life = ("sim", "life", "--shape", "50x75")
    shown = window(*life, *BARE, "--window", "-o", "left.npy")
    limit = int(shown.title(r"step \d+ \| [\d.]+ steps/s \| limit (\d+)/s")[1])
    xdotool("key", "space")
    step = int(shown.title(r"step (\d+) \| paused")[1])
    xdotool("key", "period", "period", "plus", "plus", "minus")
    shown.title(rf"step {step + 2} \| paused \| limit {2 * limit}/s")
    shown.shows(picture(widegrid, *life, *BARE, "--steps", step + 2))
    shown.sleeps()
    shown.quit()
    widegrid(*life, "--steps", step + 2, "-o", "expected.npy")
    np.testing.assert_array_equal(np.load("left.npy"), np.load("expected.npy"))


def test_a_simulation_stops_at_its_last_step(widegrid, window):
    life = ("sim", "life", "--shape", "50x75", *BARE, "--steps", 777)
    shown = window(*life, "--window")
    shown.title("step")
    xdotool("key", "0")
    shown.title(r"step 777 \| finished")
    shown.shows(picture(widegrid, *life))
    shown.sleeps()


def test_x11_serves_where_wayland_does_not(widegrid, window, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "absent")
    view = ("view", "ramp.npy", *BARE)
    window(*view).shows(picture(widegrid, *view))


def test_a_mistake_in_the_style_is_refused(widegrid, window):
    assert "range" in widegrid.refusal("view", "ramp.npy", "--range", "2,1")


@pytest.mark.parametrize("lost", ["window", "server"])
def test_losing_the_display_is_an_error_and_not_an_abort(window, display, lost):
    shown = window("sim", "life", "--shape", "50x75", *BARE, "--window")
    shown.title("steps/s")
    if lost == "window":
        xdotool("windowclose", shown.id)
    else:
        display.terminate()
    assert shown.process.wait(60) == 1, shown.process.stderr.read()


@pytest.mark.usefixtures("no_display", "plate")
def test_without_a_display_it_says_so(widegrid):
    for command in (("view", "plate.npy"), ("sim", "life", "--shape", "8x8", "--window")):
        assert "cannot open a window" in widegrid(*command, status=1).stderr
