"""What a span's attributes mean, in OpenTelemetry GenAI (old and new), OpenInference and Claude Code."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from nightdesk.domain.inputs import encodable, storable
from nightdesk.domain.runs.models import StepKind
from nightdesk.domain.runs.usage import within_count
from nightdesk.infra.prices import price_usd
from nightdesk.infra.redaction import redact

Attributes = Mapping[str, Any]

# Each model call repeats the conversation so far, so a span keeps only the two ends of a longer text.
MAX_TEXT_CHARACTERS = 64_000

_KINDS = {
    **dict.fromkeys(("chat", "generate_content", "text_completion", "completion", "llm"), StepKind.MODEL),
    **dict.fromkeys(("embeddings", "embedding", "claude_code.llm_request"), StepKind.MODEL),
    **dict.fromkeys(("execute_tool", "tool", "retrieval", "retriever", "claude_code.tool"), StepKind.TOOL),
    **dict.fromkeys(("invoke_agent", "agent", "claude_code.interaction"), StepKind.AGENT),
}
_AI_PREFIXES = ("gen_ai.", "openinference.", "llm.")


def _usage(*names: str, openinference: str, claude: str) -> tuple[str, ...]:
    return *(f"gen_ai.usage.{name}" for name in names), f"llm.token_count.{openinference}", claude


# Aliases, best first. Only one is ever read: emitters send the same figure under several.
_INPUT = _usage("input_tokens", "prompt_tokens", openinference="prompt", claude="input_tokens")
_OUTPUT = _usage("output_tokens", "completion_tokens", openinference="completion", claude="output_tokens")
_CACHE_READ = _usage(
    "cache_read.input_tokens",
    "cache_read_input_tokens",
    openinference="prompt_details.cache_read",
    claude="cache_read_tokens",
)
_CACHE_WRITE = _usage(
    "cache_write.input_tokens",
    "cache_creation.input_tokens",
    "cache_creation_input_tokens",
    openinference="prompt_details.cache_write",
    claude="cache_creation_tokens",
)
_COST = "llm.cost.total", "gen_ai.usage.cost", "operation.cost"
_MODEL = "gen_ai.response.model", "gen_ai.request.model", "llm.model_name", "embedding.model_name"
_PROVIDER = "gen_ai.provider.name", "gen_ai.system", "llm.provider", "llm.system"
_TOOL = "gen_ai.tool.name", "tool.name", "tool_name"
_AGENT = "gen_ai.agent.name", "agent.name"
_WENT_IN = (
    "gen_ai.tool.call.arguments",
    "gen_ai.input.messages",
    "input.value",
    "gen_ai.prompt",
    "gen_ai.prompt.0.content",
    "llm.input_messages.0.message.content",
)
_CAME_OUT = (
    "gen_ai.tool.call.result",
    "final_result",
    "gen_ai.output.messages",
    "llm.output_messages.0.message.content",
    "output.value",
    "gen_ai.completion",
    "gen_ai.completion.0.content",
)


@dataclass(slots=True, kw_only=True)
class Span:
    """All of its text is redacted."""

    trace_id: str
    span_id: str
    parent_id: str | None
    started_at: datetime
    ended_at: datetime
    name: str
    # Null where it did not fail.
    error: str | None = None
    kind: StepKind = StepKind.SPAN
    is_ai: bool = False
    service: str | None = None
    run_id: str | None = None
    agent_name: str | None = None
    workflow: str | None = None
    skill: str | None = None
    subagent: str | None = None
    input: str | None = None
    output: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None


def read_resource(attributes: Attributes) -> Attributes:
    """Cut down once, since each of its spans reads it again."""
    return {name: _label(attributes.get(name)) for name in ("service.name", "nightdesk.run.id", *_AGENT)}


def read_span(span: Span, attributes: Attributes, resource: Attributes) -> Span:
    """Fills in what the attributes say of a span that has its ids, times, name and error."""
    from_claude = span.name.startswith("claude_code.")
    operation = str(_first(attributes, ("gen_ai.operation.name", "openinference.span.kind")) or "").lower()
    model = _label(_first(attributes, (*_MODEL, "model") if from_claude else _MODEL))
    span.is_ai = from_claude or any(key.startswith(_AI_PREFIXES) for key in attributes)
    span.service = _label(resource.get("service.name"))
    span.run_id = _label(attributes.get("nightdesk.run.id") or resource.get("nightdesk.run.id"))
    span.agent_name = _label(_first(attributes, _AGENT) or _first(resource, _AGENT))
    span.error = span.error and _text(span.error, 4000)
    name = None
    if span.is_ai:
        tool = _first(attributes, _TOOL)
        # Older emitters name no operation.
        guess = StepKind.SPAN if operation else StepKind.TOOL if tool else StepKind.MODEL if model else None
        other = StepKind.SPAN if from_claude else guess or StepKind.SPAN
        span.kind = _KINDS.get(operation) or _KINDS.get(span.name if from_claude else "", other)
        name = {StepKind.MODEL: model, StepKind.TOOL: _label(tool), StepKind.AGENT: span.agent_name}.get(
            span.kind
        )
        span.workflow = _label(attributes.get("gen_ai.workflow.name"))
        span.skill, span.subagent = (
            _label(attributes.get("skill_name")),
            _label(attributes.get("subagent_type")),
        )
        span.input = _text(_said(_first(attributes, _WENT_IN), with_roles=True))
        span.output = _text(_said(_first(attributes, _CAME_OUT), with_roles=False))
        _read_usage(span, attributes, model, is_embedding=operation.startswith("embedding"))
    span.name = name or _label(span.name) or "span"
    return span


def _read_usage(span: Span, attributes: Attributes, model: str | None, *, is_embedding: bool) -> None:
    read, written, cached, caching = (
        _count(_first(attributes, names)) for names in (_INPUT, _OUTPUT, _CACHE_READ, _CACHE_WRITE)
    )
    cache = (cached or 0) + (caching or 0)
    # Claude Code, and some others, leave the cache out of the input.
    if read is not None and (cache > read or _first(attributes, _INPUT[:-1]) is None):
        read = within_count(read + cache)
    if is_embedding and read is not None:
        written = written or 0
    span.input_tokens, span.output_tokens = read, written

    span.cost_usd = _number(_first(attributes, _COST))
    parts = [_number(attributes.get(f"llm.cost.{part}")) for part in ("prompt", "completion")]
    if span.cost_usd is None and None not in parts:
        span.cost_usd = sum(filter(None, parts))
    # Emitters write zero for a model whose price they do not know.
    span.cost_usd = span.cost_usd or price_usd(
        model,
        read,
        written,
        provider=_label(_first(attributes, _PROVIDER)),
        cache_read_tokens=cached,
        cache_write_tokens=caching,
        at=span.started_at,
    )


def _first(attributes: Attributes, names: tuple[str, ...]) -> Any:
    for name in names:
        if (value := attributes.get(name)) is not None and value != "":
            return value
    return None


def _number(value: Any) -> float | None:
    try:
        number = None if value is None else float(value)
    except (TypeError, ValueError):
        return None
    return number if number is not None and 0 <= number <= 1e9 else None


def _count(value: Any) -> int | None:
    return None if (number := _number(value)) is None else int(number)


def _said(value: Any, *, with_roles: bool) -> str | None:
    """The words of a list of messages in GenAI's shape. Anything else stays as it came."""
    if value is None:
        return None
    try:
        messages = json.loads(value) if isinstance(value, str) and value.startswith("[") else value
        turns = [(message["role"], "\n".join(map(_part, message["parts"]))) for message in messages]
    except (TypeError, KeyError, ValueError, AttributeError, RecursionError):
        return _as_text(value)
    return "\n\n".join(f"{role}: {words}" if with_roles else words for role, words in turns) or _as_text(
        value
    )


def _part(part: dict[str, Any]) -> str:
    if part.get("type") == "tool_call":
        return f"{part.get('name')}({_as_text(part.get('arguments', ''))})"
    return _as_text(_first(part, ("content", "response", "result")) or part)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _text(text: str | None, limit: int = MAX_TEXT_CHARACTERS) -> str | None:
    if not text:
        return None
    # Redacted whole, because a cut could leave half a credential that nothing would recognise.
    text = storable(redact(encodable(text)))
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[… {len(text) - limit:,} characters left out …]\n{text[-limit // 2 :]}"


def _label(value: Any) -> str | None:
    if value is None:
        return None
    return " ".join(storable(redact(str(value))).split())[:120] or None
