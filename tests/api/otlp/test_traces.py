import asyncio
import json
from datetime import timedelta
from random import Random

import pytest
from sqlalchemy import update

from nightdesk.domain.runs.models import Run
from tests.support.caller import until
from tests.support.traces import Trace, export, export_of, runs_of, usage

GPT_4O = 1000 * 2.5e-6 + 100 * 10e-6


async def the_run(cast, condition=lambda run: True):
    async def ready():
        [run] = await runs_of(cast)
        return condition(run) and run

    return await until(ready)


async def test_a_trace_is_a_run_that_ends_with_its_root_and_gets_a_report(cast):
    trace = Trace()
    await export(cast.key, trace.chat(2, 1, more={"gen_ai.agent.name": "Researcher"}))
    assert (await the_run(cast))["status"] == "RUNNING"
    await export(cast.key, trace.agent(1, more={"output.value": "Three papers matter."}))

    run = await the_run(cast, lambda run: run["reports"])
    assert (run["status"], run["durationMs"], run["model"]) == ("SUCCEEDED", 30_000, "gpt-4o")
    assert run["costUsd"] == pytest.approx(GPT_4O)
    assert "Three papers matter." in run["reports"][0]["content"]


async def test_a_trace_with_no_ai_span_is_no_run_until_one_comes(cast):
    trace = Trace()
    await export(cast.key, trace.span(1, name="cron", seconds=20), trace.span(2, 1))
    assert await runs_of(cast) == []
    await export(cast.key, trace.chat(3, 2))
    run = await the_run(cast)
    assert (run["status"], run["stepCount"], run["agent"]["name"]) == ("SUCCEEDED", 3, "night-shift")


@pytest.mark.parametrize("seed", range(6))
async def test_any_order_batching_and_repeats_give_the_same_run(cast, seed):
    trace, dice = Trace(), Random(seed)
    spans = [
        trace.agent(1, more=usage(3000, 300) | {"output.value": "Done."}),
        trace.span(2, 1),
        trace.chat(3, 2),
        trace.agent(4, 1, "Helper", usage(2000, 200), seconds=9),
        trace.chat(5, 4, tokens=()),
        trace.chat(6, 5),
        trace.chat(7, 4, more={"output.value": "A draft."}),
        trace.chat(8, 1, tokens=(), error="429"),
    ]
    sent = spans + dice.sample(spans, 3)
    dice.shuffle(sent)
    size = dice.randint(1, 3)
    exports = [export(cast.key, *sent[start : start + size]) for start in range(0, len(sent), size)]
    if seed % 2:
        await asyncio.gather(*exports)
    else:
        for one in exports:
            await one

    run = await the_run(
        cast, lambda run: "3,000 in" in str(run["reports"]) and "Done." in str(run["reports"])
    )
    assert (run["inputTokens"], run["outputTokens"], run["costUsd"]) == (3000, 300, pytest.approx(3 * GPT_4O))
    assert (run["agent"]["name"], run["status"], run["stepCount"]) == ("Researcher", "SUCCEEDED", 8)
    assert len(run["reports"]) == 1


@pytest.mark.parametrize("root_first", [True, False])
async def test_subagents_and_skills_count_as_uses_once_and_the_runs_own_agent_does_not(cast, root_first):
    trace = Trace()
    skill = trace.span(3, 1, {"tool_name": "Skill", "skill_name": "triage"}, name="claude_code.tool")
    spans = [trace.agent(1), trace.agent(2, 1, "Helper"), skill]
    for span in (spans if root_first else spans[::-1]) * 2:
        await export(cast.key, span)
    assert await cast.workspace("health { signals { uses } }") == {"signals": {"uses": 2}}


async def test_the_stand_in_agent_goes_once_the_trace_names_its_own(cast):
    trace = Trace()
    await export(cast.key, trace.chat(2, 1))
    assert (await the_run(cast))["agent"]["name"] == "night-shift"
    await export(cast.key, trace.agent(1))
    assert [agent["name"] for agent in await cast.workspace("agents { name }")] == [
        "Researcher",
        "Scout",
        "Sentinel",
    ]


async def test_an_agents_token_decides_the_agent_and_joins_no_colleagues_run(cast):
    trace = Trace()
    await export(cast.agent, trace.agent(1, name="Scout"))
    await export(cast.colleague, trace.chat(2, 1))
    runs = await runs_of(cast)
    assert {run["agent"]["name"]: run["stepCount"] for run in runs} == {"Sentinel": 1, "Scout": 1}
    foreign = await export(cast.colleague, Trace().chat(1), resource={"nightdesk.run.id": runs[-1]["id"]})
    assert foreign["partialSuccess"]["rejectedSpans"] == "1"


async def test_spans_join_a_run_by_its_trace_its_token_or_its_id_and_do_not_end_it(cast):
    trace = Trace()
    run_id, in_run = await cast.agent.start(traceId=trace.id)
    await export(cast.key, trace.chat(1, 99))
    await export(in_run, Trace().chat(1))
    await export(cast.key, Trace().chat(1), resource={"nightdesk.run.id": run_id})
    run = await the_run(cast)
    assert (run["id"], run["status"], run["inputTokens"], run["agent"]["name"]) == (
        run_id,
        "RUNNING",
        3000,
        "Sentinel",
    )


async def test_a_trace_that_goes_quiet_is_stopped_until_its_root_tells_more(cast, desk):
    trace = Trace()
    await export(cast.key, trace.chat(2, 1, seconds=4))
    async with desk.write() as uow:
        quiet = uow.now - timedelta(minutes=10)
        await uow.db.execute(update(Run).filter_by(trace_id=trace.id).values(last_span_at=quiet))
    run = await the_run(cast, lambda run: run["reports"])
    assert (run["status"], run["durationMs"], run["reports"][0]["status"]) == ("STOPPED", 4000, "WARNING")

    await export(cast.key, trace.span(1, seconds=9))
    run = await the_run(cast, lambda run: run["reports"][0]["status"] == "OK")
    assert (run["status"], run["error"], len(run["reports"])) == ("SUCCEEDED", None, 1)


@pytest.mark.parametrize(
    "values",
    [
        {"gen_ai.system": "anthropic", "gen_ai.request.model": "claude-sonnet-4-5"}
        | {"gen_ai.usage.prompt_tokens": 1000, "gen_ai.usage.completion_tokens": 100}
        | {"gen_ai.usage.cache_read_input_tokens": 800},
        {"gen_ai.operation.name": "chat", "gen_ai.response.model": "claude-sonnet-4-5"}
        | usage(200, 100)
        | {"gen_ai.usage.prompt_tokens": 200, "gen_ai.usage.cache_read.input_tokens": "800"},
        {"openinference.span.kind": "LLM", "llm.model_name": "claude-sonnet-4-5"}
        | {"llm.token_count.prompt": 1000, "llm.token_count.completion": 100}
        | {"llm.token_count.prompt_details.cache_read": 800},
        {"model": "claude-sonnet-4-5", "input_tokens": 200, "output_tokens": 100, "cache_read_tokens": 800},
    ],
    ids=["old GenAI", "new GenAI with the cache left out", "OpenInference", "Claude Code"],
)
async def test_each_convention_gives_the_same_usage(cast, values):
    await export(
        cast.key,
        Trace().span(1, None, values, name="claude_code.llm_request" if "model" in values else "call"),
    )
    run = await the_run(cast)
    assert (run["inputTokens"], run["outputTokens"], run["steps"]["nodes"][0]["kind"]) == (1000, 100, "MODEL")
    assert run["costUsd"] == pytest.approx((200 * 3 + 800 * 0.3 + 100 * 15) / 1e6)


async def test_a_stated_cost_stands_and_an_unknown_one_makes_the_total_unknown(cast):
    trace = Trace()
    await export(cast.key, trace.chat(2, 1, more={"llm.cost.total": 0.5}))
    assert (await the_run(cast))["costUsd"] == 0.5
    await export(cast.key, trace.chat(3, 1, model="our-own"))
    run = await the_run(cast)
    assert (run["costUsd"], run["knownCostUsd"], run["inputTokens"]) == (None, 0.5, 2000)


async def test_credentials_are_redacted_and_nonsense_is_taken_as_unknown(cast):
    key = "sk-proj-" + "a1B2" * 12
    trace = Trace()
    odd = trace.chat(1, 2, tokens=(-5, "many"), more={"input.value": f"use {key}"}, error=f"bad key {key}")
    await export(
        cast.key, odd | {"startTimeUnixNano": 0, "endTimeUnixNano": 2**64 - 1}, trace.span(2, 1, name=key)
    )
    run = await the_run(cast)
    assert key not in str(run) and "[redacted:" in run["steps"]["nodes"][1]["input"]
    assert (run["inputTokens"], run["costUsd"]) == (None, None)


async def test_an_export_costs_the_same_statements_however_many_traces_it_holds(cast, statements):
    async def cost(count):
        statements.clear()
        traces = [Trace() for _ in range(count)]
        await export(cast.key, *(span for trace in traces for span in (trace.agent(1), trace.chat(2, 1))))
        return len(statements)

    await cost(1)
    assert await cost(12) == await cost(40)


async def test_a_long_resource_is_searched_for_credentials_once_and_not_for_each_span(cast, monkeypatch):
    searched = []
    monkeypatch.setattr(
        "nightdesk.domain.traces.conventions.redact", lambda text: searched.append(text) or text
    )
    trace = Trace()
    spans = [trace.agent(1), *(trace.chat(number, 1) for number in range(2, 20))]
    await export(cast.key, *spans, resource={"service.name": "shift " * 20_000})
    assert 120_000 <= sum(map(len, searched)) < 240_000


async def test_an_end_in_another_century_does_not_move_the_start(cast):
    await export(cast.key, Trace().agent(1) | {"endTimeUnixNano": 2**64 - 1})
    [run] = await runs_of(cast, "startedAt")
    assert run["startedAt"] > "2000"


async def test_half_a_surrogate_pair_in_place_of_a_span_is_refused(cast):
    body = json.dumps(export_of("\ud800"))
    headers = cast.key.headers | {"content-type": "application/json"}
    assert (await cast.key.http.post("/v1/traces", content=body, headers=headers)).status_code == 400
