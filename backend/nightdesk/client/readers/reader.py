"""What the readers of every runtime share. None of them trusts the shape of what it is given."""

import json
from abc import ABC, abstractmethod
from collections import Counter
from datetime import datetime, timedelta
from typing import Any

from nightdesk.client.connection import Json
from nightdesk.client.excerpt import clip

# All below the server's limits, so that no run is refused for its size.
_LONGEST_TEXT, _LONGEST_RESULT, _LONGEST_NAME, _LONGEST_ERROR = 16_000, 900_000, 200, 3000
_MOST_STEPS, _MOST_CHARACTERS, _MOST_SIGNALS = 90_000, 80_000_000, 1000
# What waits for a server that is away.
_MOST_CHARACTERS_WAITING, _SHORT_TEXT = 16_000_000, 100


class Reader(ABC):
    def __init__(self) -> None:
        self.model: str | None = None
        self.result: str | None = None
        self.error: str | None = None
        self.has_ended = False
        self.duration_ms: int | None = None
        self._steps: list[Json] = []
        self._signals: Counter[tuple[str, str, str, str | None]] = Counter()
        self._step_count = self._characters = self._characters_waiting = 0

    @abstractmethod
    def read(self, event: Json, time: datetime | None) -> bool:
        """False where the event is not this runtime's. `time` is when it was printed, where that is known."""

    @abstractmethod
    def usage(self) -> Json:
        """The run's totals."""

    @abstractmethod
    def close(self) -> None:
        """Makes steps of whatever was still under way."""

    def take_steps(self) -> list[Json]:
        steps, self._steps, self._characters_waiting = self._steps, [], 0
        return steps

    def account(self) -> Json:
        """What `runFinish` takes, less the status and the steps."""
        signals = [
            {"kind": kind, "itemKind": item_kind, "itemName": name, "detail": detail, "count": count}
            for (kind, item_kind, name, detail), count in self._signals.items()
        ]
        return self.usage() | {
            "model": name_of(self.model),
            "result": self.result and clip(self.result, _LONGEST_RESULT),
            "error": self.error and clip(self.error, _LONGEST_ERROR),
            "signals": signals,
        }

    def add_step(
        self, kind: str, name: object, began: datetime | None, ended: datetime | None, **values: Any
    ) -> None:
        if self._step_count == _MOST_STEPS:
            return
        has_room = self._characters < _MOST_CHARACTERS and self._characters_waiting < _MOST_CHARACTERS_WAITING
        for key in ("input", "output"):
            text = clip(text_of(values.get(key)), _LONGEST_TEXT if has_room else _SHORT_TEXT)
            values[key] = text or None
            self._characters += len(text)
            self._characters_waiting += len(text)
        if start := began or ended:
            values["startedAt"] = start.isoformat()
        if began and ended:
            values["durationMs"] = count_of((ended - began) // timedelta(milliseconds=1))
        self._step_count += 1
        self._steps.append({"kind": kind, "name": name_of(name) or kind.lower()} | values)

    def add_use(self, item_kind: str, name: object) -> None:
        self._add_signal("USE", item_kind, name_of(name), None)

    def add_denial(self, tool: object) -> None:
        self._add_signal("DENIAL", "GUARDRAIL", "permissions", name_of(tool))

    def _add_signal(self, kind: str, item_kind: str, name: str | None, detail: str | None) -> None:
        if name and (
            (key := (kind, item_kind, name, detail)) in self._signals or len(self._signals) < _MOST_SIGNALS
        ):
            self._signals[key] += 1


def object_of(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objects_of(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def count_of(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**31 else None


def name_of(value: object) -> str | None:
    return clip(value.strip(), _LONGEST_NAME) or None if isinstance(value, str) else None


def text_of(value: object) -> str:
    """Text as it is, the words of content blocks, and anything else as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    if (blocks := objects_of(value)) and all(block.get("type") in ("text", "image") for block in blocks):
        return "\n".join(str(block.get("text", "[image]")) for block in blocks)
    return json.dumps(value, ensure_ascii=False)
