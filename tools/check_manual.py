"""Compiles each page's blocks of C, and of C++, as one file, and checks its links: check_manual.py CC CXX PAGE..."""
import re
import subprocess
import sys
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[1] / "include"


def compiles(page: Path, text: str, language: str, command: list[str]) -> bool:
    source = "".join(f'#line {text.count(chr(10), 0, block.start()) + 2} "{page.name}"\n{block[1]}'
                     for block in re.finditer(rf"```{language}\n(.*?)```", text, re.DOTALL))
    flags = ["-Wall", "-Wpedantic", "-Werror", f"-I{INCLUDE}", "-fsyntax-only", "-"]
    return not source or subprocess.run(command + flags, input=source, text=True).returncode == 0


def is_sound(c_compiler: str, cpp_compiler: str, page: Path) -> bool:
    text = page.read_text("utf-8")
    broken = [link for link in re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", text) if not (page.parent / link).exists()]
    for link in broken:
        print(f"{page}: no {link}")
    return (not broken and compiles(page, text, "c", [c_compiler, "-std=c11", "-xc"])
            and compiles(page, text, "cpp", [cpp_compiler, "-std=c++17", "-xc++"]))


if __name__ == "__main__":
    sys.exit(not all([is_sound(sys.argv[1], sys.argv[2], Path(name)) for name in sys.argv[3:]]))
