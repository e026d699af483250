"""Spans a second through /v1/traces: `python -m tests.benchmarks.otlp [SPANS]`."""

import json
import os
import sys
import time

import psutil
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.benchmarks.harness import bench

# Phoenix 20.26.1 on two cores, with exports of this size and traces of five spans. It is not run here.
PHOENIX_SPANS_A_SECOND = 114
GOALS = {"committed and readable": 20, "with every automatic report written": 10}
SPANS_AN_EXPORT, SPANS_A_TRACE = 100, 5
COUNTS = '{ workspace(slug: "default") { runs { totalCount } reportStats { total } } }'
WORDS = "The queue held forty tickets, of which three were about refunds and one was urgent. "


def _messages(role, times):
    return json.dumps([{"role": role, "parts": [{"type": "text", "content": WORDS * times}]}])


def _trace(spans, number):
    """An agent that calls a model and a tool twice. Its model calls have to be priced."""
    chat = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": "gpt-4o",
        "gen_ai.usage.input_tokens": 1200 + number,
        "gen_ai.usage.output_tokens": 150 + number % 97,
        "gen_ai.input.messages": _messages("user", 6),
        "gen_ai.output.messages": _messages("assistant", 2),
    }
    tool = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "search",
        "gen_ai.tool.call.arguments": json.dumps({"page": number}),
        "gen_ai.tool.call.result": WORDS * 2,
    }
    agent = {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": f"agent-{number % 10}",
        "gen_ai.output.messages": _messages("assistant", 3),
    }
    trace_id, root_id, start = os.urandom(16), os.urandom(8), time.time_ns() - 60 * 10**9
    for place, values in enumerate([chat, tool, chat, tool, agent], start=1):
        span = spans.add(trace_id=trace_id, name=values["gen_ai.operation.name"])
        span.span_id, span.parent_span_id = (root_id, b"") if values is agent else (os.urandom(8), root_id)
        span.start_time_unix_nano = start + (values is not agent) * place * 10**9
        span.end_time_unix_nano = start + (place + 1) * 10**9
        for key, value in values.items():
            span.attributes.add(
                key=key, value={"int_value" if isinstance(value, int) else "string_value": value}
            )


def exports(spans):
    traces_an_export = SPANS_AN_EXPORT // SPANS_A_TRACE
    for first in range(0, spans // SPANS_A_TRACE, traces_an_export):
        request = ExportTraceServiceRequest()
        scope = request.resource_spans.add().scope_spans.add()
        for number in range(first, first + traces_an_export):
            _trace(scope.spans, number)
        yield request.SerializeToString()


def _send(admin, bodies):
    """One export after another, as an exporter does. Returns the seconds until each goal's end."""

    def counts():
        answer = admin.graphql(COUNTS)
        return answer["runs"]["totalCount"], answer["reportStats"]["total"]

    expected = counts()[0] + len(bodies) * SPANS_AN_EXPORT // SPANS_A_TRACE
    start = time.perf_counter()
    for body in bodies:
        assert admin.post("/v1/traces", body, **{"content-type": "application/x-protobuf"}) == b""
    assert counts()[0] == expected
    readable = time.perf_counter() - start
    while counts()[1] < expected:
        time.sleep(0.1)
    return readable, time.perf_counter() - start


def main(spans=30_000):
    bodies = list(exports(spans))
    with bench() as desk:
        _send(desk.admin, list(exports(1000)))
        server = psutil.Process(desk.server.process.pid)
        before = sum(server.cpu_times()[:2])
        seconds = _send(desk.admin, bodies)
        cpu = sum(server.cpu_times()[:2]) - before
    print(f"{spans:,} spans in traces of {SPANS_A_TRACE}, {SPANS_AN_EXPORT} an export")
    for (name, goal), took in zip(GOALS.items(), seconds, strict=True):
        rate = spans / took
        ratio = rate / PHOENIX_SPANS_A_SECOND
        verdict = "met" if ratio >= goal else "MISSED"
        print(f"{name:<38} {rate:7,.0f} spans/s  {ratio:5.1f}x Phoenix's rate  goal {goal}x: {verdict}")
    print(f"{spans / cpu:,.0f} spans for each second of the server's processor time, PostgreSQL's left out")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
