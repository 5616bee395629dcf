"""Checks that each layer includes only those below it, and each module only the public API."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def faults() -> list[str]:
    layers = re.findall(r"set\(layers (.*)\)", (ROOT / "src/CMakeLists.txt").read_text())[0].split()
    found = []
    for path in sorted([*ROOT.glob("src/*/*.[ch]"), *ROOT.glob("modules/*/*.[ch]")]):
        own = path.parent.name
        allowed = layers[:layers.index(own) + 1] if path.parent.parent.name == "src" else [own, "support"]
        found += [f"{path.relative_to(ROOT)} includes {folder}/"
                  for folder in re.findall(r'#include "([^/"]+)/', path.read_text()) if folder not in ("shoal", *allowed)]
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
