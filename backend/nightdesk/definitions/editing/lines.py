"""Which lines an edit keeps. A line that holds a redacted secret must be one of them."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

MAX_CHARACTERS, MAX_LINES = 2**20, 20_000

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_MARKER = re.compile(r"\[redacted:\w+\]")


class EditError(Exception):
    """Why an edit cannot be made. It quotes no secret."""


class Change(NamedTuple):
    """The lines `old` give way to the lines `new`. Both count from 0, and either may be empty."""

    old: range
    new: range


def lines_of(text: str) -> list[str]:
    """Each with its line end. Only LF ends a line, as in git."""
    return _LINE.findall(text)


def normalised(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def is_editable(text: str) -> bool:
    return len(text) <= MAX_CHARACTERS and text.count("\n") <= MAX_LINES


def secret_lines(lines: Sequence[str]) -> list[int]:
    """A private key leaves its marker on its first line, and only punctuation on its others."""
    found, in_key = [], False
    for number, line in enumerate(lines):
        if _MARKER.search(line):
            in_key = line.endswith("[redacted:private_key]\n")
            found.append(number)
        elif in_key and not any(map(str.isalnum, line)) and not line.startswith("---"):
            in_key = line == "\n"
            found.append(number)
        else:
            in_key = False
    return found


def changes_between(old: Sequence[str], new: Sequence[str]) -> list[Change]:
    """The fewest changes from one text to another, whatever lines they touch."""
    return list(_changes(old, new, range(len(old)), range(len(new))))


def changes_of_edit(old: Sequence[str], new: Sequence[str]) -> list[Change]:
    """The fewest changes that leave every secret's line alone. Raises where there are none such."""
    if max(len(old), len(new)) > MAX_LINES + 1:
        raise EditError(f"a file of more than {MAX_LINES:,} lines cannot be edited here")
    old_secrets, new_secrets = secret_lines(old), secret_lines(new)
    _require_same(old, old_secrets, new, new_secrets)
    _require_unmoved(old, old_secrets, new, new_secrets)
    stretches = zip(_between(old_secrets, len(old)), _between(new_secrets, len(new)), strict=True)
    return [change for stretch in stretches for change in _changes(old, new, *stretch)]


def _require_same(old: Sequence[str], kept: list[int], new: Sequence[str], found: list[int]) -> None:
    spare = Counter(new[number] for number in found)
    for number in kept:
        if not spare[old[number]]:
            raise EditError(f"line {number + 1} holds a secret, so it cannot be changed or removed")
        spare[old[number]] -= 1
    for number in reversed(found):
        if spare[new[number]]:
            raise EditError(f"line {number + 1} of the new text holds a secret, or copies the line of one")
    for number, other in zip(kept, found, strict=True):
        if old[number] != new[other]:
            raise EditError(f"line {number + 1} holds a secret, so it cannot be moved")


def _require_unmoved(old: Sequence[str], kept: list[int], new: Sequence[str], found: list[int]) -> None:
    """Moving a secret's line past another is the same as moving that one past it."""
    places = _places(new, found)
    for line, before in _places(old, kept).items():
        if line.strip() and len(before) == len(after := places[line]) and before != after:
            passed = next(min(pair) for pair in zip(before, after, strict=True) if pair[0] != pair[1])
            raise EditError(f"line {kept[passed] + 1} holds a secret, so it cannot be moved past other lines")


def _places(lines: Sequence[str], secrets: list[int]) -> dict[str, list[int]]:
    """For each text, how many secrets' lines come before each line that has it."""
    places = defaultdict(list)
    for number, line in enumerate(lines if secrets else ()):
        places[line].append(bisect(secrets, number))
    return places


def _between(numbers: list[int], count: int) -> list[range]:
    return [range(start + 1, stop) for start, stop in pairwise([-1, *numbers, count])]


def _changes(old: Sequence[str], new: Sequence[str], of_old: range, of_new: range) -> Iterator[Change]:
    # difflib's time is cubic at worst, and its answer is not the shortest.
    from rapidfuzz.distance import Indel

    codes: dict[str, int] = {}
    first = [codes.setdefault(old[number], len(codes)) for number in of_old]
    second = [codes.setdefault(new[number], len(codes)) for number in of_new]
    at_old = at_new = 0
    for block in Indel.opcodes(first, second).as_matching_blocks():
        if (block.a, block.b) != (at_old, at_new):
            yield Change(of_old[at_old : block.a], of_new[at_new : block.b])
        at_old, at_new = block.a + block.size, block.b + block.size
