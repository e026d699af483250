"""Carries an edit of the redacted text over to a file's own bytes. Kept lines are copied as they are."""

from codecs import BOM_UTF8
from collections import Counter
from typing import NamedTuple

from nightdesk.definitions.editing.lines import Change, EditError, changes_of_edit, lines_of, normalised
from nightdesk.infra.redaction import find_credentials, redact

# A letter a line end, by which a checkpoint says how each line was saved without holding any of it.
_ENDS = {"n": b"\n", "c": b"\r\n", "r": b"\r"}
_LETTERS = {end: letter for letter, end in _ENDS.items()}


class Rewritten(NamedTuple):
    data: bytes
    # Those of the file as it was.
    line_ends: str


def redacted_text(data: bytes) -> str:
    return redact(_text(data))


def apply_edit(data: bytes, before: str, after: str) -> Rewritten:
    return _rewrite(data, before, after, changes_of_edit(lines_of(before), lines_of(after)), "")


def undo_edit(data: bytes, before: str, after: str, line_ends: str) -> Rewritten:
    changes = changes_of_edit(lines_of(before), lines_of(after))
    return _rewrite(data, after, before, [Change(new, old) for old, new in changes], line_ends)


def _rewrite(data: bytes, present: str, wanted: str, changes: list[Change], wanted_ends: str) -> Rewritten:
    if redacted_text(data) != present:
        raise EditError("the file has changed since this edit was made")
    mark = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
    saved = data.removeprefix(mark).splitlines(keepends=True)
    old, new = lines_of(present), lines_of(wanted)
    ends = "".join(_LETTERS.get(line[len(line.rstrip(b"\r\n")) :], "") for line in saved)
    usual = Counter(ends or "n").most_common(1)[0][0]

    parts, position = [mark], 0
    for change in changes:
        for number in change.old:
            if saved[number].rstrip(b"\r\n") != old[number].removesuffix("\n").encode():
                raise EditError(f"line {number + 1} holds a secret or is not UTF-8, so it cannot be changed")
        parts += saved[position : change.old.start]
        for number in change.new:
            end = _ENDS.get(wanted_ends[number : number + 1], _ENDS[usual])
            parts.append(new[number].encode(errors="replace").replace(b"\n", end))
        position = change.old.stop
    result = b"".join([*parts, *saved[position:]])

    # Some secrets are known only by the lines around them, and the next sync must still find each.
    if b"\0" in result or redacted_text(result) != wanted or _secrets(result) != _secrets(data):
        raise EditError("the edit would expose or alter a secret, or is not plain text")
    return Rewritten(result, ends)


def _text(data: bytes) -> str:
    return normalised(data.decode(errors="replace"))


def _secrets(data: bytes) -> list[str]:
    text = _text(data)
    return [text[start:end] for start, end, _ in find_credentials(text)]
