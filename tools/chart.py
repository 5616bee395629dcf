"""Usage: chart.py RESULTS CHART.svg

Draws the output of `shoal-bench --json`, and prints it as a table. RESULTS may hold several runs,
one after another; each figure is then the median of the runs', and so is each ratio.
"""
import json
import math
import sys
from html import escape
from pathlib import Path
from statistics import median

Results = dict[tuple[str, int, int], dict[str, list[float]]]
COLOURS = {"shoal": "#e8710a", "flecs": "#1a73e8", "entt": "#188038", "floor": "#80868b"}


def read_results(path: Path) -> Results:
    results: Results = {}
    for row in map(json.loads, path.read_text().splitlines()):
        if "library" in row and "in_bulk" not in row:
            libraries = results.setdefault((row["workload"], row["entities"], row["threads"]), {})
            libraries.setdefault(row["library"], []).append(row["ns"])
    return results


def position(ns: float) -> float:
    return 110 + 150 * math.log10(max(ns, 0.2) / 0.2)


def chart(results: Results) -> str:
    """One thread, at each workload's largest size."""
    rows = {name: results[name, size, threads] for name, size, threads in sorted(results, key=lambda key: key[1]) if threads == 1}
    parts, y = [], 46
    for name in dict.fromkeys(key[0] for key in results):
        parts.append(f'<text x="102" y="{y + 10}" text-anchor="end" font-size="13">{escape(name)}</text>')
        for library, colour in COLOURS.items():
            if library in rows[name]:
                ns = median(rows[name][library])
                parts.append(f'<rect x="110" y="{y}" width="{position(ns) - 110:.0f}" height="10" fill="{colour}"/>'
                             f'<text x="{position(ns) + 4:.0f}" y="{y + 9}">{figure(ns)} {library}</text>')
                y += 12
        y += 9
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="780" height="{y}" font-family="sans-serif" font-size="10">'
            '<rect width="100%" height="100%" fill="white"/><text x="110" y="26" font-size="14">'
            "Nanoseconds for each entity on one thread, on a log scale: shorter is faster</text>\n" + "\n".join(parts) + "</svg>\n")


def figure(ns: float) -> str:
    return f"{ns:.{0 if ns >= 100 else 1 if ns >= 10 else 2}f}"


def cell(runs: dict[str, list[float]], library: str) -> str:
    if library not in runs:
        return ""
    ratio = median(theirs / ours for theirs, ours in zip(runs[library], runs["shoal"]))
    return figure(median(runs[library])) + ("" if library == "shoal" else f" ({figure(ratio)}×)")


def table(results: Results) -> str:
    lines = ["| workload | entities | Shoal | flecs | EnTT | floor | Shoal on 2 | flecs on 2 |", "| --- |" + " ---: |" * 7]
    for name, size in dict.fromkeys(key[:2] for key in results):
        one, two = (results.get((name, size, threads), {}) for threads in (1, 2))
        cells = [cell(one, library) for library in COLOURS] + [cell(two, "shoal"), cell(two, "flecs")]
        lines.append(f"| `{name}` | {size:,} | " + " | ".join(cells) + " |")
    return "\n".join(lines)


if __name__ == "__main__":
    measured = read_results(Path(sys.argv[1]))
    Path(sys.argv[2]).write_text(chart(measured))
    print(table(measured))
