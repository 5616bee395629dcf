"""Checks that each layer includes only those below it, and each module only the public API;
and that the layers which copy and save values do not know how dynamic buffers keep them."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


BLIND_TO_BUFFERS = ("command", "snapshot", "persist", "history")
BUFFER_NAMES = r"\b(?:sh_is_buffer|SHOAL_KIND_BUFFER|sh_buffer\w*|inline_items|items_offset)\b|store/buffer\.h"


def faults() -> list[str]:
    layers = re.findall(r"set\(layers (.*)\)", (ROOT / "src/CMakeLists.txt").read_text())[0].split()
    found = []
    for path in sorted([*ROOT.glob("src/*/*.[ch]"), *ROOT.glob("modules/*/*.[ch]")]):
        own = path.parent.name
        allowed = layers[:layers.index(own) + 1] if path.parent.parent.name == "src" else [own, "support"]
        found += [f"{path.relative_to(ROOT)} includes {folder}/"
                  for folder in re.findall(r'#include "([^/"]+)/', path.read_text()) if folder not in ("shoal", *allowed)]
        if own in BLIND_TO_BUFFERS:
            found += [f"{path.relative_to(ROOT)} uses {name}; go through store/value.h"
                      for name in re.findall(BUFFER_NAMES, path.read_text())]
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
