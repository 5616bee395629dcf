"""Checks that each exported function has a comment of its own that does more than point elsewhere."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# A declaration, with the documentation comment that ends on the line above it, if there is one.
EXPORT = re.compile(r"(?:^/\*\*(?P<comment>(?:(?!\*/).)*)\*/\n)?^SHOAL_API\b[^(;]*?(?P<name>\w+)\s*\(",
                    re.MULTILINE | re.DOTALL)


def fault(comment: str) -> str | None:
    words = comment.replace("*", " ").split()
    # A comment that opens with a command, such as @file or @cond, is not about the function.
    if not words or words[0].startswith("@"):
        return "has no comment of its own"
    # Editors and Doxygen show the first sentence as the summary, so that must not be the pointer.
    if words[0].lower().rstrip(":") == "see":
        return 'has a comment that opens with "See"'
    return None


def faults() -> list[str]:
    found = []
    for path in sorted(ROOT.glob("include/shoal/*.h")):
        text = path.read_text(encoding="utf-8")
        for export in EXPORT.finditer(text):
            why = fault(export["comment"] or "")
            if why:
                line = text.count("\n", 0, export.start("name")) + 1
                found.append(f"{path.relative_to(ROOT)}:{line}: {export['name']} {why}; "
                             "say what it does and what fails")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
