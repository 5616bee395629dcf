"""Turns the output of `shoal-bench --json` into a chart, and prints a table: chart.py RESULTS CHART.svg"""
import json
import math
import sys
from html import escape
from pathlib import Path

Results = dict[tuple[str, int, int], dict[str, float]]
COLOURS = {"shoal": "#e8710a", "flecs": "#1a73e8", "entt": "#188038", "floor": "#80868b"}


def read_results(path: Path) -> Results:
    results: Results = {}
    for row in map(json.loads, path.read_text().splitlines()):
        if "library" in row and "in_bulk" not in row:
            results.setdefault((row["workload"], row["entities"], row["threads"]), {})[row["library"]] = row["ns"]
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
                ns = rows[name][library]
                parts.append(f'<rect x="110" y="{y}" width="{position(ns) - 110:.0f}" height="10" fill="{colour}"/>'
                             f'<text x="{position(ns) + 4:.0f}" y="{y + 9}">{ns:.3g} {library}</text>')
                y += 12
        y += 9
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="780" height="{y}" font-family="sans-serif" font-size="10">'
            '<rect width="100%" height="100%" fill="white"/><text x="110" y="26" font-size="14">'
            "Nanoseconds for each entity on one thread, on a log scale: shorter is faster</text>\n" + "\n".join(parts) + "</svg>\n")


def table(results: Results) -> str:
    lines = ["| workload | entities | threads | Shoal | flecs | EnTT | floor |", "| --- |" + " ---: |" * 6]
    for (name, size, threads), ns in results.items():
        others = [f"{ns[peer]:.3g} ({ns[peer] / ns['shoal']:.2f}×)" if peer in ns else "" for peer in ("flecs", "entt", "floor")]
        lines.append(f"| `{name}` | {size:,} | {threads} | {ns['shoal']:.3g} | " + " | ".join(others) + " |")
    return "\n".join(lines)


if __name__ == "__main__":
    measured = read_results(Path(sys.argv[1]))
    Path(sys.argv[2]).write_text(chart(measured))
    print(table(measured))
