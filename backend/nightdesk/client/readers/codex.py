"""`codex exec --json`. Its events name no model, no cost and no time."""

import re
from datetime import datetime

from nightdesk.client.connection import Json
from nightdesk.client.readers.reader import Reader, count_of, name_of, object_of, objects_of, text_of

_COUNTS = {
    "inputTokens": "input_tokens",
    "outputTokens": "output_tokens",
    "cacheReadTokens": "cached_input_tokens",
    "cacheWriteTokens": "cache_write_input_tokens",
}
# Codex takes up a skill by reading its file.
_SKILL = re.compile(r"skills/(?:\.system/)?([\w.-]{1,100})/SKILL\.md")


class CodexReader(Reader):
    def __init__(self, model: str | None) -> None:
        super().__init__()
        self.model = model
        self._thread: str | None = None
        self._last_time: datetime | None = None
        self._open: dict[str, tuple[Json, datetime | None]] = {}
        # A thread's usage is a running total, even across resumes.
        self._usage: dict[str, Json] = {}

    def read(self, event: Json, time: datetime | None) -> bool:
        match event:
            case {"type": "thread.started", "thread_id": str(thread)}:
                self.close()
                self._thread = thread
            case _ if self._thread is None:
                return False
            case {"type": "turn.started"}:
                self.has_ended = False
            case {"type": "item.started" | "item.updated", "item": dict(item)}:
                id = str(item.get("id"))
                self._open[id] = item, self._open[id][1] if id in self._open else time
            case {"type": "item.completed", "item": dict(item)}:
                self._item(item, self._open.pop(str(item.get("id")), (item, None))[1], time)
            case {"type": "turn.completed"}:
                self._usage[self._thread] = object_of(event.get("usage"))
                self.has_ended, self.error = True, None
            case {"type": "turn.failed"}:
                self.has_ended = True
                self.error = text_of(object_of(event.get("error")).get("message")) or "Its turn failed."
            case {"type": "error", "message": str(message)}:
                # It may be a dropped connection, which a turn that completes has recovered from.
                self.add_step("OUTPUT", "error", None, time, output=message, failed=True)
                self.error = message
            case _:
                return False
        self._last_time = time
        return True

    def usage(self) -> Json:
        totals: Json = {}
        for ours, theirs in _COUNTS.items():
            counts = [count_of(usage.get(theirs)) for usage in self._usage.values()]
            totals[ours] = count_of(sum(filter(None, counts))) if counts and None not in counts else None
        return totals | {"threadId": name_of(next(iter(self._usage))) if len(self._usage) == 1 else None}

    def close(self) -> None:
        for item, began in self._open.values():
            self._item(item, began, None)
        self._open.clear()

    def _item(self, item: Json, began: datetime | None, ended: datetime | None) -> None:
        failed = item.get("status") in ("failed", "declined")

        def tool(name: object, input: object, output: object = None) -> None:
            self.add_step("TOOL", name, began, ended, input=input, output=output, failed=failed)

        match item.get("type"):
            case "agent_message" | "reasoning" as kind:
                self.add_step(
                    "MODEL", self.model or "codex", began or self._last_time, ended, output=item.get("text")
                )
                if kind == "agent_message":
                    self.result = text_of(item.get("text")) or self.result
            case "command_execution":
                failed = failed or bool(item.get("exit_code"))
                tool("shell", item.get("command"), item.get("aggregated_output"))
                for skill in set() if failed else set(_SKILL.findall(text_of(item.get("command")))):
                    self.add_use("SKILL", skill)
            case "file_change":
                changes = (
                    f"{change.get('kind')} {change.get('path')}" for change in objects_of(item.get("changes"))
                )
                tool("file_change", "\n".join(changes))
            case "mcp_tool_call":
                said = object_of(item.get("error")).get("message") or object_of(item.get("result")).get(
                    "content"
                )
                tool(
                    f"{item.get('server')}.{item.get('tool')}",
                    item.get("arguments"),
                    said or item.get("result"),
                )
            case "error":
                self.add_step("OUTPUT", "error", began, ended, output=item.get("message"), failed=True)
            case kind:
                tool(kind, {key: value for key, value in item.items() if key not in ("id", "type", "status")})
        if item.get("status") == "declined":
            self.add_denial("shell" if item.get("type") == "command_execution" else item.get("type"))
