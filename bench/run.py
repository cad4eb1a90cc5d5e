"""Times widegrid and its peers on the same random data, and checks that their results agree.

The peers are torch.compile and CuPy where they have a GPU, and otherwise SciPy. The exit status is 1 if
widegrid fails or disagrees with a peer; a missed target is only reported.
"""

import argparse
import json
import subprocess
import sys
import time
from dataclasses import asdict
from pathlib import Path

import host_memory
import report
from compare import Comparison
from peers import find_peers
from report import Results
from works import WORKS

GROUPS = ["heat", "stencils", "bandwidth", "transfer", "latency", "memory"]
START = time.monotonic()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"{', '.join(GROUPS)}, or a single case")
    parser.add_argument("--widegrid", required=True, type=Path, help="the program to time")
    parser.add_argument(
        "--output", type=Path, help="the JSON file (default: bench.json above the program's folder)"
    )
    parser.add_argument("--no-peers", action="store_true", help="time widegrid alone, and check nothing")
    parser.add_argument("--small", action="store_true", help="use the sizes that a CPU device gets")
    parser.add_argument("--tune", action="store_true", help="try every schedule first")
    parser.add_argument("--schedule", help="force a schedule, such as subgroup,steps=8,lanes=32")
    parser.add_argument("--adapter", help="part of an adapter's name")
    return parser.parse_args()


def log(text: str) -> None:
    print(f"[{time.monotonic() - START:5.1f} s] {text}", file=sys.stderr, flush=True)


def widegrid_command(arguments: argparse.Namespace, subcommand: str) -> list[str]:
    adapter = ["--adapter", arguments.adapter] if arguments.adapter else []
    return [str(arguments.widegrid.resolve()), subcommand, *adapter]


def time_widegrid(arguments: argparse.Namespace, group: str, results: Results) -> None:
    """Each group gets its own process, so that a lost device costs only that group."""
    command = [*widegrid_command(arguments, "bench"), group, "--json", "--quiet"]
    command += ["--small"] * arguments.small + ["--tune"] * arguments.tune
    command += ["--schedule", arguments.schedule] if arguments.schedule else []
    process = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if not process.stdout:
        results["failures"].append(f"{group}: widegrid exited with status {process.returncode}")
        return
    answer = json.loads(process.stdout)
    results.update(adapter=answer["adapter"], small=answer["small"])
    for case in answer["cases"]:
        if "error" in case:
            results["failures"].append(f"{case['name']}: {case['error']}")
        else:
            results["cases"][case["name"]] = case
            log(f"{case['name']}: {case['cells_per_second'] / 1e9:.4g} Gcell/s {case.get('schedule', '')}")


def measure_memory(arguments: argparse.Namespace, results: Results) -> None:
    try:
        results["host_memory"] = host_memory.measure(widegrid_command(arguments, "run"), results["small"])
        log(f"memory: {results['host_memory']}")
    except (OSError, RuntimeError) as error:
        results["failures"].append(f"memory: {error}")


def time_peers(results: Results) -> None:
    peers = find_peers(results["small"])
    results["peers"] = [peer.name for peer in peers]
    comparison = Comparison(peers)
    for name, case in results["cases"].items():
        trials, difference = comparison.run(case)
        case["peers"] = [asdict(trial) for trial in trials]
        times = [
            f"{t.peer} ({t.formulation}) {t.step_seconds * 1e3:.4g} ms" for t in trials if t.step_seconds
        ]
        log(f"{name}: {', '.join(times)}")
        if difference is not None:
            case.update(difference=difference, agrees=difference <= WORKS[case["work"]].tolerance)
            if not case["agrees"]:
                results["failures"].append(f"{name}: differs from the fastest peer by {difference:g}")


def main() -> int:
    arguments = parse_arguments()
    groups = arguments.groups or GROUPS
    results: Results = {
        "adapter": {"name": "widegrid", "kind": "unknown"},
        "small": arguments.small,
        "peers": [],
        "cases": {},
        "failures": [],
    }
    for group in groups:
        if group != "memory":
            time_widegrid(arguments, group, results)
    # Before the peers are imported, while this process is small.
    if "memory" in groups:
        measure_memory(arguments, results)
    if results["cases"] and not arguments.no_peers:
        time_peers(results)

    for case in results["cases"].values():
        case.pop("probes", None)
        case.pop("fields", None)
    results["targets"] = report.standings(results)
    output = arguments.output or arguments.widegrid.resolve().parent.parent / "bench.json"
    output.write_text(json.dumps(results, indent=1) + "\n")
    print(report.render(results))
    print(f"\nThe same as JSON: {output}")
    return 1 if results["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
