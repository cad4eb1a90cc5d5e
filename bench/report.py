"""The benchmark's results as tables: the times, and how they stand against the targets."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from algorithm_peers import ALGORITHMS
from works import BASELINES

# What run.py writes as JSON.
type Results = dict[str, Any]


def step_seconds(case: dict[str, Any]) -> float:
    return float(case["seconds"] / case["steps"])


def fastest(case: dict[str, Any], peer: str | None = None) -> dict[str, Any] | None:
    trials = [t for t in case.get("peers", []) if t["step_seconds"] and peer in (None, t["peer"])]
    return min(trials, key=lambda trial: trial["step_seconds"], default=None)


def speedup(results: Results, name: str, peer: str | None = None) -> float:
    """Over one peer, or the fastest."""
    case = results["cases"][name]
    trial = fastest(case, peer)
    return float(trial["step_seconds"]) / step_seconds(case) if trial else math.nan


def share_of(baseline: str) -> Callable[[Results, str], float]:
    def share(results: Results, name: str) -> float:
        cases = results["cases"]
        return float(100 * cases[name]["cells_per_second"] / cases[baseline]["cells_per_second"])

    return share


def share_of_copy(results: Results, name: str) -> float:
    """Of the fastest copy, whoever made it."""
    cases = results["cases"]
    ceiling = cases["copy"]["bytes_per_second"] * max(1.0, 1 / speedup(results, "copy"))
    return float(100 * cases[name]["bytes_per_second"] / ceiling)


def scaled(key: str, factor: float) -> Callable[[Results, str], float]:
    return lambda results, name: float(results["cases"][name][key] * factor)


def extra_mebibytes(results: Results, _: str) -> float:
    memory = results["host_memory"]
    return float(memory["peak_bytes"] - memory["baseline_bytes"]) / 2**20


def share_of_cp(results: Results, name: str) -> float:
    case = results["files"][name]
    return float(100 * case["cp_seconds"] / case["seconds"])


def resident_gibibytes(results: Results, name: str) -> float:
    return float(results["files"][name]["peak_bytes"]) / 2**30


def resident_growth(results: Results, name: str) -> float:
    return resident_gibibytes(results, name) / resident_gibibytes(results, "file-1.6gib")


@dataclass(frozen=True)
class Target:
    case: str
    unit: str
    figure: Callable[[Results, str], float]
    bound: float
    at_most: bool = False


def against(peer: str, case: str, bound: float) -> Target:
    return Target(case, f"x {peer}", lambda results, name: speedup(results, name, peer), bound)


# For an H100, at full size.
TARGETS = [
    Target("heat-native", "x the fastest peer", speedup, 7),
    Target("heat-default", "x the fastest peer", speedup, 3.5),
    Target("heat-huge", "% of heat-native's rate", share_of("heat-native"), 90),
    Target("heat-odd", "% of heat-native's rate", share_of("heat-native"), 90),
    Target("box", "x the fastest peer", speedup, 5),
    Target("gray-scott", "x the fastest peer", speedup, 4),
    Target("heat-3d", "x the fastest peer", speedup, 2),
    Target("one-step", "x the fastest peer", speedup, 1),
    Target("add", "% of the copy bandwidth", share_of_copy, 90),
    Target("upload", "GB/s", scaled("bytes_per_second", 1e-9), 25),
    Target("download", "GB/s", scaled("bytes_per_second", 1e-9), 25),
    Target("memory", "MiB of extra host memory", extra_mebibytes, 512, at_most=True),
    Target("call", "us a warm call", scaled("seconds", 1e6), 30, at_most=True),
    Target("call", "ms for a new kernel's first call", scaled("cold_seconds", 1e3), 300, at_most=True),
    *(
        Target(name, f"% of {baseline}'s rate", share_of(baseline), 50 if name == "heat-streamed" else 90)
        for name, baseline in BASELINES.items()
    ),
    Target("gather-1gib", "x the fastest peer", speedup, 0.85),
    Target("gather-8gib", "x the fastest peer", speedup, 0.85),
    Target("scatter-u32", "x the fastest peer", speedup, 1),
    Target("scatter-f32", "x the fastest peer", speedup, 0.5),
    Target("pass-streamed", "GB/s of input", scaled("cells_per_second", 4e-9), 12),
    Target("pass-streamed", "x the peer's chunked loop", speedup, 2),
    Target("file-16gib", "% of cp's speed", share_of_cp, 70),
    Target("file-16gib", "GiB resident", resident_gibibytes, 2, at_most=True),
    # No growth, but for the spread between runs.
    Target("file-16gib", "x the resident size of file-1.6gib", resident_growth, 1.05, at_most=True),
    against("PyTorch", "sum", 0.9),
    against("PyTorch", "scan", 1.1),
    against("PyTorch", "histogram", 2),
    against("PyTorch", "select", 2),
    against("PyTorch", "transpose", 2),
    against("CuPy", "sort", 0.8),
    against("PyTorch", "argsort", 1),
    against("CuPy", "gaussian", 10),
    against("CuPy", "median", 4),
    against("CuPy", "maximum", 4),
    against("CuPy", "edt-2d", 2),
    against("CuPy", "edt-3d", 2),
    *(Target(f"{name}-default", f"% of {name}'s rate", share_of(name), 60) for name in ALGORITHMS),
]


def standings(results: Results) -> list[dict[str, Any]]:
    """The targets whose cases were measured."""
    rows = []
    for target in TARGETS:
        try:
            figure = target.figure(results, target.case)
        except KeyError:
            continue
        if not math.isnan(figure):
            met = figure <= target.bound if target.at_most else figure >= target.bound
            rows.append(
                {
                    "case": target.case,
                    "figure": figure,
                    "unit": target.unit,
                    "target": target.bound,
                    "met": met,
                }
            )
    return rows


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows))


def agreement(case: dict[str, Any]) -> str:
    if case["name"] in BASELINES.values():
        return "baseline"
    if "difference" not in case:
        return "unchecked" if "schedule" in case or "result" in case else ""
    return f"{'yes' if case['agrees'] else 'NO'} ({case['difference']:.0e})"


def case_row(results: Results, case: dict[str, Any], peers: list[str]) -> list[str]:
    trials = [fastest(case, peer) for peer in peers]
    ratio = speedup(results, case["name"])
    return [
        case["name"],
        "x".join(map(str, case["shape"])),
        str(case["steps"]),
        f"{case['cells_per_second'] / 1e9:.4g}",
        f"{case['cold_seconds'] * 1e3:.0f}",
        f"{step_seconds(case) * 1e3:.4g}",
        *(f"{t['step_seconds'] * 1e3:.4g} ({t['formulation']})" if t else "" for t in trials),
        "" if math.isnan(ratio) else f"{ratio:.2f}",
        agreement(case),
        case.get("schedule", ""),
    ]


def storage_table(storage: dict[str, Any]) -> str:
    accesses = ["streaming", "stencil", "random"]
    ways = storage["cells_per_second"].items()
    return table(
        ["Gcell/s", *accesses], [[way, *(f"{rates[a] / 1e9:.4g}" for a in accesses)] for way, rates in ways]
    )


def files_table(results: Results) -> str:
    rows = [
        [
            name,
            f"{case['file_bytes'] / 2**30:.3g}",
            f"{case['seconds']:.3g}",
            f"{case['cp_seconds']:.3g}",
            f"{resident_gibibytes(results, name):.3g}",
        ]
        for name, case in results["files"].items()
    ]
    return table(["case", "GiB", "widegrid s", "cp s", "GiB resident"], rows)


def render(results: Results) -> str:
    cases, peers = results["cases"].values(), results["peers"]
    header = [
        "case",
        "shape",
        "steps",
        "Gcell/s",
        "cold ms",
        "widegrid",
        *peers,
        "ratio",
        "agree",
        "schedule",
    ]
    parts = [
        f"{results['adapter']['name']}. Under each library: warm milliseconds a step or call.",
        table(header, [case_row(results, case, peers) for case in cases]),
    ]
    if results["files"]:
        parts.append(files_table(results))
    judged = not results["small"]
    rows = [
        [
            row["case"],
            f"{row['figure']:.4g} {row['unit']}",
            f"{row['target']:g}",
            ("met" if row["met"] else "MISSED") if judged else "",
        ]
        for row in results["targets"]
    ]
    parts.append(table(["case", "measured", "target on an H100", ""], rows))
    if "storage" in results:
        parts.append(storage_table(results["storage"]))
    if results["adapter"]["kind"] == "cpu":
        parts.append("This device is a CPU: the sizes are small, and its arrays count as host memory.")
    parts.extend(f"FAILED: {failure}" for failure in results["failures"])
    return "\n\n".join(parts)
