"""Compiles each page's blocks of C as one file, and checks its links: check_manual.py CC PAGE..."""
import re
import subprocess
import sys
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[1] / "include"


def is_sound(compiler: str, page: Path) -> bool:
    text = page.read_text("utf-8")
    broken = [link for link in re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", text) if not (page.parent / link).exists()]
    for link in broken:
        print(f"{page}: no {link}")
    source = "".join(f'#line {text.count(chr(10), 0, block.start()) + 2} "{page.name}"\n{block[1]}'
                     for block in re.finditer(r"```c\n(.*?)```", text, re.DOTALL))
    command = [compiler, "-std=c11", "-Wall", "-Wpedantic", "-Werror", f"-I{INCLUDE}", "-fsyntax-only", "-xc", "-"]
    return not broken and (not source or subprocess.run(command, input=source, text=True).returncode == 0)


if __name__ == "__main__":
    sys.exit(not all([is_sound(sys.argv[1], Path(name)) for name in sys.argv[2:]]))
