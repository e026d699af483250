"""`python -m tests.benchmarks [NAME]... [OPTION]...` runs the named benchmarks, or else the peers' table."""

import subprocess
import sys
from itertools import takewhile
from pathlib import Path

HERE = Path(__file__).parent


def benchmarks():
    """The modules and packages here that are programs."""
    modules = [path.stem for path in HERE.glob("[!_]*.py") if "__main__" in path.read_text()]
    return sorted([*modules, *(path.parent.name for path in HERE.glob("*/__main__.py"))])


def main(words):
    if words[:1] in (["-h"], ["--help"]):
        return print(f"{__doc__}\nThe benchmarks: {', '.join(benchmarks())}. Options are passed on to them.")
    names = list(takewhile(benchmarks().__contains__, words))
    for name in names or ["peers"]:
        if code := subprocess.call([sys.executable, "-m", f"tests.benchmarks.{name}", *words[len(names) :]]):
            sys.exit(code)


if __name__ == "__main__":
    main(sys.argv[1:])
