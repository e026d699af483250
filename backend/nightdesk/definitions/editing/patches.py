"""Unified diffs. No line that holds a secret is context, since the file on disk does not have its marker."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nightdesk.definitions.editing.lines import (
    Change,
    changes_between,
    changes_of_edit,
    lines_of,
    secret_lines,
)

CONTEXT = 3


@dataclass(frozen=True)
class Patch:
    text: str
    # git takes a hunk with no context after it for the file's end, unless it is given --unidiff-zero.
    lacks_context: bool


def patch_of(path: str, before: str, after: str, *, crlf: bool = False, bom: bool = False) -> Patch:
    """An edit, for a file that is saved with these line ends and this mark."""
    old, new = lines_of(before), lines_of(after)
    changes, secrets = changes_of_edit(old, new), set(secret_lines(old))
    if bom:
        old, new, changes = _with_mark(old, new, changes)
    if crlf:
        old, new = ([line.replace("\n", "\r\n") for line in lines] for lines in (old, new))
    return _patch(path, old, new, changes, secrets)


def diff_of(path: str, before: str, after: str) -> str:
    """How one version differs from another, for reading."""
    old, new = lines_of(before), lines_of(after)
    return _patch(path, old, new, changes_between(old, new), set()).text


def _with_mark(
    old: list[str], new: list[str], changes: list[Change]
) -> tuple[list[str], list[str], list[Change]]:
    """To git the mark is part of the first line, which therefore changes when another line comes first."""
    old, new = (["\ufeff" + "".join(lines[:1]), *lines[1:]] for lines in (old, new))
    if changes and changes[0].old.start == 0 and not (changes[0].old and changes[0].new):
        first = changes[0]
        widened = Change(range(min(first.old.stop + 1, len(old))), range(min(first.new.stop + 1, len(new))))
        changes = [widened, *changes[1:]]
    return old, new, changes


def _patch(path: str, old: list[str], new: list[str], changes: list[Change], secrets: set[int]) -> Patch:
    # With no `diff --git` line, the paths are taken from where git is run, even below a repository's top.
    parts = [f"--- {_quoted(f'a/{path}')}\n+++ {_quoted(f'b/{path}')}\n"] if changes else []
    lacks_context = False
    for group in _grouped(changes, secrets):
        first, last = group[0], group[-1]
        lead = _reach(range(first.old.start - 1, -1, -1), secrets)
        trail = _reach(range(last.old.stop, len(old)), secrets)
        lacks_context |= not trail and last.old.stop < len(old)
        lacks_context |= not lead and first.old.start == 1
        start, stop = first.old.start - lead, last.old.stop + trail
        parts.append(f"@@ -{_span(start, stop)} +{_span(first.new.start - lead, last.new.stop + trail)} @@\n")
        for change in group:
            parts += _marked(" ", old[start : change.old.start])
            parts += _marked("-", old[change.old.start : change.old.stop])
            parts += _marked("+", new[change.new.start : change.new.stop])
            start = change.old.stop
        parts += _marked(" ", old[start:stop])
    return Patch("".join(parts), lacks_context)


def _grouped(changes: list[Change], secrets: set[int]) -> list[list[Change]]:
    groups: list[list[Change]] = []
    for change in changes:
        gap = range(groups[-1][-1].old.stop, change.old.start) if groups else None
        if gap is not None and len(gap) <= 2 * CONTEXT and secrets.isdisjoint(gap):
            groups[-1].append(change)
        else:
            groups.append([change])
    return groups


def _reach(outwards: range, secrets: set[int]) -> int:
    near = outwards[:CONTEXT]
    return next((count for count, number in enumerate(near) if number in secrets), len(near))


def _span(start: int, stop: int) -> str:
    return f"{start + (stop > start)},{stop - start}"


def _marked(sign: str, lines: Sequence[str]) -> Iterator[str]:
    for line in lines:
        yield sign + line if line.endswith("\n") else f"{sign}{line}\n\\ No newline at end of file\n"


def _quoted(path: str) -> str:
    escaped = re.sub(r'[\x00-\x1f"\\\x7f]', lambda found: f"\\{ord(found[0]):03o}", path)
    return f'"{escaped}"' if escaped != path or " " in path else path
