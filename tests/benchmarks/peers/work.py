"""The work that every product is given. All of it follows from a number, so answers can be checked."""

import hashlib
import json
from itertools import product

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

RUNS, ISSUES, OPEN_ISSUES, PAGE = 20_000, 2_000, 50, 50
SPANS_A_RUN, RUNS_AN_EXPORT = 5, 20
# The loaded runs start evenly over 29 days, so that the last 30 calendar days hold them all.
SECONDS_APART = 29 * 86_400 // RUNS
# Later runs repeat these in all but their ids and times.
DISTINCT_RUNS = 2_000
COMMON_WORDS, RARE_WORDS = 100, DISTINCT_RUNS
PROTOBUF = {"content-type": "application/x-protobuf"}
PROSE = "The queue held forty tickets, of which three were about refunds and one was urgent. "

_SYLLABLES = ["".join(letters) for letters in product("bdfgklmnprtvz", "aiou")]


def word(number, ending):
    """Made up and of one length, so that a search by substring and one by stem find the same runs."""
    return (
        "".join(_SYLLABLES[number // len(_SYLLABLES) ** place % len(_SYLLABLES)] for place in range(3))
        + ending
    )


def search_word(run, words):
    """The word that a run shares with every `words`-th run."""
    return word(run % words, "k" if words == COMMON_WORDS else "x")


def trace_id(run):
    return _id(run, "trace", 16).hex()


def result(run):
    return f"Sorted {search_word(run, COMMON_WORDS)} for {search_word(run, RARE_WORDS)} tonight. {PROSE * 3}"


def issue(number):
    """A title and a text. Titles differ in a word, for both products merge those that are alike."""
    return f"The tool {word(number, 'p')} fails", "It gave no answer. " * 10


def exports(runs, ending):
    """OTLP bodies of 100 spans. The loaded runs lie before the Unix time `ending`, and later ones at it."""
    for first in runs[::RUNS_AN_EXPORT]:
        request = ExportTraceServiceRequest()
        spans = request.resource_spans.add().scope_spans.add().spans
        for run in range(first, first + RUNS_AN_EXPORT):
            _add_trace(spans, run, int(ending) - 60 - max(0, RUNS - run) * SECONDS_APART)
        yield request.SerializeToString()


def _add_trace(spans, run, start):
    """An agent that calls a model and a tool twice, in Phoenix's own convention. Both must price it."""
    variant = run % DISTINCT_RUNS
    model = {
        "openinference.span.kind": "LLM",
        "llm.provider": "openai",
        "llm.model_name": "gpt-4o",
        "llm.token_count.prompt": 1200 + variant % 1009,
        "llm.token_count.completion": 150 + variant % 97,
        "input.value": PROSE * 6,
        "output.value": PROSE * 2,
    }
    tool = {
        "openinference.span.kind": "TOOL",
        "tool.name": "search",
        "input.value": json.dumps({"page": variant}),
        "output.value": PROSE * 2,
    }
    agent = {
        "openinference.span.kind": "AGENT",
        "agent.name": f"agent-{variant % 10}",
        "input.value": "Sort the queue.",
        "output.value": result(run),
    }
    for place, values in enumerate([model, tool, model, tool, agent], start=1):
        span = spans.add(trace_id=bytes.fromhex(trace_id(run)), span_id=_id(run, place, 8))
        span.name = values["openinference.span.kind"].lower()
        if values is not agent:
            span.parent_span_id = _id(run, SPANS_A_RUN, 8)
        span.start_time_unix_nano = (start + (values is not agent) * place) * 10**9
        span.end_time_unix_nano = (start + place + 1) * 10**9
        span.status.code = span.status.STATUS_CODE_OK
        for key, value in values.items():
            span.attributes.add(
                key=key, value={"int_value" if isinstance(value, int) else "string_value": value}
            )


def _id(run, part, size):
    """Its last byte says which repeat the run is."""
    repeat, variant = divmod(run, DISTINCT_RUNS)
    return hashlib.blake2b(f"{variant} {part}".encode(), digest_size=size - 1).digest() + bytes([repeat])
