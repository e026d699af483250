"""Through any operation: credentials are replaced, odd text is harmless, and the rest is kept."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import text

from nightdesk.domain.slugs import slugify
from nightdesk.infra.tables import Table
from tests.support.caller import until

KEY = "ghp_" + "Zq3dE5gH7jK9mN1pQ3sT5vX7zA9cE1gI3kM5"
MARKER = "[redacted:github_token]"


async def test_a_credential_is_stored_nowhere(cast, desk, stores):
    said = f"Used {KEY} today"
    run_id, run = await cast.key.start(agent=said, workflow=said, command=said, idempotencyKey=KEY)
    issue = await run.file(summary=said, detail=said, toolName=said)
    step = {"kind": "OUTPUT", "name": said, "input": said, "output": f"\x1b[32m{KEY}\x1b[0m"}
    notes = {"findings": [{"description": said}], "actions": [{"description": said, "result": said}]}
    await run.do("runFinish", runId=run_id, status="FAILED", error=said, result=said, steps=[step], **notes)
    metrics = {KEY: [said], "password": "hunter2", "own": cast.agent.token}
    report = await cast.agent.submit(
        "id title content metrics", title=said, content=said, summary=said, metrics=metrics
    )
    await cast.owner.do("reportGrade", reportId=report["id"], grade=1, notes=said)
    await cast.owner.do("issueResolve", issueId=issue["id"], note=said)

    assert report["title"] == report["content"] == f"Used {MARKER} today"
    assert report["metrics"] == {
        MARKER: [report["title"]],
        "password": "[redacted:password]",
        "own": "[redacted:nightdesk_token]",
    }
    folder = stores["data_dir"] / "files" / cast.workspace_id
    await until(lambda: len(list(folder.rglob("*.md"))) == 2)
    stored = "".join(f"{path}{path.read_text()}" for path in folder.rglob("*.md"))
    async with desk.read() as uow:
        for name in Table.metadata.tables:
            stored += await uow.db.scalar(text(f"SELECT coalesce(string_agg(t::text, ''), '') FROM {name} t"))
    assert KEY[4:].lower() not in stored.lower()


async def test_other_content_is_kept_byte_for_byte(cast):
    content = "\ufeff  Tabs\t, CRLF\r\n, NUL \0, \x1b[31mred\x1b[0m, 夜勤, 🌙, <script>alert(1)</script>\n\n"
    report = await cast.agent.submit("content downloadUrl", content=content)
    assert report["content"] == content
    assert (await cast.owner.get(report["downloadUrl"])).content == content.encode()


@pytest.mark.parametrize(
    "odd",
    ["../../x", "<script>alert(1)</script>", "a\0b", "half \ud83d pair", "...", "夜" * 100, "%2e%2e/x?y#z"],
    ids=range(7),
)
async def test_odd_text_is_stored_harmlessly(cast, odd):
    report = await cast.agent.submit(
        "title filePath downloadUrl", title=odd, content=odd, summary=odd, metrics={odd: odd}
    )
    assert report["title"] == re.sub("[\0\ud83d]", "\ufffd", odd)
    assert re.fullmatch(r"reports/sentinel/\d{4}-\d\d-\d\d_\d{4}_[\w-]+\.md", report["filePath"])
    assert (await cast.owner.get(report["downloadUrl"])).status_code == 200
    assert (await cast.agent.file("summary", summary=odd, detail=odd, toolName=odd))["summary"] == report[
        "title"
    ]


@pytest.mark.parametrize(
    ("values", "rule"),
    [
        ({"title": "x" * 256}, "title must be at most 255 characters, and has 256"),
        ({"title": " \n"}, "title is required, and must not be blank"),
        ({"summary": "x" * 501}, "summary must be at most 500 characters, and has 501"),
        ({"metrics": [1]}, "metrics must be a valid dictionary"),
        ({"metrics": {"a": [[[[[[[[1]]]]]]]]}}, "metrics must be nested at most 8 levels deep"),
        ({"metrics": {"a": "x" * 70_000}}, "metrics must be at most 65536 characters as JSON"),
        ({"metrics": {"a": float("nan")}}, "metrics must hold finite numbers only"),
    ],
    ids=range(7),
)
async def test_bad_input_is_refused_with_its_rule_and_leaves_nothing(cast, values, rule):
    report = {"agent": "Newcomer", "title": "T", "content": "C", "type": "AUDIT", "status": "OK"}
    assert await cast.key.refused("reportSubmit", **report | values) == ("INVALID", rule)
    assert await cast.workspace('runs { totalCount } agent(name: "Newcomer") { id }') == {
        "runs": {"totalCount": 0},
        "agent": None,
    }


async def test_a_wrong_enum_is_refused_by_name(cast):
    mutation = "mutation($input: IssueReportInput!) { issueReport(input: $input) { issue { id } } }"
    code, message = await cast.agent.error(mutation, input={"summary": "S", "detail": "D", "kind": "WEATHER"})
    assert code == "INVALID" and "WEATHER" in message and "IssueKind" in message


@given(st.text())
def test_a_slug_is_safe_in_a_path_and_is_its_own_slug(name):
    slug = slugify(name)
    assert not re.search(r"[/\\.\s\0%?#@]|^-|-$|--", slug)
    assert len(slug.encode()) <= 96
    assert slugify(slug) == slug


def test_a_slug_keeps_any_script():
    assert [slugify(name) for name in ("Ночной отчёт", "रात की रिपोर्ट", "Ｑ１ Café!")] == [
        "ночной-отчёт",
        "रात-की-रिपोर्ट",
        "q1-café",
    ]


@pytest.mark.parametrize("time", ["2026-01-01T02:00:00", "0001-01-01T00:00:00+14:00"])
async def test_a_time_with_no_zone_or_long_past_is_refused(cast, time):
    code, message = await cast.agent.refused("runStart", startedAt=time)
    assert code == "INVALID" and message.startswith("startedAt must")


@pytest.mark.parametrize("metrics", [{"k" * 20_000: ["v"] * 500}, {"a": [["v"] * 1000] * 500}], ids=range(2))
async def test_metrics_cost_no_more_searching_than_their_limit_allows(cast, monkeypatch, metrics):
    searched = []
    monkeypatch.setattr("nightdesk.domain.inputs.redact", lambda text: searched.append(len(text)) or text)
    report = {"title": "Figures", "content": "None.", "type": "STANDUP", "status": "OK"}
    await cast.agent.attempt("reportSubmit", **report, metrics=metrics)
    assert 0 < sum(searched) < 500_000
