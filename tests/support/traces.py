"""Spans as OTLP's JSON, for what a real exporter would not send on request."""

import secrets
import time

RUN = (
    "id status error failedStep workflow model result inputTokens outputTokens costUsd knownCostUsd "
    "durationMs stepCount agent { name } reports { automatic status content } "
    "steps { nodes { kind name input output failed } }"
)


def attributes(values):
    kinds = {str: "stringValue", int: "intValue", float: "doubleValue"}
    return [{"key": key, "value": {kinds[type(value)]: value}} for key, value in values.items()]


class Trace:
    def __init__(self, id=None):
        self.id = id or secrets.token_hex(16)
        self._began = time.time_ns() - 100 * 10**9

    def span(self, number, parent=None, values=None, *, name="work", seconds=1, error=None):
        """It starts `number` seconds into the trace."""
        start = self._began + number * 10**9
        return {
            "traceId": self.id,
            "spanId": f"{number:016x}",
            "parentSpanId": f"{parent:016x}" if parent else "",
            "name": name,
            "startTimeUnixNano": str(start),
            "endTimeUnixNano": start + seconds * 10**9,
            "attributes": attributes(values or {}),
            "status": {"code": 2, "message": error} if error else {},
        }

    def agent(self, number, parent=None, name="Researcher", more=None, **options):
        values = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}
        return self.span(number, parent, values | (more or {}), **{"seconds": 30} | options)

    def chat(self, number, parent=None, tokens=(1000, 100), model="gpt-4o", more=None, **options):
        values = {"gen_ai.operation.name": "chat", "gen_ai.request.model": model} | usage(*tokens)
        return self.span(number, parent, values | (more or {}), **options)


def usage(*tokens):
    return dict(zip(("gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens"), tokens, strict=False))


def export_of(*spans, resource=None):
    described = {"attributes": attributes({"service.name": "night-shift"} | (resource or {}))}
    return {"resourceSpans": [{"resource": described, "scopeSpans": [{"spans": list(spans)}]}]}


async def export(caller, *spans, resource=None):
    response = await caller.http.post(
        "/v1/traces", json=export_of(*spans, resource=resource), headers=caller.headers
    )
    assert response.status_code == 200, response.text
    return response.json()


async def runs_of(cast, selection=RUN):
    return (await cast.workspace(f"runs {{ nodes {{ {selection} }} }}"))["nodes"]
