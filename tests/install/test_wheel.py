import os
import re
import sys
from pathlib import Path

import pytest
from conftest import ENVIRONMENT, ROOT, run
from manual import TUTORIALS, joined, pages_with

HEAT = """
import sys, pathlib, numpy as np, widegrid as wg
kernel, plate, steps, binding, result = sys.argv[1:]
assert wg.__file__.startswith(sys.prefix)
device = wg.Device(limit={"maxStorageBufferBindingSize": int(binding)})
u = wg.asarray(np.load(plate), device=device)
wg.Kernel(pathlib.Path(kernel).read_text())(u=u, steps=int(steps))
np.save(result, u.numpy())
"""


def readelf(part, binary):
    return run(run(ENVIRONMENT / "bin/c++", "-print-prog-name=readelf").strip(), "--wide", part, binary)


def install(folder, what, *options, **variables):
    """Makes a venv, which borrows NumPy, h5py and the build tools from the environment."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder, env=variables)
    run(folder / "bin/python", "-m", "pip", "install", "--no-index", *options, what, env=variables)
    return folder


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    (wheel,) = (ROOT / "dist").glob("*.whl")
    return install(tmp_path_factory.mktemp("venv"), wheel)


@pytest.fixture(scope="module")
def package(venv):
    (folder,) = venv.glob("lib/python*/site-packages/widegrid")
    return folder


def test_the_package(venv, job, clean):
    run(venv / "bin/python", "-c", HEAT, *job.arguments, env=clean)
    job.check()


def test_the_command(venv, job, clean):
    job.check_command(venv / "bin/widegrid", clean)


def test_the_program_needs_no_python(package, job, clean):
    job.check_command(package / "bin/widegrid", clean)


def test_both_find_the_vulkan_loader_of_a_conda_python(venv):
    names = run(
        venv / "bin/python", "-c", "import widegrid; print(*(a.name for a in widegrid.adapters()))", env={}
    )
    assert "llvmpipe" in names
    assert "llvmpipe" in run(venv / "bin/widegrid", "devices", env={})


@pytest.mark.parametrize("page", [page for page in pages_with("python") if page in TUTORIALS])
def test_the_tutorials(page, venv, clean, tmp_path):
    (tmp_path / "main.py").write_text(joined("python", page))
    assert run(venv / "bin/python", "main.py", cwd=tmp_path, env=clean) == joined("text", page)


@pytest.mark.parametrize("page", [page for page in pages_with("python") if page not in TUTORIALS])
def test_the_manual(page, venv, reader):
    (reader.folder / "main.py").write_text('source = open("heat.wgsl").read()\n' + joined("python", page))
    run(venv / "bin/python", "main.py", cwd=reader.folder, env=reader.variables)


def test_it_loads_only_its_own_libraries_and_the_c_library(package, clean):
    carried = set((package / "lib").iterdir())
    used = set()
    for binary in [*package.glob("*.so"), package / "bin/widegrid", *carried]:
        listing = run("ldd", binary, env=clean)
        assert "not found" not in listing
        for name, path in re.findall(r"(\S+) => (\S+)", listing):
            if not re.match(r"lib(c|m|dl|rt|pthread)\.so", name):
                used.add(Path(path).resolve())
        assert run("patchelf", "--print-rpath", binary).strip() in (
            "$ORIGIN/.",
            "$ORIGIN/lib",
            "$ORIGIN/../lib",
        )
        assert ".symtab" not in readelf("--sections", binary)
    assert used == carried
    assert len({path.name.partition(".so")[0] for path in carried}) == len(carried)


def test_its_cpp_runtime_shares_no_state_with_another(package):
    (runtime,) = package.glob("lib/libstdc++*")
    assert " UNIQUE " not in readelf("--dyn-syms", runtime)


def test_it_has_types_and_notices(package):
    assert (package / "py.typed").exists()
    assert "class Array" in (package / "_core.pyi").read_text()
    notices = {path.name for path in (package / "licenses").iterdir()}
    assert {"cli11", "nanobind", "nlohmann_json", "webgpu-headers"} <= notices
    renamed = {"bz2": "bzip2", "crypto": "openssl", "sharpyuv": "webp", "stdc++": "stdcxx", "z": "zlib"}
    for library in (package / "lib").iterdir():
        name = re.match(r"lib([a-z+]+)", library.name.lower())[1]
        assert any(renamed.get(name, name) in notice for notice in notices), library.name


@pytest.mark.slow
def test_pip_builds_from_a_git_url(job, clean, tmp_path):
    """This takes the last commit, not the working tree."""
    url = f"git+{ROOT.as_uri()}@{run('git', 'rev-parse', 'HEAD', cwd=ROOT).strip()}"
    venv = install(
        tmp_path / "venv",
        url,
        "--no-build-isolation",
        "--no-cache-dir",
        CCACHE_BASEDIR=str(tmp_path),
        TMPDIR=str(tmp_path),
    )
    run(venv / "bin/python", "-c", HEAT, *job.arguments, env=clean)
    job.check()
    job.output.unlink()
    job.check_command(venv / "bin/widegrid", clean)
