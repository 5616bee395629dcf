"""Usage: chart.py RESULTS CHART.svg

Draws the output of `shoal-bench --json`: the workloads of table.py's table, on one thread. RESULTS
may hold several runs, one after another; each figure is then the median of the runs'.
"""
import math
import sys
from html import escape
from pathlib import Path
from statistics import median

from table import Results, Runs, cases, figure, read_results, size_note

LIBRARIES = {"shoal": ("Shoal", "#e8710a"), "C": ("Shoal in C", "#f6b26b"), "flecs": ("flecs", "#1a73e8"),
             "entt": ("EnTT", "#188038"), "floor": ("floor", "#80868b"), "without": ("without them", "#f6b26b")}
COLUMN, LABEL, TOP, BAR, GAP = 460, 150, 44, 12, 9


def length(ns: float) -> float:
    return 2 + 55 * math.log10(max(ns, 0.2) / 0.2)


def draw_workload(label: str, runs: Runs, x: int, y: int) -> list[str]:
    parts = [f'<text x="{x - 8}" y="{y + 10}" text-anchor="end" font-size="12">{escape(label)}</text>']
    for library, (name, colour) in LIBRARIES.items():
        if library in runs:
            ns = median(runs[library])
            parts.append(f'<rect x="{x}" y="{y}" width="{length(ns):.0f}" height="{BAR - 2}" fill="{colour}"/>'
                         f'<text x="{x + length(ns) + 4:.0f}" y="{y + 9}">{figure(ns)} {name}</text>')
            y += BAR
    return parts


def chart(results: Results) -> str:
    """Two columns, so that the chart fits a screen."""
    rows = [(name + size_note(size), results[name, size, 1]) for name, size in cases(results) if (name, size, 1) in results]
    half = (len(rows) + 1) // 2
    parts: list[str] = []
    height = TOP
    for column, chosen in enumerate((rows[:half], rows[half:])):
        y = TOP
        for label, runs in chosen:
            parts += draw_workload(label, runs, column * COLUMN + LABEL, y)
            y += BAR * len(runs.keys() & LIBRARIES.keys()) + GAP
        height = max(height, y)
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{2 * COLUMN}" height="{height}" font-family="sans-serif" font-size="10">'
            f'<rect width="100%" height="100%" fill="white"/><text x="{COLUMN}" y="26" text-anchor="middle" font-size="14">'
            "Nanoseconds for each entity, on one thread and at 1,000,000 unless it says otherwise. Log scale: shorter is faster</text>\n"
            + "\n".join(parts) + "\n</svg>\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    Path(sys.argv[2]).write_text(chart(read_results(Path(sys.argv[1]))))
