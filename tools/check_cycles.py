"""Checks that the .c files of each module depend on each other one way.

Usage: check_cycles.py BUILD_FOLDER

A file depends on another if its object file uses a symbol that the other's defines. Modules that
the build leaves out, for lack of their libraries, are skipped.
"""
import graphlib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# For each file: the files that it depends on, each with one of the symbols that make it so.
Graph = dict[str, dict[str, str]]


def symbols(path: Path, which: str) -> list[str]:
    listing = subprocess.run(["nm", "-P", "-g", which, str(path)], check=True, stdout=subprocess.PIPE, text=True)
    return [line.split()[0] for line in listing.stdout.splitlines()]


def dependencies(objects: dict[str, Path]) -> Graph:
    homes = {symbol: name for name, path in objects.items() for symbol in symbols(path, "--defined-only")}
    return {name: {homes[symbol]: symbol for symbol in symbols(path, "--undefined-only") if symbol in homes}
            for name, path in objects.items()}


def describe_cycle(graph: Graph) -> str | None:
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        files: list[str] = error.args[1]
        return "; ".join(f"{user} uses {graph[user][used]} from {used}" for used, user in zip(files, files[1:]))
    return None


def faults(build: Path) -> list[str]:
    targets = sorted(build.glob("modules/CMakeFiles/shoal_*.dir"))
    found = [] if targets else [f"{build} is no build folder of Shoal: it has no modules"]
    for target in targets:
        module = target.stem.removeprefix("shoal_")
        # The sources decide, because a build folder keeps the objects of files that were removed.
        objects = {source.name: target / module / f"{source.name}.o"
                   for source in sorted(ROOT.glob(f"modules/{module}/*.c"))}
        if missing := [name for name, path in objects.items() if not path.exists()]:
            found.append(f"modules/{module} has no object for {', '.join(missing)}; build shoal_{module} first")
        elif cycle := describe_cycle(dependencies(objects)):
            found.append(f"modules/{module} has a cycle: {cycle}")
    return found


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: check_cycles.py BUILD_FOLDER")
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
