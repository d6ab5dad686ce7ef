"""Checks that folders depend one way, and that only base/ calls the operating system.

Usage: check_folders.py FILE..., with paths from the project's root.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ORDER = "base arena spatial mesh remesh gpu cloth scene debugtool modifier cli".split()

# These folders may use less than all of those before them.
ONLY = {"gpu": ("base/", "spatial/", "gpu/"), "cli": ("base/", "cli/", "modifier/pleat.h")}

SYSTEM_HEADER = re.compile(r"sys/.*|(dirent|dlfcn|fcntl|pthread|sched|unistd|windows)\.h")
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def objection(folder: str, header: str) -> str | None:
    if SYSTEM_HEADER.fullmatch(header) and folder != "base":
        return "only base/ may call the operating system"
    if ".." in header:
        return "name a header by its path from the project's root"
    allowed = ONLY.get(folder) or tuple(f"{name}/" for name in ORDER[: ORDER.index(folder) + 1])
    if header.split("/")[0] in ORDER + ["bench", "tests"] and not header.startswith(allowed):
        return f"{folder}/ may only use {', '.join(allowed)}"
    return None


def problems(path: Path) -> Iterator[str]:
    for number, line in enumerate(path.read_text().splitlines(), start=1):
        include = INCLUDE.match(line)
        reason = include and objection(path.parts[0], include[1])
        if include and reason:
            yield f"{path}:{number}: includes {include[1]}, but {reason}"


def main() -> int:
    paths = [Path(name) for name in sys.argv[1:]]
    sources = [p for p in paths if p.parts[0] in ORDER and p.suffix in (".c", ".h", ".cl")]
    found = [problem for path in sources for problem in problems(path)]
    for problem in found:
        print(problem, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
