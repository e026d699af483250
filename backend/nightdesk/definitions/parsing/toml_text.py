"""TOML. The standard parser gives no lines, so a key gets the first line that sets a key of its name."""

import re
import tomllib

from nightdesk.definitions.parsing.fields import MAX_NESTING, Fields, ParseError, too_deep

_KEY = re.compile(r'[ \t]*+(?:\[++(?:[\w-]++\.)*+"?([\w -]++)"?\]|"?([\w-]++)"?[ \t]*+=)')
_ERROR = re.compile(r"(.*?)(?: \(at (?:line (\d+), column \d+|end of document)\))?", re.DOTALL)
# The parser's time grows with the square of a dotted key's length.
_ENDLESS_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{MAX_NESTING}}}""")


def parse_toml(text: str) -> object:
    if endless := _ENDLESS_KEY.search(text):
        raise too_deep(text.count("\n", 0, endless.start()) + 1)
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise too_deep(1) from None
    except ValueError as error:
        parts = _ERROR.fullmatch(str(error))
        assert parts is not None
        raise ParseError(parts[1], int(parts[2] or text.rstrip().count("\n") + 1)) from None

    lines: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if key := _KEY.match(line):
            lines.setdefault(key[1] or key[2], number)
    return _with_lines(table, lines, 1, 0)


def _with_lines(value: object, lines: dict[str, int], start: int, depth: int) -> object:
    if depth > MAX_NESTING:
        raise too_deep(start)
    if isinstance(value, list):
        return [_with_lines(entry, lines, start, depth + 1) for entry in value]
    if not isinstance(value, dict):
        return value
    fields = Fields(start)
    for key, entry in value.items():
        line = max(start, lines.get(key, start))
        fields.put(key, _with_lines(entry, lines, line, depth + 1), line)
    return fields
