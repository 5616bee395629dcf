"""Usage: table.py RESULTS

Prints the output of `shoal-bench --json` as a Markdown table, against the targets. RESULTS may hold
several whole runs, one after another; each figure is then the median of the runs', and so is each ratio.
"""
import json
import sys
from pathlib import Path
from statistics import median
from typing import NamedTuple

# Each run's nanoseconds, by workload, entities and threads, and then by library.
Runs = dict[str, list[float]]
Results = dict[tuple[str, int, int], Runs]


class Target(NamedTuple):
    """The least that the other's time over Shoal's may be."""
    ratio: float
    against: str  # A library, "best" for the faster peer, or "one thread" for Shoal on one.
    threads: int = 1


# The row of `iterate` through shoal.hpp, whose "shoal" is the C++ figure and whose "C" is the C one.
CPP_ITERATE = "iterate in C++"
# Likewise for `history` in a world with meshes, against the one without.
MESH_HISTORY = "history with meshes"
TARGETS = {
    "create": [Target(3, "flecs")],
    "create-with": [Target(1, "best")],
    "destroy-one": [Target(1.5, "best")],
    "remove-add": [Target(2.5, "flecs")],
    "set": [Target(2.5, "flecs")],
    "get-in-order": [Target(1.2, "flecs")],
    "get-many": [Target(2, "best")],
    "instantiate-one": [Target(1.5, "best")],
    "spawn": [Target(4, "best"), Target(6.5, "best", 2)],
    "spawn-mixed": [Target(2.5, "best")],
    "spawn-tree": [Target(3, "best")],
    "spawn-bulk": [Target(2.5, "best")],
    "build": [Target(2, "best")],
    "edits": [Target(0.6, "floor")],
    "add": [Target(5, "flecs")],
    "remove": [Target(6, "flecs")],
    "tag": [Target(1, "best")],
    "toggle": [Target(3, "best")],
    "destroy": [Target(2, "best")],
    "iterate": [Target(0.95, "floor")],
    CPP_ITERATE: [Target(0.95, "C")],
    "get": [Target(1.5, "flecs")],
    "churn": [Target(3.5, "best"), Target(5.5, "best", 2)],
    "systems": [Target(2, "flecs"), Target(2, "flecs", 2)],
    "seven-systems": [Target(1, "best")],
    "transforms": [Target(0.7, "floor")],
    "transforms-few": [Target(0.5, "floor")],
    "snapshot": [Target(0.7, "floor")],
    "add-sparse": [Target(1, "best"), Target(1.3, "best", 2)],
    "remove-sparse": [Target(1, "best"), Target(1.3, "best", 2)],
    "iterate-rare": [Target(0.5, "best")],
    "react": [Target(1, "best")],
    "events": [Target(1.5, "best")],
    "links": [Target(3, "flecs")],
    "neighbours": [Target(1, "floor")],
    "history": [Target(3, "floor")],
    MESH_HISTORY: [Target(0.95, "without")],
    "rollback": [Target(0.55, "floor")],
    "battle": [Target(1.5, "one thread", 2)],
}
# A target holds at the workload's largest size, and at these as well.
SMALL_SIZES = {"seven-systems": 1000}


def read_results(path: Path) -> Results:
    results: Results = {}
    for row in map(json.loads, filter(str.strip, path.read_text().splitlines())):
        if "library" in row:
            runs = results.setdefault((row["workload"], row["entities"], row["threads"]), {})
            runs.setdefault(row["library"], []).append(row["ns"])
    for (_, entities, threads), runs in list(results.items()):
        if "shoal.hpp" in runs:
            results[CPP_ITERATE, entities, threads] = {"shoal": runs["shoal.hpp"], "C": runs["shoal"]}
        if "meshes" in runs:
            results[MESH_HISTORY, entities, threads] = {"shoal": runs["meshes"], "without": runs["shoal"]}
    return results


def cases(results: Results) -> list[tuple[str, int]]:
    """The workloads and sizes to show, in the order of the targets; those with none come last."""
    shown = []
    for name in dict.fromkeys([*TARGETS, *(key[0] for key in results)]):
        sizes = sorted({size for workload, size, _ in results if workload == name}, reverse=True)
        shown += [(name, size) for size in sizes if size in (sizes[0], SMALL_SIZES.get(name))]
    return shown


def size_note(size: int) -> str:
    return "" if size == 1_000_000 else f" at {size:,}"


def figure(value: float) -> str:
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


def ratio_for(results: Results, name: str, size: int, target: Target) -> float | None:
    runs = results.get((name, size, target.threads), {})
    if target.against == "one thread":
        others = [results.get((name, size, 1), {}).get("shoal", [])]
    else:
        libraries = ("flecs", "entt") if target.against == "best" else (target.against,)
        others = [runs[library] for library in libraries if library in runs]
    ratios = [min(theirs) / ours for ours, theirs in zip(runs.get("shoal", []), zip(*others))]
    return median(ratios) if ratios else None


def verdict(ratio: float | None, target: Target) -> str:
    if ratio is None:
        return "not measured"
    return f"{figure(ratio)}×" if ratio >= target.ratio else f"**{figure(ratio)}×, missed**"


def describe(target: Target) -> str:
    return f"{target.ratio:g}× {target.against}" + (" on two" if target.threads == 2 else "")


def table(results: Results) -> str:
    lines = ["| workload | Shoal | on two threads | flecs | EnTT | floor | ratio | target |",
             "| --- |" + " ---: |" * 6 + " --- |"]
    columns = [("shoal", 1), ("shoal", 2), ("flecs", 1), ("entt", 1), ("floor", 1)]
    for name, size in cases(results):
        workload, space, note = name.partition(" ")
        times = [results.get((name, size, threads), {}).get(library) for library, threads in columns]
        targets = TARGETS.get(name, [])
        cells = [f"`{workload}`{space}{note}{size_note(size)}",
                 *(figure(median(runs)) if runs else "" for runs in times),
                 "; ".join(verdict(ratio_for(results, name, size, target), target) for target in targets),
                 "; ".join(map(describe, targets))]
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(table(read_results(Path(sys.argv[1]))))
