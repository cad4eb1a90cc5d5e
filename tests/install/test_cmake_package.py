import os
import re
import shutil

import pytest
from conftest import ENVIRONMENT, ROOT, run
from manual import PAGES, TUTORIALS, blocks, joined, pages_with

CONSUMER = ROOT / "tests/install/consumer"
REFERENCE = [page for page in PAGES if page not in TUTORIALS]
PROJECT = "cmake_minimum_required(VERSION 4.4)\nproject(app LANGUAGES CXX)\nadd_executable(app {})\n"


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


@pytest.mark.parametrize("page", [page for page in pages_with("cpp") if page in TUTORIALS])
def test_the_tutorials(page, prefix, clean, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(joined("cmake", page))
    (tmp_path / "main.cpp").write_text(joined("cpp", page))
    shutil.copy(ROOT / "examples/program.hpp", tmp_path)
    build_against(prefix, tmp_path, tmp_path / "build", clean)
    assert run(tmp_path / "build/plate", env=clean) == joined("text", page)


def cmake_blocks(fetching):
    return "".join(b.text for b in blocks("cmake", REFERENCE) if ("FetchContent" in b.text) == fetching)


def test_the_manual(prefix, clean, reader):
    """All other C++ blocks are one program, which the manual's CMake blocks build."""
    declarations, statements = "", ""
    for block in blocks("cpp", REFERENCE):
        includes = re.compile(r"^#include.*", re.MULTILINE)
        declarations += "".join(f"{line}\n" for line in includes.findall(block.text))
        code = f'#line {block.line} "{block.page}"\n{includes.sub("", block.small)}'
        if block.text.startswith("struct"):
            declarations += code
        elif "widegrid/window.hpp" in block.text:
            # A window waits for its user, so this is only compiled and linked.
            statements += f"if (!device) {{\n{code}}}\n"
        else:
            statements += f'std::cerr << "{block}\\n";\n{{\n{code}}}\n'

    project = shutil.copytree(ROOT / "tests/install/snippets", reader.folder / "project")
    shutil.copy(ROOT / "examples/program.hpp", project)
    (project / "declarations.inc").write_text(declarations)
    (project / "statements.inc").write_text(statements)
    window = "find_package(widegrid REQUIRED COMPONENTS window)\n"
    window += "target_link_libraries(app PRIVATE widegrid::window)\n"
    (project / "CMakeLists.txt").write_text(
        PROJECT.format("main.cpp") + cmake_blocks(fetching=False) + window
    )
    build_against(prefix, project, project / "build", clean)
    run(project / "build/app", cwd=reader.folder, env=reader.variables, timeout=600)


def test_fetch_content_builds_only_the_library(job, clean, tmp_path):
    """This takes the last commit, not the working tree."""
    # With Makefiles and a checkout's folders, the compiler sees the same relative paths as in ./dev's build,
    # so ccache has every object.
    source, build = tmp_path / "widegrid", tmp_path / "build"
    commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
    fetch = f'{commit} SOURCE_DIR "{source}" BINARY_DIR "{source}/build"'
    fetch += f' PATCH_COMMAND mkdir -p build COMMAND ln -sfn "{ENVIRONMENT}" .env'
    values = {"URL": ROOT.as_uri(), "COMMIT": fetch}
    lists = PROJECT.format(f'"{CONSUMER}/heat.cpp"')
    lists += re.sub("URL|COMMIT", lambda word: values[word[0]], cmake_blocks(fetching=True))
    lists += "target_link_libraries(app PRIVATE widegrid::window)\n"
    (tmp_path / "CMakeLists.txt").write_text(lists)
    options = ["-DCMAKE_BUILD_TYPE=Release"]
    variables = os.environ | {"CCACHE_BASEDIR": str(source)}
    run("cmake", "-S", tmp_path, "-B", build, "-G", "Unix Makefiles", *options, env=variables)
    run("cmake", "--build", build, "--parallel", os.cpu_count(), env=variables)
    run(build / "app", *job.arguments, env=clean)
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
