"""A parsed mapping that knows its lines, with getters that take a value of any shape without failing."""

import re

MAX_NESTING = 100

_TRUTH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}
# A separator inside brackets, as in `Bash(git add:*)` or `*.{ts,tsx}`, separates nothing.
_BRACKETED = r"\([^()]*+\)|\{[^{}]*+\}"
_COMMA_SEPARATED = re.compile(rf"(?:{_BRACKETED}|[^,])++")
_SPACE_SEPARATED = re.compile(rf"(?:{_BRACKETED}|[^,\s])++")


class ParseError(Exception):
    def __init__(self, reason: str, line: int = 1) -> None:
        super().__init__(reason)
        self.reason = reason
        self.line = line


class OverLimitError(ParseError):
    """Input that is refused for what it would cost, and that no repair may hide."""


def too_deep(line: int) -> ParseError:
    return OverLimitError(f"nested more than {MAX_NESTING} levels deep", line)


class Fields(dict[str, object]):
    def __init__(self, start: int = 1) -> None:
        self.start = start
        self.lines: dict[str, int] = {}
        self.repeated: list[tuple[str, int]] = []

    def put(self, key: str, value: object, line: int) -> None:
        if key in self.lines:
            self.repeated.append((key, line))
        self[key] = value
        self.lines[key] = line

    def line(self, key: str) -> int:
        return self.lines.get(key, self.start)

    def text(self, key: str) -> str | None:
        return as_text(self.get(key))

    def flag(self, key: str) -> bool | None:
        return _TRUTH.get((self.text(key) or "").lower())

    def section(self, key: str) -> "Fields":
        value = self.get(key)
        return value if isinstance(value, Fields) else Fields(self.line(key))

    def only(self, key: str) -> "Fields":
        alone = Fields(self.line(key))
        alone.put(key, self[key], alone.start)
        return alone

    def entries(self, key: str) -> list[object]:
        """A list's entries. A single value counts as a list of one."""
        value = self.get(key)
        return value if isinstance(value, list) else [] if value is None else [value]

    def sections(self, key: str) -> list["Fields"]:
        return [entry for entry in self.entries(key) if isinstance(entry, Fields)]

    def texts(self, key: str) -> tuple[str, ...]:
        return tuple(filter(None, map(as_text, self.entries(key))))

    def names(self, key: str, *, spaces: bool = False) -> tuple[str, ...]:
        """A list, or one text separated by commas (and by spaces, where asked)."""
        value = self.get(key)
        if not isinstance(value, str):
            return self.texts(key)
        names = (_SPACE_SEPARATED if spaces else _COMMA_SEPARATED).findall(value)
        return tuple(filter(None, (name.strip(" \t\n\"'") for name in names)))


def as_text(value: object) -> str | None:
    """A scalar as its trimmed text. None for anything else, and for an empty one."""
    return str(value).strip() or None if isinstance(value, str | int | float) else None
