"""Times widegrid and its peers on the same random data, and checks that their results agree.

The peers are PyTorch and CuPy where they have a GPU, and otherwise SciPy. The exit status is 1 if
widegrid fails or disagrees with a peer; a missed target is only reported.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import asdict
from pathlib import Path

import compare_algorithms
import file_to_file
import host_memory
import report
from algorithm_peers import ALGORITHMS
from compare import Case, Comparison, distance
from peers import find_peers
from report import Results
from works import BASELINES, tolerance

GROUPS = [
    "heat",
    "stencils",
    "bandwidth",
    "transfer",
    "latency",
    "textures",
    "limits",
    "gather",
    "scatter",
    "algorithms",
    "memory",
    "streaming",
]
# "algorithms" has the cases with peers. A family has other types and shapes too.
FAMILIES = ["reduce", "scan", "histogram", "sort", "filter", "distance", "rearrange"]
START = time.monotonic()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "groups",
        nargs="*",
        metavar="GROUP",
        help=f"{', '.join(GROUPS + FAMILIES)}, storage, or a single case",
    )
    parser.add_argument("--widegrid", required=True, type=Path, help="the program to time")
    parser.add_argument(
        "--output", type=Path, help="the JSON file (default: bench.json above the program's folder)"
    )
    parser.add_argument("--no-peers", action="store_true", help="time widegrid alone")
    parser.add_argument("--small", action="store_true", help="use the sizes that a CPU device gets")
    parser.add_argument("--tune", action="store_true", help="try every schedule first")
    parser.add_argument("--schedule", help="force a schedule, such as subgroup,steps=8,lanes=32")
    parser.add_argument("--adapter", help="part of an adapter's name")
    parser.add_argument(
        "--disk",
        type=Path,
        default=os.environ.get("TMPDIR") or "/var/tmp",
        help="a folder with 32 GiB free, for the file cases (default: $TMPDIR, else /var/tmp)",
    )
    return parser.parse_args()


def log(text: str) -> None:
    print(f"[{time.monotonic() - START:5.1f} s] {text}", file=sys.stderr, flush=True)


def widegrid_command(arguments: argparse.Namespace, subcommand: str) -> list[str]:
    adapter = ["--adapter", arguments.adapter] if arguments.adapter else []
    return [str(arguments.widegrid.resolve()), subcommand, *adapter]


def time_widegrid(arguments: argparse.Namespace, group: str, results: Results) -> None:
    """Each group gets its own process, so that a lost device costs only that group."""
    names = [group]
    if group == "algorithms":
        names = [f"{name}-{limits}" for name in ALGORITHMS for limits in ("native", "default")]
    command = [*widegrid_command(arguments, "bench"), *names, "--json", "--quiet"]
    command += ["--small"] * arguments.small + ["--tune"] * arguments.tune
    command += ["--schedule", arguments.schedule] if arguments.schedule else []
    process = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if not process.stdout:
        results["failures"].append(f"{group}: widegrid exited with status {process.returncode}")
        return
    answer = json.loads(process.stdout)
    results.update(adapter=answer["adapter"], small=answer["small"])
    if "storage" in answer:
        results["storage"] = answer["storage"]
    for case in answer["cases"]:
        if "error" in case:
            results["failures"].append(f"{case['name']}: {case['error']}")
        else:
            results["cases"][case["name"]] = case
            log(f"{case['name']}: {case['cells_per_second'] / 1e9:.4g} Gcell/s {case.get('schedule', '')}")
            if "traffic" in case:
                log(f"{case['name']}: {case['traffic']}")


def measure_memory(arguments: argparse.Namespace, results: Results) -> None:
    try:
        results["host_memory"] = host_memory.measure(widegrid_command(arguments, "run"), results["small"])
        log(f"memory: {results['host_memory']}")
    except (OSError, RuntimeError) as error:
        results["failures"].append(f"memory: {error}")


def time_files(arguments: argparse.Namespace, name: str, results: Results) -> None:
    try:
        command = widegrid_command(arguments, "run")
        results["files"][name] = file_to_file.measure(name, command, results["small"], arguments.disk)
        log(f"{name}: {results['files'][name]}")
    except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
        results["failures"].append(f"{name}: {error}")


def judge(case: Case, difference: float, reference: str, results: Results) -> None:
    work = case["work"]
    most = ALGORITHMS[work].tolerance if work in ALGORITHMS else tolerance(work)
    case.update(difference=difference, agrees=difference <= most)
    if not case["agrees"]:
        results["failures"].append(f"{case['name']}: differs from {reference} by {difference:g}")


def check_baselines(results: Results) -> None:
    cases = results["cases"]
    for name, baseline in BASELINES.items():
        if name in cases and baseline in cases:
            judge(cases[name], distance(cases[name], cases[baseline]), baseline, results)
    for name in ALGORITHMS:
        if name in cases and (default := cases.get(f"{name}-default")):
            judge(default, compare_algorithms.distance_to_native(default, cases[name]), name, results)


def time_peers(results: Results) -> None:
    paired = {*BASELINES, *BASELINES.values()}
    cases = {
        name: case
        for name, case in results["cases"].items()
        if (name in ALGORITHMS if "result" in case else name not in paired)
    }
    if not cases:
        return
    peers = find_peers(results["small"])
    results["peers"] = [peer.name for peer in peers]
    comparison = Comparison(peers)
    for name, case in cases.items():
        trials, difference = (
            compare_algorithms.compare(peers, case) if name in ALGORITHMS else comparison.run(case)
        )
        case["peers"] = [asdict(trial) for trial in trials]
        times = [
            f"{t.peer} ({t.formulation}) {t.step_seconds * 1e3:.4g} ms" for t in trials if t.step_seconds
        ]
        log(f"{name}: {', '.join(times)}")
        if difference is not None:
            judge(case, difference, "a peer", results)


def main() -> int:
    arguments = parse_arguments()
    groups = arguments.groups or GROUPS
    results: Results = {
        "adapter": {"name": "widegrid", "kind": "unknown"},
        "small": arguments.small,
        "peers": [],
        "cases": {},
        "files": {},
        "failures": [],
    }
    timed = [group for group in groups if group != "memory" and group not in file_to_file.CASES]
    # Any case tells the adapter, and with it the sizes. This is the quickest.
    for group in timed or ["call"]:
        time_widegrid(arguments, group, results)
    if not timed:
        results["cases"].clear()
    # Before the peers are imported, while this process is small.
    if "memory" in groups:
        measure_memory(arguments, results)
    for name in file_to_file.CASES:
        if name in groups or "streaming" in groups:
            time_files(arguments, name, results)
    check_baselines(results)
    if not arguments.no_peers:
        time_peers(results)

    for case in results["cases"].values():
        case.pop("probes", None)
        case.pop("fields", None)
        case.get("result", {}).pop("samples", None)
    results["targets"] = report.standings(results)
    output = arguments.output or arguments.widegrid.resolve().parent.parent / "bench.json"
    output.write_text(json.dumps(results, indent=1) + "\n")
    print(report.render(results))
    print(f"\nThe same as JSON: {output}")
    return 1 if results["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
