import os
import shutil

import pytest
from conftest import ENVIRONMENT, ROOT, blocks, run

CONSUMER = ROOT / "tests/install/consumer"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", os.environ["WIDEGRID_BUILD"], "--prefix", folder / "installed")
    return (folder / "installed").rename(folder / "moved")


def build_against(prefix, source, build, clean):
    cmake, compiler = ENVIRONMENT / "bin/cmake", ENVIRONMENT / "bin/c++"
    ninja = ["-G", "Ninja", f"-DCMAKE_MAKE_PROGRAM={ENVIRONMENT}/bin/ninja"]
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_COMPILER={compiler}"]
    run(cmake, "-S", source, "-B", build, *ninja, *options, env=clean)
    run(cmake, "--build", build, env=clean)


def test_a_program_links_a_moved_package(prefix, job, clean, tmp_path):
    build_against(prefix, CONSUMER, tmp_path / "build", clean)
    run(tmp_path / "build/heat", *job.arguments, env=clean)
    job.check()


def test_the_installed_command(prefix, job, clean):
    job.check_command(prefix / "bin/widegrid", clean)


def test_the_tutorial(prefix, clean, tmp_path):
    page = "webgpu-program.md"
    (tmp_path / "CMakeLists.txt").write_text(blocks(page, "cmake"))
    (tmp_path / "main.cpp").write_text(blocks(page, "cpp"))
    shutil.copy(ROOT / "examples/program.hpp", tmp_path)
    build_against(prefix, tmp_path, tmp_path / "build", clean)
    assert run(tmp_path / "build/plate", env=clean) == blocks(page, "text")


def test_fetch_content_builds_only_the_library(job, clean, tmp_path):
    """This takes the last commit, not the working tree."""
    # With Makefiles and a checkout's folders, the compiler sees the same relative paths as in ./dev's build,
    # so ccache has every object.
    source, build = tmp_path / "widegrid", tmp_path / "build"
    commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
    fetch = f"GIT_TAG;{commit};SOURCE_DIR;{source};BINARY_DIR;{source}/build"
    fetch += f";PATCH_COMMAND;mkdir;-p;build;COMMAND;ln;-sfn;{ENVIRONMENT};.env"
    options = [f"-DREPOSITORY={ROOT.as_uri()}", f"-DFETCH_OPTIONS={fetch}", "-DCMAKE_BUILD_TYPE=Release"]
    variables = os.environ | {"CCACHE_BASEDIR": str(source)}
    run("cmake", "-S", CONSUMER, "-B", build, "-G", "Unix Makefiles", *options, env=variables)
    run("cmake", "--build", build, "--parallel", os.cpu_count(), env=variables)
    run(build / "heat", *job.arguments, env=clean)
    job.check()

    built = {path.name for path in (source / "build").iterdir()}
    assert "libwidegrid_runtime.a" in built
    assert not built & {"cli", "tests", "examples", "python"}
    run("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()


def test_all_that_is_missing_is_named_at_once(tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("WgpuNative", "fmt", "Zip")]
    message = run("cmake", "-S", ROOT, "-B", tmp_path, "-G", "Ninja", *hidden, fails=True)
    assert "widegrid cannot find: wgpu-native 27, fmt, libzip." in message
    assert "apt install libfmt-dev libzip-dev" in message
    assert "WgpuNative_ROOT" in message
