"""Runs clang-tidy on every source file of a build, except those that passed as they are now.

usage: tidy.py BUILD [FILE...]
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


def passes(build: Path, entry: dict[str, str]) -> bool:
    stamp = PASSED / fingerprint(entry)
    if stamp.exists():
        return True
    # The environment's compiler searches the environment's headers unasked; clang-tidy does not.
    headers = f"--extra-arg=-isystem{sys.prefix}/include"
    command = ["clang-tidy", "--quiet", headers, "-p", str(build), entry["file"]]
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
    # nanobind's own sources are built too.
    entries = [entry for entry in entries if "site-packages" not in Path(entry["file"]).parts]
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = sum(pool.map(lambda entry: passes(build, entry), entries))
    print(f"clang-tidy: {clean} of {len(entries)} files are clean")
    return 0 if entries and clean == len(entries) else 1


if __name__ == "__main__":
    sys.exit(main())
