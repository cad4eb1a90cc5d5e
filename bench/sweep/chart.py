"""Draws a sweep's ratios to the fastest peer, for large inputs under native limits and the longest runs.

usage: chart.py SWEEP.json > CHART.svg
"""

import json
import math
import sys
from pathlib import Path

from cases import LARGE_CELLS

COLOURS = {"large": "#1f6fd0", "huge": "#1f6fd0", "prime": "#1a9c62", "tall": "#d9531e", "wide": "#a24bc9"}
LEGEND = {"large": "0.1 to 10 GB", "prime": "prime sides", "tall": "short rows", "wide": "few rows"}
LEFT, TOP, WIDTH, PITCH = 150, 56, 560, 17
LEAST, MOST = 1 / 8, 16


def x_of(ratio: float) -> float:
    return LEFT + WIDTH * math.log(min(max(ratio, LEAST), MOST) / LEAST, MOST / LEAST)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}">{words}</text>'


def dot(x: float, y: float, size: str) -> str:
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4" fill="{COLOURS[size]}" opacity=".8"/>'


def main() -> None:
    works: dict[str, dict[str, float]] = {}
    for row in json.loads(Path(sys.argv[1]).read_text())["rows"]:
        if (
            (row["limits"], row["interface"]) == ("native", "Python")
            and row["peer"]
            and row["cells"] >= LARGE_CELLS
        ):
            work, _, size = row["case"].rpartition("/")
            works.setdefault(work.replace("/", ", "), {})[size] = row["ratio"]  # The longest run comes last.
    bottom = TOP + PITCH * len(works)
    parts = ['<rect width="100%" height="100%" fill="#fff"/>']
    for i, (size, words) in enumerate(LEGEND.items()):
        parts += [dot(LEFT + 140 * i, 16, size), text(LEFT + 140 * i + 10, 16, words)]
    for power in range(-3, 5):
        x, label = x_of(2**power), f"1/{2**-power}" if power < 0 else f"{2**power}"
        parts.append(f'<path d="M{x:.0f} {TOP - 10}V{bottom}" stroke="{"#222" if power == 0 else "#ddd"}"/>')
        parts.append(text(x, TOP - 20, label + ("+" if 2**power == MOST else ""), "middle"))
    for i, (work, ratios) in enumerate(works.items()):
        y = TOP + PITCH * i
        parts += [
            text(LEFT - 14, y, work, "end"),
            *(dot(x_of(ratio), y, size) for size, ratio in ratios.items()),
        ]
    parts.append(
        text(LEFT + WIDTH / 2, bottom + 14, "times as fast as the faster of PyTorch and CuPy", "middle")
    )
    frame = f'viewBox="0 0 {LEFT + WIDTH + 24} {bottom + 30}" font-family="sans-serif" font-size="12"'
    print(f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *parts, "</svg>", sep="\n")


if __name__ == "__main__":
    main()
