from nightdesk.domain.access.models import Workspace
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.issues.raising import filed_its_own, raise_issue, resolve_raised

MISSED = {"summary": "Missed its run at 07:30", "detail": "Nothing came."}
INBOX = "{ inbox { issueCount issues { summary occurrenceCount isRegression agentId agent { name } } } }"


async def raised(desk, model, id, cause="missed_run", **values):
    async with desk.write() as uow:
        return await raise_issue(uow, await uow.db.get(model, id), cause, **MISSED | values)


async def recovered(desk, model, id, *causes):
    async with desk.write() as uow:
        return await resolve_raised(uow, await uow.db.get(model, id), causes)


async def test_a_raised_issue_groups_resolves_in_nightdesks_name_and_regresses(desk, cast):
    issue = await raised(desk, Agent, cast.agent.id)
    await raised(desk, Agent, cast.agent.id, summary="Missed its run at 08:30")
    await raised(desk, Agent, cast.colleague.id)
    await cast.agent.file()

    assert await recovered(desk, Agent, cast.agent.id, "failed_run") == 0
    assert await recovered(desk, Agent, cast.agent.id, "missed_run", "failed_run") == 1
    found = "query($id: ID!) { issue(id: $id) { status occurrenceCount resolvedBy { id } } }"
    assert await cast.owner.query(found, id=issue.id) == {
        "status": "RESOLVED",
        "occurrenceCount": 2,
        "resolvedBy": None,
    }
    assert (await cast.owner.query(INBOX))["issueCount"] == 2

    again = await raised(desk, Agent, cast.agent.id)
    assert (again.id, again.is_regression) == (issue.id, True)


async def test_an_issue_of_the_workspace_has_a_stand_in_that_is_on_no_roster(desk, cast):
    for free in ("900 MB", "1.5 GB"):
        await raised(desk, Workspace, cast.workspace_id, "low_disk", summary=f"Only {free} is free")
    [issue] = (await cast.owner.query(INBOX))["issues"]
    assert (issue["agent"], issue["agentId"], issue["occurrenceCount"]) == ({"name": "Nightdesk"}, None, 2)
    assert await cast.workspace("agents { name }") == [{"name": "Scout"}, {"name": "Sentinel"}]
    assert await recovered(desk, Workspace, cast.workspace_id, "low_disk") == 1


async def test_a_run_counts_once_for_a_cause_and_that_is_not_an_issue_of_its_own(desk, cast):
    run_id, in_run = await cast.agent.start()
    for _ in range(2):
        assert (await raised(desk, Agent, cast.agent.id, run_id=run_id)).occurrence_count == 1
    async with desk.read() as uow:
        assert not await filed_its_own(uow, run_id)
        await in_run.file()
        assert await filed_its_own(uow, run_id)


async def test_raised_issues_are_outside_the_cap(desk, cast, monkeypatch):
    monkeypatch.setattr("nightdesk.domain.issues.grouping.MAX_OPEN_ISSUES", 1)
    await raised(desk, Agent, cast.agent.id)
    await cast.agent.file()
    await raised(desk, Agent, cast.colleague.id)
    assert (await cast.owner.query(INBOX))["issueCount"] == 3


async def test_nothing_is_raised_in_the_demo(desk, cast):
    async with desk.write() as uow:
        (await uow.db.get(Workspace, cast.workspace_id)).is_demo = True
    assert await raised(desk, Agent, cast.agent.id) is None
    assert (await cast.owner.query(INBOX))["issueCount"] == 0
