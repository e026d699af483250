import asyncio

import pytest
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from tests.support.traces import runs_of


def provider_for(caller, **options):
    provider = TracerProvider(resource=Resource({"service.name": "night-shift"}), shutdown_on_exit=False)
    exporter = OTLPSpanExporter(
        f"{caller.url}/v1/traces", headers=caller.headers, timeout=60, compression=Compression.Gzip
    )
    provider.add_span_processor(BatchSpanProcessor(exporter, **options))
    return provider


async def test_the_sdks_exporter_records_a_failed_run_with_its_exception(cast):
    provider = provider_for(cast.key)
    tracer = provider.get_tracer("test")
    with pytest.raises(RuntimeError), tracer.start_as_current_span("nightly"):
        with tracer.start_as_current_span("chat", attributes={"gen_ai.request.model": "gpt-4o"}):
            pass
        with tracer.start_as_current_span("publish"):
            raise RuntimeError("the wiki is locked")
    await asyncio.to_thread(provider.shutdown)

    [run] = await runs_of(cast)
    assert (run["agent"]["name"], run["status"], run["failedStep"]) == ("night-shift", "FAILED", "publish")
    assert "the wiki is locked" in run["error"]
    assert [step["name"] for step in run["steps"]["nodes"]] == ["nightly", "gpt-4o", "publish"]


@pytest.mark.parametrize("batch_size", [1, 100])
async def test_a_pydantic_ai_agent_is_a_run_with_its_steps_usage_and_answer(cast, monkeypatch, batch_size):
    monkeypatch.setenv("PYDANTIC_AI_NO_BANNER", "1")
    monkeypatch.setenv("PYDANTIC_AI_NO_VERSION_CHECK", "1")
    from pydantic_ai import Agent, InstrumentationSettings
    from pydantic_ai.models.test import TestModel

    provider = provider_for(cast.key, max_export_batch_size=batch_size)
    agent = Agent(TestModel(custom_output_text="Take an umbrella.", model_name="gpt-4o"), name="forecaster")
    agent.instrument = InstrumentationSettings(tracer_provider=provider)

    @agent.tool_plain
    def weather(city: str) -> str:
        return "rain"

    used = (await agent.run("What is the weather?")).usage
    await asyncio.to_thread(provider.shutdown)

    [run] = await runs_of(cast)
    assert (run["agent"]["name"], run["status"], run["result"]) == (
        "forecaster",
        "SUCCEEDED",
        "Take an umbrella.",
    )
    steps = run["steps"]["nodes"]
    assert sorted(step["kind"] for step in steps) == ["AGENT", "MODEL", "MODEL", "TOOL"]
    assert {"name": "weather", "output": "rain"}.items() <= next(
        s for s in steps if s["kind"] == "TOOL"
    ).items()
    assert (run["inputTokens"], run["outputTokens"]) == (used.input_tokens, used.output_tokens)
