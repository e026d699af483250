"""Streamed answers with tool calls for the scripted provider, in each of its wire formats."""

import json
from dataclasses import dataclass, field

from tests.support.provider import Anthropic, OpenAI, OpenAIResponses, Raw


@dataclass
class Say:
    """One step of a model. A piece that is callable is called in its place, to wait or to hang up."""

    pieces: list = field(default_factory=list)
    # Each is a tool's name and its arguments.
    calls: list = field(default_factory=list)
    tokens: tuple = (1000, 200)
    ends: bool = True

    def __call__(self, call):
        events = {Anthropic: _anthropic, OpenAI: _openai, OpenAIResponses: _responses}.get(call.wire, _google)
        for event in events(self):
            name = f"event: {event['type']}\n" if "type" in event else ""
            yield Raw(f"{name}data: {json.dumps(event)}\n\n", "text/event-stream")

    def texts(self):
        for piece in self.pieces:
            if callable(piece):
                piece()
            else:
                yield piece


def hang_up():
    raise ConnectionResetError


def in_turn(*steps):
    """A script that takes each step once."""
    remaining = iter(steps)
    return lambda call: next(remaining)(call)


def proposal(item_id, old, new, summary="Say what to do"):
    return "propose_edit", {
        "item_id": item_id,
        "summary": summary,
        "replacements": [{"old": old, "new": new}],
    }


def _openai(step):
    def chunk(delta, reason=None, **more):
        head = {"id": "c1", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]} | more

    for text in step.texts():
        yield chunk({"role": "assistant", "content": text})
    for index, (name, arguments) in enumerate(step.calls):
        function = {
            "name": name,
            "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments),
        }
        yield chunk(
            {"tool_calls": [{"index": index, "id": f"t{index}", "type": "function", "function": function}]}
        )
    if step.ends:
        read, written = step.tokens
        usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        yield chunk({}, "tool_calls" if step.calls else "stop", usage=usage)


def _responses(step):
    response = {"id": "r1", "object": "response", "created_at": 1, "model": "scripted", "output": []}
    yield {"type": "response.created", "response": response | {"status": "in_progress"}}
    for text in step.texts():
        place = {"item_id": "m1", "output_index": 0, "content_index": 0}
        yield {"type": "response.output_text.delta", "delta": text} | place
    for index, (name, arguments) in enumerate(step.calls, 1):
        item = {"type": "function_call", "id": f"f{index}", "call_id": f"t{index}", "name": name}
        item["arguments"] = json.dumps(arguments)
        yield {"type": "response.output_item.added", "output_index": index, "item": item}
    if step.ends:
        usage = {"input_tokens": step.tokens[0], "output_tokens": step.tokens[1]}
        yield {"type": "response.completed", "response": response | {"status": "completed", "usage": usage}}


def _anthropic(step):
    def block(index, start, deltas):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}

    usage = {"input_tokens": step.tokens[0], "output_tokens": 1}
    message = {"id": "m1", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    yield from block(
        0, {"type": "text", "text": ""}, ({"type": "text_delta", "text": t} for t in step.texts())
    )
    for index, (name, arguments) in enumerate(step.calls, 1):
        start = {"type": "tool_use", "id": f"t{index}", "name": name, "input": {}}
        yield from block(index, start, [{"type": "input_json_delta", "partial_json": json.dumps(arguments)}])
    if step.ends:
        delta = {"stop_reason": "tool_use" if step.calls else "end_turn"}
        yield {"type": "message_delta", "delta": delta, "usage": {"output_tokens": step.tokens[1]}}
        yield {"type": "message_stop"}


def _google(step):
    def chunk(parts, **more):
        return {"candidates": [{"content": {"role": "model", "parts": parts}} | more]}

    for text in step.texts():
        yield chunk([{"text": text}])
    if step.ends:
        calls = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in step.calls]
        usage = {"promptTokenCount": step.tokens[0], "candidatesTokenCount": step.tokens[1]}
        yield chunk(calls, finishReason="STOP") | {"usageMetadata": usage}
