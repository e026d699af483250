from datetime import UTC, datetime, timedelta

from nightdesk.domain.health.tallies import merge_tallies
from tests.support.definitions import agent, rule, skill, worker, workflow

LONG_AGO = (datetime.now(UTC) - timedelta(days=45)).isoformat()


def signal(kind, item_kind, name, **more):
    return {"kind": kind, "itemKind": item_kind, "itemName": name} | more


async def test_signals_come_alone_and_with_a_run_and_count_for_their_item(folders, cast, desk):
    await cast.agent.do("signalsRecord", signals=[signal("REVISE", "RULE", "Tone", count=3)])
    await folders.sync(rule("tone") | skill("tone-2"))
    run_id, in_run = await cast.agent.start()
    signals = [signal("BLOCK", "RULE", "tone"), signal("USE", "RULE", "tone", occurredAt=LONG_AGO)]
    await in_run.do("runFinish", runId=run_id, status="SUCCEEDED", signals=signals)
    async with desk.write() as uow:
        await merge_tallies(uow)

    counts = await folders.facts("signals { uses blocks revises total }")
    assert counts["tone"] == {"uses": 0, "blocks": 1, "revises": 3, "total": 4}
    assert counts["tone-2"]["total"] == 0
    listed = (await folders.items("signals { nodes { kind runId } }"))["tone"]["signals"]["nodes"]
    assert [tuple(each.values()) for each in listed] == [("BLOCK", run_id), ("REVISE", None), ("USE", run_id)]


async def test_a_retried_call_counts_once(folders, cast):
    for _ in range(2):
        await cast.agent.do("signalsRecord", signals=[signal("USE", "SKILL", "pdf")], idempotencyKey="once")

    assert await folders.health("signals { uses }") == {"uses": 1}


async def test_a_plugins_skill_answers_to_its_full_name(folders, cast):
    [text] = skill("pdf").values()
    await folders.sync({".claude-plugin/plugin.json": '{"name": "office"}', "skills/pdf/SKILL.md": text})
    uses = [signal("USE", "SKILL", name) for name in ("office:pdf", "pdf", "other:pdf")]
    await cast.agent.do("signalsRecord", signals=uses)

    assert await folders.facts("signals { uses }") == {"pdf": {"uses": 2}}


async def test_unreferenced_unused_and_no_data_are_three_things(folders, cast):
    await folders.sync(agent("scout", skills="named") | skill("named") | skill("lonely") | skill("old"))

    async def skills():
        facts = await folders.facts("usage unreferenced")
        return {name: tuple(each.values()) for name, each in facts.items() if name != "scout"}

    assert await skills() == {
        "named": ("NO_DATA", False),
        "lonely": ("NO_DATA", True),
        "old": ("NO_DATA", True),
    }
    assert await folders.health("attention { name }") == []

    uses = [signal("USE", "SKILL", "lonely"), signal("USE", "SKILL", "old", occurredAt=LONG_AGO)]
    await cast.agent.do("signalsRecord", signals=uses)
    assert await skills() == {"named": ("UNUSED", False), "lonely": ("USED", True), "old": ("USED", True)}


async def test_idle_workers_workflows_never_run_and_rules_for_nobody_are_unused(folders, cast):
    files = workflow("once") | workflow("never") | worker("idle") | worker("off", "false")
    await folders.sync(files | rule("orphan", "nobody") | rule("kept", "sentinel") | rule("all"))

    async def unused():
        return {name for name, usage in (await folders.facts("usage")).items() if usage == "UNUSED"}

    await cast.agent.start()
    assert await unused() == {"orphan"}
    await cast.agent.start(workflow="once", worker="idle", startedAt=LONG_AGO)
    assert await unused() == {"orphan", "never", "idle"}


async def test_attention_puts_the_most_urgent_first(folders, cast):
    await folders.sync(workflow("never") | {".claude/agents/mute.md": "---\nname: mute\n---\nHi"})
    run_id, _ = await cast.agent.start(workflow="other")
    denial = signal("DENIAL", "GUARDRAIL", "permissions", count=2)
    await cast.agent.do("runFinish", runId=run_id, status="FAILED", signals=[denial])

    assert [tuple(each.values()) for each in await folders.health("attention { reason name }")] == [
        ("PROBLEM", "mute"),
        ("FAILING_RUNS", "Sentinel"),
        ("DENIALS", "permissions"),
        ("UNUSED", "never"),
    ]


async def test_the_live_facts_follow_files_runs_and_signals_and_equal_a_fresh_read(folders, cast):
    selection = "inventory { count } runs { count } signals { total }"
    live = f"subscription($id: ID!) {{ health(workspaceId: $id) {{ {selection} }} }}"
    async with cast.owner.subscribe(live, id=cast.workspace_id) as stream:
        assert (await stream.next())["runs"] == {"count": 0}
        await folders.sync(agent("scout"))
        await stream.until(lambda health: health["inventory"][0]["count"] == 1)
        await cast.agent.start()
        await stream.until(lambda health: health["runs"]["count"] == 1)
        await cast.agent.do("signalsRecord", signals=[signal("USE", "SKILL", "pdf")])
        assert await stream.until(lambda health: health["signals"]["total"]) == await folders.health(
            selection
        )
