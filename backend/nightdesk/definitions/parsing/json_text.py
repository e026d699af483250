"""JSON, strict or with comments, with the line of every key."""

import json
import re
from collections.abc import Iterator
from typing import NoReturn

from nightdesk.definitions.parsing.fields import MAX_NESTING, Fields, ParseError, too_deep

# The closing quote is optional so that an unclosed string is passed once, not once for each quote in it.
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_TOKEN = re.compile(rf"{_STRING}(\s*+:)?|[][{{}}]")
_COMMENT = re.compile(rf"{_STRING}|(//.*|/\*(?s:.*?)(?:\*/|\Z))")
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*+[]}}])")


def parse_json(text: str) -> object:
    try:
        return _parse(text)
    except json.JSONDecodeError as error:
        for pattern, reason in (_COMMENT, "a comment"), (_TRAILING_COMMA, "a trailing comma"):
            for match in pattern.finditer(text, 0, error.pos + 2):
                if match[1]:
                    line = text.count("\n", 0, match.start()) + 1
                    raise ParseError(f"{reason} is not allowed", line) from None
        raise ParseError(error.msg.removesuffix(" at").lower(), error.lineno) from None
    except RecursionError:
        raise too_deep(1) from None
    except ValueError:
        raise ParseError("a number is too long, or is not a number") from None


def parse_jsonc(text: str) -> object:
    for pattern in _COMMENT, _TRAILING_COMMA:
        text = pattern.sub(lambda match: " " + "\n" * match[1].count("\n") if match[1] else match[0], text)
    return parse_json(text)


def _parse(text: str) -> object:
    lines_of_objects = _lines_of_objects(text)

    def build(pairs: list[tuple[str, object]]) -> Fields:
        start, *lines = next(lines_of_objects)
        fields = Fields(start)
        for (key, value), line in zip(pairs, lines, strict=True):
            fields.put(key, value, line)
        return fields

    return json.loads(text, object_pairs_hook=build, parse_constant=_refuse)


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


def _lines_of_objects(text: str) -> Iterator[list[int]]:
    """Each object's first line and its keys' lines, as objects close: the order `json` builds them in."""
    opened: list[list[int]] = []
    line, position = 1, 0
    for token in _TOKEN.finditer(text):
        line += text.count("\n", position, token.start())
        position = token.start()
        if token[1]:
            opened[-1].append(line)
        elif token[0] in "{[":
            opened.append([line])
            if len(opened) > MAX_NESTING:
                raise too_deep(line)
        elif token[0] == "}":
            yield opened.pop()
        elif token[0] == "]":
            opened.pop()
