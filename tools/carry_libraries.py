"""Makes the package in a Linux wheel self-contained. The wheel's install step runs it.

The libraries that the built files load go into PACKAGE/lib, and their licence notices into PACKAGE/licenses.
Each library gets a name of its own: a process loads only one library of a name, and another package, or the
GPU's driver, may need another version.
"""

import argparse
import json
import re
import shutil
import struct
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from os.path import relpath
from pathlib import Path

C_LIBRARY = re.compile(r"(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|util|resolv))\.so")
COMPILER_RUNTIME = re.compile(r"lib(stdc\+\+|gcc_s)\.so")


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def is_left_to_the_system(name: str, path: Path) -> bool:
    in_system = str(path).startswith(("/lib", "/usr/lib"))
    return bool(C_LIBRARY.match(name) or (in_system and COMPILER_RUNTIME.match(name)))


def libraries_of(binary: Path) -> dict[str, Path]:
    """The libraries to carry, direct or not, by the names that they are loaded under."""
    listing = output_of("ldd", binary)
    if missing := re.findall(r"(\S+) => not found", listing):
        sys.exit(f"{binary} needs {', '.join(missing)}, which the dynamic linker does not find")
    loaded = {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (.+) \(0x", listing)}
    return {name: path for name, path in loaded.items() if not is_left_to_the_system(Path(name).name, path)}


def private_name(name: str) -> str:
    return name.replace(".so", "-widegrid.so", 1)


def unshare_symbols(path: Path) -> None:
    """Turns the GNU-unique symbols of a 64-bit little-endian ELF file into weak ones.

    A process has one copy of each unique symbol, whatever library defines it. Our libstdc++ would share half
    of its locale's state with the system's, and streams would then crash.
    """
    dynamic_symbols, symbol_size, unique, weak = 11, 24, 10, 2
    data = bytearray(path.read_bytes())
    sections, header_size, count = struct.unpack_from("<40xQ10xHH", data)
    for header in range(sections, sections + count * header_size, header_size):
        kind, start, size = struct.unpack_from("<4xI16xQQ", data, header)
        if kind == dynamic_symbols:
            for info in range(start + 4, start + size, symbol_size):
                if data[info] >> 4 == unique:
                    data[info] = weak << 4 | data[info] & 15
    path.write_bytes(data)


@cache
def conda_packages(prefix: Path) -> list[tuple[str, list[str], Path]]:
    """The name, the files and the unpacked download of each package in an environment."""
    records = (json.loads(path.read_bytes()) for path in sorted(prefix.glob("conda-meta/*.json")))
    return [(r["name"], r["files"], Path(r.get("extracted_package_dir", prefix))) for r in records]


def conda_notices(file: Path) -> Iterator[tuple[str, Path]]:
    for prefix in file.parents:
        for name, files, download in conda_packages(prefix):
            if str(file.relative_to(prefix)) in files:
                folder = download / "info/licenses"
                for path in filter(Path.is_file, folder.rglob("*")):
                    yield f"{name}/{path.relative_to(folder)}", path
                if COMPILER_RUNTIME.match(file.name):
                    # Their packages have only the exception, not the licence that it amends.
                    exception = prefix / "share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION"
                    for path in filter(Path.is_file, [exception, Path("/usr/share/common-licenses/GPL-3")]):
                        yield f"{name}/{path.name}", path


def debian_notices(file: Path) -> Iterator[tuple[str, Path]]:
    if shutil.which("dpkg"):
        # dpkg may know a file under /usr/lib as under /lib.
        pattern = "*" + str(file).removeprefix("/usr")
        owner = subprocess.run(["dpkg", "-S", pattern], capture_output=True, text=True, check=False).stdout
        name = owner.partition(":")[0]
        if name and (path := Path("/usr/share/doc", name, "copyright")).is_file():
            yield f"{name}/copyright", path


def nearby_notices(file: Path) -> Iterator[tuple[str, Path]]:
    """For an unpacked release or a Python package, whose files lie one or two folders below its notices."""
    for folder in file.parents[:3]:
        for path in filter(Path.is_file, folder.glob("LICENSE*")):
            yield f"{file.name.partition('.')[0]}/{path.name}", path


def copy_notices(file: Path, destination: Path) -> None:
    notices = dict(conda_notices(file)) or dict(debian_notices(file)) or dict(nearby_notices(file))
    if not notices:
        print(
            f"warning: found no licence notice for {file}; add it before sharing the wheel", file=sys.stderr
        )
    for name, path in notices.items():
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, destination / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    parser.add_argument(
        "--place", nargs=2, type=Path, action="append", metavar=("BUILT", "FOLDER"), default=[]
    )
    parser.add_argument(
        "--compiled-in", nargs="*", type=Path, default=[], help="a header of each such library"
    )
    parser.add_argument("--strip", default="strip")
    parser.add_argument("--patchelf", default="patchelf")
    args = parser.parse_args()
    lib = args.package / "lib"
    libraries = {name: path for built, _ in args.place for name, path in libraries_of(built).items()}

    def place(source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        # strip can damage a file that patchelf has changed, so it goes first.
        output_of(args.strip, "--strip-unneeded", "-o", target, source)
        unshare_symbols(target)
        for name in libraries.keys() & output_of(args.patchelf, "--print-needed", target).split():
            output_of(args.patchelf, "--replace-needed", name, private_name(name), target)
        if target.parent == lib:
            output_of(args.patchelf, "--set-soname", target.name, target)
        # Unlike a RUNPATH, an RPATH adds to Python's own, where a conda environment has its Vulkan loader.
        output_of(
            args.patchelf, "--force-rpath", "--set-rpath", f"$ORIGIN/{relpath(lib, target.parent)}", target
        )

    for built, folder in args.place:
        place(built, args.package / folder / built.name)
    for name, path in libraries.items():
        place(path, lib / private_name(name))
    for file in [*libraries.values(), *args.compiled_in]:
        copy_notices(file.resolve(), args.package / "licenses")


if __name__ == "__main__":
    main()
