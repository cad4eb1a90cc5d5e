"""Runs the manual's commands and kernels, and sees that no block or link is left unchecked.

test_wheel.py runs the Python blocks, test_cmake_package.py the C++ and CMake, and tests/web/docs.test.mjs the
JavaScript. A block of `text` is output, a formula or a synopsis.
"""

import json
import re
import subprocess

import pytest
from conftest import ROOT, run
from manual import PAGES, SMALLER, blocks

LANGUAGES = {"sh", "console", "wgsl", "python", "cpp", "cmake", "js", "text"}

# The commands that start so are not run from the manual's text.
NOT_RUN = {
    "./dev test": "it is what runs these tests",
    "./dev wheel": "`./dev test` has just done that, and other tests are reading the wheel",
    "./dev web": "it compiles with Emscripten, as `./dev test web` does, or serves until it is stopped",
    "./dev bench": "it takes minutes",
    "npm install": "tests/web/install.test.mjs packs the package and installs it",
    "pip install git+": "it compiles the library afresh; `./dev test install` does that",
    "emcmake cmake": "it compiles the library afresh",
    "cmake -S . -B build -DWgpuNative_ROOT": "it compiles the library afresh",
    "conda install": "it installs packages",
    "apt install": "it installs packages",
}


def commands_of(block):
    """The lines before the first that is not run. Those of `./dev` stand alone."""
    kept = []
    for line in block.small.splitlines(keepends=True):
        if not line.startswith(tuple(NOT_RUN)):
            kept.append(line)
        elif not line.startswith("./dev"):
            break
    return "".join(kept)


@pytest.fixture
def shell(reader):
    dev = reader.folder / "dev"
    dev.write_text(f'#!/bin/sh\nexec "{ROOT}/dev" "$@"\n')
    dev.chmod(0o755)
    pip = {"PIP_TARGET": "installed", "PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1"}
    return {"cwd": reader.folder, "env": reader.variables | pip}


@pytest.mark.parametrize("block", [block for block in blocks("sh") if commands_of(block)], ids=str)
def test_commands(block, shell):
    run("bash", "-euo", "pipefail", "-c", commands_of(block), timeout=600, **shell)


@pytest.mark.parametrize("block", blocks("console"), ids=str)
def test_a_command_prints_what_is_shown(block, shell):
    command, _, shown = block.text.removeprefix("$ ").partition("\n")
    done = subprocess.run(["bash", "-c", f"{command} 2>&1"], capture_output=True, text=True, **shell)
    # A note on the device may come first.
    assert done.stdout.endswith(shown)


@pytest.mark.parametrize("block", blocks("wgsl"), ids=str)
def test_kernels(block, shell):
    (shell["cwd"] / "kernel.wgsl").write_text(block.text)
    parameters = json.loads(run("widegrid", "check", "kernel.wgsl", "--json", **shell))["parameters"]
    kinds = {parameter["name"]: parameter["kind"] for parameter in parameters}
    arrays = [name for name, kind in kinds.items() if kind in ("in", "out", "inout", "table", "accum")]
    written = [name for name in arrays if kinds[name] not in ("in", "table")]

    # A kernel's text decides its rank.
    refusals = ""
    for shape in ("8x8", "8", "8x8x8"):
        options = [f"--shape={name}={shape}" for name in arrays]
        options += [f"--output={name}={name}.npy" for name in written]
        done = subprocess.run(
            ["widegrid", "run", "kernel.wgsl", "--steps=2", *options], capture_output=True, text=True, **shell
        )
        if done.returncode != 2:
            break
        refusals += done.stderr
    assert done.returncode == 0, refusals + done.stderr


@pytest.mark.parametrize("page", PAGES)
def test_every_block_is_of_a_language_that_is_run(page):
    found = blocks(pages=[page])
    assert [str(block) for block in found if block.language not in LANGUAGES] == []
    fences = re.findall(r"^[ >]*(?:```|~~~)", (ROOT / page).read_text(), re.MULTILINE)
    assert len(fences) == 2 * len(found), "a fence is indented, unclosed or not of backticks"


def test_no_exception_outlives_its_block():
    lines = [line for block in blocks("sh") for line in block.text.splitlines()]
    assert [start for start in NOT_RUN if not any(line.startswith(start) for line in lines)] == []
    for language, patterns in SMALLER.items():
        text = "".join(block.text for block in blocks(language))
        assert [pattern for pattern in patterns if not re.search(pattern, text)] == []


def prose_of(path):
    return re.sub(r"^```.*?^```$", "", path.read_text(), flags=re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    for link in re.findall(r"\]\((?!https?:)(.*?)\)", prose_of(ROOT / page)):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                link
            )
