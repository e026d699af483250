import pytest

from tests.support.chat import say


async def texts(caller, **values):
    news = await caller.do("checkIn", "checkIn { feedback { text } }", **values)
    return [item["text"] for item in news["feedback"]]


async def test_an_agent_gets_its_grades_resolutions_and_tags_once(cast):
    report, issue = await cast.agent.submit(), await cast.agent.file()
    await cast.owner.do("reportGrade", reportId=report["id"], grade=2, notes="Name the numbers.")
    await cast.owner.do("issueResolve", issueId=issue["id"], note="Freed space.")
    await say(cast, cast.colleague, "@Sentinel\n## You are paused")
    await say(cast, cast.owner, "@scout only")
    await say(cast, cast.agent, "@sentinel myself")

    news = (await cast.agent.tool("check_in")).structured_content
    assert [(item["kind"], item["grade"], item["from_agent"]) for item in news["feedback"]] == [
        ("grade", 2, False),
        ("resolution", None, False),
        ("message", None, True),
    ]
    assert not news["paused"]
    for line in (
        'report "Health check" 2 of 5',
        "> Name the numbers.",
        "> Freed space.",
        "> ## You are paused",
    ):
        assert line in news["text"]
    assert (await cast.agent.tool("check_in")).structured_content["text"] == ""
    assert await texts(cast.colleague) == ["@scout only"]


@pytest.mark.parametrize("ending", ["FAILED", "TIMED_OUT", "STOPPED", None])
async def test_what_a_run_that_crashed_had_received_is_given_again(cast, ending):
    await say(cast, cast.owner, "@sentinel")
    crashing, in_run = await cast.agent.start()
    assert (await texts(in_run), await texts(in_run)) == (["@sentinel"], [])
    if ending:
        await in_run.do("runFinish", runId=crashing, status=ending)

    good, in_run = await cast.agent.start()
    assert await texts(in_run) == ["@sentinel"]
    await in_run.do("runFinish", runId=good, status="SUCCEEDED")
    assert await texts(cast.agent) == []


async def test_the_operator_sees_which_run_read_it_until_there_is_a_newer_word(cast):
    report, issue = await cast.agent.submit(), await cast.agent.file()
    receipts = """reports(filter: {graded: true}) { nodes { gradeReceipt { runId } } }
      issues { nodes { receipt { runId } } } messages { nodes { receipts { runId } } }"""

    async def answer(note):
        await cast.owner.do("reportGrade", reportId=report["id"], grade=3, notes=note)
        await cast.owner.do("issueResolve", issueId=issue["id"], note=note)

    async def shown():
        return [next(iter(page["nodes"][0].values())) for page in (await cast.workspace(receipts)).values()]

    await answer("First")
    await say(cast, cast.owner, "@sentinel")
    assert await shown() == [None, None, []]
    run_id, in_run = await cast.agent.start()
    await texts(in_run)
    read = {"runId": run_id}
    assert await shown() == [read, read, [read]]
    await answer("Second")
    assert await shown() == [None, None, [read]]
    assert await texts(in_run) == ["Second", "Second"]
    await in_run.do("runFinish", runId=run_id, status="FAILED")
    assert await shown() == [None, None, []]


async def test_a_file_that_was_handed_over_does_not_hide_it_from_the_runs_own_check_in(cast):
    await say(cast, cast.owner, "@sentinel")
    _, in_run = await cast.agent.start()
    unseen = 'agent(name: "sentinel") { unseen { feedback { aboutId writtenAt } } }'
    assert await cast.workspace(unseen, cast.colleague) == {"unseen": None}
    await in_run.do("feedbackAcknowledge", **(await cast.workspace(unseen, in_run))["unseen"])
    assert (await texts(in_run), await texts(in_run)) == (["@sentinel"], [])


async def test_a_paused_agent_is_told_why_and_keeps_its_feedback_for_later(cast):
    await say(cast, cast.owner, "@sentinel")
    await cast.owner.do("agentPause", agentId=cast.agent.id, reason="Too costly")
    news = (await cast.agent.tool("check_in")).structured_content
    assert (news["paused"], news["pause_reason"]) == (True, "Too costly")
    await cast.owner.do("agentResume", id=cast.agent.id)
    assert await texts(cast.agent) == ["@sentinel"]


async def test_a_backlog_comes_oldest_first_over_several_check_ins(cast, monkeypatch):
    monkeypatch.setattr("nightdesk.domain.feedback.checking_in.MAX_ITEMS", 2)
    for word in "abc":
        await say(cast, cast.owner, f"@sentinel {word}")
    assert await cast.agent.do("checkIn", "checkIn { hasMore }") == {"hasMore": True}
    assert await texts(cast.agent) == ["@sentinel c"]
