"""Runs clang-tidy on every source file of a build, except those that passed as they are now.

usage: tidy.py BUILD [FILE...]

A browser's build is checked only for the files that no native build has.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Outside the checkout, so that all checkouts share it.
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "widegrid-tidy"


@functools.cache
def hash_of(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


@functools.cache
def tool_version() -> bytes:
    return subprocess.check_output(["clang-tidy", "--version"]).partition(b"Optimized")[0]


def fingerprint(entry: dict[str, str]) -> str:
    """Hashes all that clang-tidy's verdict depends on."""
    words = shlex.split(entry["command"])
    flags = words[: words.index("-o")]
    rule = subprocess.check_output([*flags, "-M", entry["file"]], cwd=entry["directory"], text=True)
    included = [Path(entry["directory"], name) for name in shlex.split(rule.replace("\\\n", " "))[1:]]
    digest = hashlib.sha256(entry["command"].replace(str(ROOT), "").encode() + tool_version())
    for path in [ROOT / ".clang-tidy", ROOT / "tests/.clang-tidy", *included]:
        digest.update(hash_of(path))
    return digest.hexdigest()


def compiler_of(entry: dict[str, str]) -> Path:
    return Path(shlex.split(entry["command"])[0])


def implied_flags(compiler: Path) -> list[str]:
    """What the compiler assumes unasked, and clang-tidy does not."""
    if compiler.name != "em++":
        return [f"-isystem{sys.prefix}/include"]
    sysroot = compiler.parent / "cache/sysroot"
    return ["--target=wasm32-unknown-emscripten", f"--sysroot={sysroot}", f"-isystem{sysroot}/include/compat"]


def is_ours(entry: dict[str, str]) -> bool:
    parts = Path(entry["file"]).parts
    if compiler_of(entry).name == "em++":
        return "browser" in parts[-3:] or parts[-3:-1] == ("web", "binding")
    return "site-packages" not in parts  # nanobind's own sources are built too.


def passes(build: Path, entry: dict[str, str]) -> bool:
    stamp = PASSED / fingerprint(entry)
    if stamp.exists():
        return True
    flags = [f"--extra-arg={flag}" for flag in implied_flags(compiler_of(entry))]
    if compiler_of(entry).name == "em++":
        # It takes unguarded statics for a hazard, but this build has no threads.
        flags.append("--checks=-bugprone-dynamic-static-initializers")
    command = ["clang-tidy", "--quiet", *flags, "-p", str(build), entry["file"]]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, end="", flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1])
    wanted = {Path(name).resolve() for name in sys.argv[2:]}
    entries = json.loads((build / "compile_commands.json").read_text())
    entries = [entry for entry in entries if not wanted or Path(entry["file"]) in wanted]
    entries = [entry for entry in entries if is_ours(entry)]
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = sum(pool.map(lambda entry: passes(build, entry), entries))
    print(f"clang-tidy: {clean} of {len(entries)} files are clean")
    return 0 if entries and clean == len(entries) else 1


if __name__ == "__main__":
    sys.exit(main())
