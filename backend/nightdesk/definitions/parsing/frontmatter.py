"""Markdown frontmatter: as YAML, else as lenient tools repair it, else as much as can be shown."""

import json
import re
from dataclasses import dataclass, field
from enum import Enum, auto

from nightdesk.definitions.parsing.fields import Fields, OverLimitError, ParseError
from nightdesk.definitions.parsing.yaml_text import parse_yaml

_OPENING = re.compile(r"---[ \t]*\n")
_CLOSING = re.compile(r"\n---[ \t]*(?:\n|\Z)")
_LATE_OPENING = re.compile(r"\s*+(?:(?:#[^\n]*+|<!--[^\n]*+|```[^\n]*+)\s*+){0,3}(---)[ \t]*\n[\w-]+:")
_ONE_LINE_FIELD = re.compile(r"^([\w-]++):[ \t]++([^\s|>].*+)$(?!\n++[ \t]++\S)", re.MULTILINE)
_LIST_ENTRY = re.compile(r"""^[ \t]*+- ++["']?([^"'\n]++)""", re.MULTILINE)
# A description that runs on over unindented lines holds `user:` and the like, so only real keys end it.
_KNOWN_KEY = re.compile(
    r"^(name|description|tools|allowed-tools|model|color|globs|alwaysApply|applyTo|paths):", re.MULTILINE
)


class State(Enum):
    ABSENT = auto()
    VALID = auto()
    NEEDS_QUOTES = auto()
    BROKEN = auto()


@dataclass(frozen=True)
class Frontmatter:
    state: State
    fields: Fields = field(default_factory=Fields)
    body_start: int = 0
    error: ParseError | None = None


def parse_frontmatter(text: str) -> Frontmatter:
    opening = _OPENING.match(text)
    if not opening:
        if late := _LATE_OPENING.match(text):
            line = text.count("\n", 0, late.start(1)) + 1
            return Frontmatter(State.BROKEN, error=ParseError("--- must be the file's first line", line))
        return Frontmatter(State.ABSENT)
    closing = _CLOSING.search(text, opening.end() - 1)
    if not closing:
        return Frontmatter(State.BROKEN, error=ParseError("no --- line closes it"))

    block = text[opening.end() : closing.start()]
    try:
        return Frontmatter(State.VALID, _fields(block), closing.end())
    except OverLimitError as error:
        return Frontmatter(State.BROKEN, _split_on_known_keys(block), closing.end(), error)
    except ParseError as error:
        try:
            repaired = _fields(_ONE_LINE_FIELD.sub(_quoted_if_needed, block))
        except ParseError as remaining:
            return Frontmatter(State.BROKEN, _split_on_known_keys(block), closing.end(), remaining)
        if repaired.repeated:
            key, line = repaired.repeated[0]
            run_on = ParseError(f"a value runs on over unindented lines, or `{key}` is set twice", line)
            return Frontmatter(State.BROKEN, _split_on_known_keys(block), closing.end(), run_on)
        return Frontmatter(State.NEEDS_QUOTES, repaired, closing.end(), error)


def _fields(block: str) -> Fields:
    value = parse_yaml(block, first_line=2)
    if value is None:
        return Fields()
    if not isinstance(value, Fields):
        raise ParseError("expected lines of `key: value`", 2)
    value.start = 1
    return value


def _quoted_if_needed(line: re.Match[str]) -> str:
    try:
        parse_yaml(line[0])
    except ParseError:
        return f"{line[1]}: {json.dumps(line[2].rstrip(), ensure_ascii=False)}"
    return line[0]


def _split_on_known_keys(block: str) -> Fields:
    fields = Fields()
    before, *rest = _KNOWN_KEY.split(block)
    line = 2 + before.count("\n")
    for key, value in zip(rest[::2], rest[1::2], strict=True):
        first, _, below = value.partition("\n")
        entries = _LIST_ENTRY.findall(below)
        fields.put(key, value.strip() if key == "description" else first.strip() or entries, line)
        line += value.count("\n")
    return fields
