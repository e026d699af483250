"""Picks a runtime's events out of a stream of any size, and lets everything else through."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from nightdesk.client.connection import Json
from nightdesk.client.readers.claude import ClaudeReader
from nightdesk.client.readers.codex import CodexReader
from nightdesk.client.readers.reader import Reader

LARGEST_DOCUMENT = 32 * 1024 * 1024

# The server takes no earlier time.
_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
_START = re.compile(rb"^(?:\{|\[[ \t]*(?:\{|\r?$))", re.MULTILINE)
# Indented JSON, as from jq, opens with a bracket alone and ends at the next line that has no indent.
_INDENTED = re.compile(rb"[\[{]\r?\n")
_UNINDENTED = re.compile(rb"\n(?:[\]}]\r?\n|(?=[^\s\]}]))")
# Far quicker than parsing each line of some other program's JSON log.
_MAY_BE_AN_EVENT = re.compile(
    rb'"type": ?"(?:system|assistant|user|result|error|thread\.|turn\.|item\.)|"session_id"'
)


class Sifter:
    def __init__(
        self, other: Callable[[bytes], None], *, model: str | None = None, live: bool = True
    ) -> None:
        """`other` gets what is no event. Where the stream is `live`, events are timed as they come."""
        self.reader: Reader | None = None
        self.first_time: datetime | None = None
        self.last_time: datetime | None = None
        self._other, self._live = other, live
        self._readers: list[Reader] = [ClaudeReader(), CodexReader(model)]
        self._held = bytearray()
        self._searched = 0
        self._in_line = False

    def write(self, data: bytes) -> None:
        if self._in_line:
            rest, newline, data = data.partition(b"\n")
            self._other(rest + newline)
            self._in_line = not newline
        self._held += data
        passed = place = 0
        while start := _START.search(self._held, place):
            if (end := self._end_of(start.start())) is None:
                place = start.start()
                break
            place, self._searched = end, 0
            if self._read(start.start(), end):
                self._other(bytes(self._held[passed : start.start()]))
                passed = end
        if not start or len(self._held) - place > LARGEST_DOCUMENT:
            place, self._searched = len(self._held), 0
            self._in_line = self._in_line or bytes(self._held[-1:]) not in (b"", b"\n")
        self._other(bytes(self._held[passed:place]))
        del self._held[:place]

    def close(self) -> None:
        if not self._read(0, len(self._held)):
            self._other(bytes(self._held))
        self._held.clear()
        if self.reader:
            self.reader.close()

    def _end_of(self, start: int) -> int | None:
        resume = start + self._searched
        if _INDENTED.match(self._held, start):
            end = found.end() if (found := _UNINDENTED.search(self._held, resume)) else 0
        else:
            end = self._held.find(b"\n", resume) + 1
        self._searched = max(len(self._held) - start - 4, 0)
        return end or None

    def _read(self, start: int, end: int) -> bool:
        if not _MAY_BE_AN_EVENT.search(self._held, start, end):
            return False
        try:
            document = json.loads(self._held[start:end].decode(errors="replace"))
            if isinstance(document, dict):
                return self._event(document, datetime.now(UTC) if self._live else None)
            # An array is printed at the end, all at once.
            return sum(self._event(event, None) for event in document if isinstance(event, dict)) > 0
        except (ValueError, RecursionError):
            return False

    def _event(self, event: Json, time: datetime | None) -> bool:
        with suppress(ValueError, TypeError, OverflowError):
            stated = datetime.fromisoformat(event.get("timestamp", ""))
            time = stated.astimezone(UTC) if stated.tzinfo and stated >= _EARLIEST else time
        for reader in [self.reader] if self.reader else self._readers:
            if reader.read(event, time):
                self.reader, self.first_time, self.last_time = (
                    reader,
                    self.first_time or time,
                    time or self.last_time,
                )
                return True
        return False
