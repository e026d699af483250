"""`claude -p`, with `--output-format json` or `stream-json`."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from nightdesk.client.connection import Json
from nightdesk.client.readers.reader import Reader, count_of, name_of, object_of, objects_of, text_of

# Our name for each count, then its names in `usage` and in `modelUsage`.
_COUNTS = {
    "fresh": ("input_tokens", "inputTokens"),
    "outputTokens": ("output_tokens", "outputTokens"),
    "cacheReadTokens": ("cache_read_input_tokens", "cacheReadInputTokens"),
    "cacheWriteTokens": ("cache_creation_input_tokens", "cacheCreationInputTokens"),
}
_ERRORS = {
    "error_max_turns": "It reached its limit of turns.",
    "error_max_budget_usd": "It reached its budget.",
    "error_max_structured_output_retries": "It gave no valid structured output.",
}


class Totals(NamedTuple):
    tokens: Counter[str]
    cost: float
    duration_ms: int


@dataclass
class Message:
    id: str
    model: object
    began: datetime | None
    input_tokens: int | None
    failed: bool
    ended: datetime | None = None
    parts: list[str] = field(default_factory=list)


class ClaudeReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._is_recognised = False
        self._last_time: datetime | None = None
        self._message: Message | None = None
        self._seen: set[str] = set()
        self._calls: dict[str, tuple[Json, datetime | None]] = {}
        # The results of one session are running totals, so only the latest of each is kept.
        self._totals: dict[str, list[Totals]] = {}

    def read(self, event: Json, time: datetime | None) -> bool:
        match event:
            case {"type": "system", "subtype": "init"} if {"session_id", "tools"} & event.keys():
                self.model, self.has_ended = self.model or name_of(event.get("model")), False
            case {"type": "assistant", "message": {"content": list()} as message}:
                self._assistant(message, event, time)
            case {"type": "user", "message": dict(message)} if self._is_recognised:
                self._tool_results(message, time)
            case {"type": "result"} if {"session_id", "total_cost_usd"} & event.keys():
                self._result(event)
            case {"type": "system", "subtype": str(), "session_id": str()}:
                pass
            case _:
                return self._is_recognised and "session_id" in event
        self._is_recognised, self._last_time = True, time or self._last_time
        return True

    def usage(self) -> Json:
        totals = [each for session in self._totals.values() for each in session]
        tokens = sum((each.tokens for each in totals), Counter[str]())
        # A crash may leave zeros, which mean that nothing is known.
        counts = {name: count_of(tokens[name]) for name in _COUNTS if name != "fresh"}
        counts["inputTokens"] = count_of(_input_of(tokens))
        return (counts if tokens else {}) | {"costUsd": sum(each.cost for each in totals) or None}

    def close(self) -> None:
        self._end_message()
        for call, began in self._calls.values():
            self.add_step(
                "TOOL", call.get("name"), began, None, input=call.get("input"), output="[No result came.]"
            )
        self._calls.clear()
        self.duration_ms = sum(each.duration_ms for kept in self._totals.values() for each in kept) or None

    def _assistant(self, message: Json, event: Json, time: datetime | None) -> None:
        """Each block of a message is a line of its own, and repeats the message's usage."""
        id = str(message.get("id") or len(self._seen))
        if self._message is None or self._message.id != id:
            self._end_message()
            read = 0 if id in self._seen else count_of(_input_of(_tokens(message.get("usage"), 0))) or None
            self._message = Message(id, message.get("model"), self._last_time, read, bool(event.get("error")))
        self._message.ended = time
        for block in objects_of(message["content"]):
            if block.get("type") == "tool_use":
                self._calls[str(block.get("id"))] = block, time
                self._message.parts.append(f"→ {block.get('name')}")
            elif words := text_of(block.get("text") or block.get("thinking")):
                self._message.parts.append(words)
        # A tool may take long, and whoever follows the run should see that it was called.
        if any(block.get("type") == "tool_use" for block in objects_of(message["content"])):
            self._end_message()

    def _end_message(self) -> None:
        message, self._message = self._message, None
        if message is None or (
            message.id in self._seen and all(part.startswith("→") for part in message.parts)
        ):
            return
        self._seen.add(message.id)
        # Its count of output tokens is only a placeholder. The result has the true total.
        values = {
            "output": "\n\n".join(message.parts),
            "inputTokens": message.input_tokens,
            "failed": message.failed,
        }
        self.add_step("MODEL", message.model or self.model, message.began, message.ended, **values)

    def _tool_results(self, message: Json, time: datetime | None) -> None:
        self._end_message()
        for block in objects_of(message.get("content")):
            if started := self._calls.pop(str(block.get("tool_use_id")), None):
                call, began = started
                name, input, failed = (
                    call.get("name"),
                    object_of(call.get("input")),
                    block.get("is_error") is True,
                )
                self.add_step(
                    "TOOL", name, began, time, input=input, output=block.get("content"), failed=failed
                )
                if name == "Skill" and not failed:
                    self.add_use("SKILL", input.get("skill") or input.get("command"))
                elif name in ("Agent", "Task") and not failed:
                    self.add_use("AGENT", input.get("subagent_type"))

    def _result(self, event: Json) -> None:
        self._end_message()
        answer = text_of(event.get("result"))
        if not answer and "structured_output" in event:
            answer = f"```json\n{text_of(event['structured_output'])}\n```"
        self.has_ended, self.error = True, None
        ending = name_of(event.get("subtype")) or "success"
        if event.get("is_error") or ending != "success":
            told = "\n".join(map(text_of, errors)) if isinstance(errors := event.get("errors"), list) else ""
            self.error = told or answer or _ERRORS.get(ending) or f"It ended with {ending}."
        else:
            self.result = answer or self.result
        for denial in objects_of(event.get("permission_denials")):
            if (id := f"denial {denial.get('tool_use_id') or len(self._seen)}") not in self._seen:
                self._seen.add(id)
                self.add_denial(denial.get("tool_name"))
        self._add_totals(event)

    def _add_totals(self, event: Json) -> None:
        # `modelUsage` includes subagents, and `usage` does not.
        by_model = {model: _tokens(usage, 1) for model, usage in object_of(event.get("modelUsage")).items()}
        tokens = sum(by_model.values(), Counter[str]()) or _tokens(event.get("usage"), 0)
        self.model = max(by_model, key=lambda model: by_model[model].total(), default=self.model)
        cost = event.get("total_cost_usd")
        known_cost = cost if isinstance(cost, int | float) and 0 <= cost < 1e6 else 0
        totals = Totals(tokens, float(known_cost), count_of(event.get("duration_ms")) or 0)

        session = self._totals.setdefault(str(event.get("session_id")), [])
        # Totals that fall have started again, as after /clear or in a new process.
        if session and session[-1].cost <= totals.cost and session[-1].tokens.total() <= tokens.total():
            session.pop()
        session.append(totals)


def _tokens(usage: object, spelling: int) -> Counter[str]:
    return +Counter(
        {ours: count_of(object_of(usage).get(names[spelling])) or 0 for ours, names in _COUNTS.items()}
    )


def _input_of(tokens: Counter[str]) -> int:
    return tokens["fresh"] + tokens["cacheReadTokens"] + tokens["cacheWriteTokens"]
