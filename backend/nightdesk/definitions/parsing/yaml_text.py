"""YAML, built from the parser's events: that gives lines, YAML 1.2 scalars and a limit on aliases."""

import re
from collections.abc import Iterator

import yaml

from nightdesk.definitions.parsing.fields import MAX_NESTING, Fields, OverLimitError, ParseError, too_deep

MAX_ALIASED_SIZE = 4 * 2**20

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?")
# In YAML 1.2 `on` and `no` are text, which the `on:` of a workflow relies on.
_CONSTANTS: dict[str, object] = {"": None, "~": None} | {
    spelling: value
    for word, value in {"true": True, "false": False, "null": None}.items()
    for spelling in (word, word.title(), word.upper())
}


def parse_yaml(text: str, first_line: int = 1) -> object:
    try:
        return _Builder(yaml.parse(text, _LOADER), first_line).document()
    except yaml.MarkedYAMLError as error:
        # With an unclosed quote or a missing colon, the parser stops well past the line to mend.
        unfinished = (error.context or "").startswith(("while scanning", "while parsing a flow"))
        mark = error.context_mark if unfinished and "tab" not in str(error.problem) else error.problem_mark
        line = first_line + (mark.line if mark else 0)
        # The parser reads ahead, so it can meet its own limit before the builder meets ours.
        if "nesting depth" in str(error.problem):
            raise too_deep(line) from None
        raise ParseError(str(error.problem), line) from None
    except yaml.reader.ReaderError as error:
        line = first_line + text.encode().count(b"\n", 0, error.position)
        raise ParseError(error.reason, line) from None


class _Builder:
    def __init__(self, events: Iterator[yaml.Event], first_line: int) -> None:
        self._events = events
        self._first_line = first_line
        self._anchors: dict[str | None, tuple[object, int]] = {}
        self._size = 0  # as if every alias were written out
        self._aliased_size = 0

    def document(self) -> object:
        documents = [
            (self._line(event), self._value(event, 0))
            for event in self._events
            if isinstance(event, yaml.NodeEvent)
        ]
        filled = [(line, value) for line, value in documents if value is not None]
        if len(filled) > 1:
            raise ParseError("a second document starts here", filled[1][0])
        return filled[0][1] if filled else None

    def _line(self, event: yaml.Event) -> int:
        return self._first_line + (event.start_mark.line if event.start_mark else 0)

    def _children(self) -> Iterator[yaml.NodeEvent]:
        while isinstance(event := next(self._events), yaml.NodeEvent):
            yield event

    def _value(self, event: yaml.NodeEvent, depth: int) -> object:
        if depth > MAX_NESTING:
            raise too_deep(self._line(event))
        if isinstance(event, yaml.AliasEvent):
            return self._aliased(event)

        size_before = self._size
        self._size += 1
        value: object
        if isinstance(event, yaml.ScalarEvent):
            self._size += len(event.value)
            value = _plain(event.value) if event.implicit[0] else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(child, depth + 1) for child in self._children()]
        else:
            value = self._mapping(self._line(event), depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before
        return value

    def _mapping(self, line: int, depth: int) -> Fields:
        fields = Fields(line)
        children = self._children()
        for child in children:
            key, value = self._value(child, depth), self._value(next(children), depth)
            if key == "<<":
                for merged in value if isinstance(value, list) else [value]:
                    if isinstance(merged, Fields):
                        fields.update({name: entry for name, entry in merged.items() if name not in fields})
            elif not isinstance(key, list | dict):
                fields.put(str(key), value, self._line(child))
        return fields

    def _aliased(self, event: yaml.AliasEvent) -> object:
        if event.anchor not in self._anchors:
            raise ParseError("a value that starts with * needs quotes, or an anchor", self._line(event))
        value, size = self._anchors[event.anchor]
        self._size += size
        self._aliased_size += size
        if self._aliased_size > MAX_ALIASED_SIZE:
            raise OverLimitError(
                f"its aliases expand to more than {MAX_ALIASED_SIZE >> 20} MiB", self._line(event)
            )
        return value


def _plain(text: str) -> object:
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    return _CONSTANTS.get(text, text)
