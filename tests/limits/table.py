"""The table of docs/limits.md. A case takes its figure from there, so the page is what gets tested."""

import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "limits.md"
_UNITS = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "characters": 1, "bytes": 1, "": 1}


def _figure(cell):
    number, _, unit = cell.removeprefix("$").partition(" ")
    return int(number.replace(",", "")) * _UNITS[unit]


_CELLS = re.findall(
    r"^\|[^|]*\| (.+?) \| (\$?\d.*?) \| .+ \|$", PAGE.read_text(encoding="utf-8"), re.MULTILINE
)
ROWS = [(re.sub(r"\[(.+?)\]\(.+?\)", r"\1", what), _figure(most)) for what, most in _CELLS]
TRIED = set()


def figure(start):
    """Of the one row whose words are `start`, or else begin with it. That row then counts as tried."""
    [(what, most)] = [row for row in ROWS if row[0] == start] or [r for r in ROWS if r[0].startswith(start)]
    TRIED.add(what)
    return most


def limit(start):
    """Gives a test that row's figure, as `most`."""
    return pytest.mark.parametrize("most", [figure(start)])
