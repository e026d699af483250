"""Plays thirty nights through the real operations, with the clock set back."""

from datetime import datetime, timedelta
from random import Random

from sqlalchemy import select

from nightdesk.domain.access.models import Member, Operator, Workspace
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.agents.roster import add_agent
from nightdesk.domain.demo.cast import CAST, Character
from nightdesk.domain.demo.conversation import fill_conversation
from nightdesk.domain.demo.deliveries import fill_deliveries
from nightdesk.domain.demo.routines import fill_routines
from nightdesk.domain.demo.studio import fill_studio
from nightdesk.domain.demo.verdicts import fill_verdicts
from nightdesk.domain.desk import Uow
from nightdesk.domain.issues.filing import IssueReportInput, report_issue
from nightdesk.domain.issues.resolving import IssueResolveInput, resolve_issue
from nightdesk.domain.reports.grading import ReportGradeInput, grade_report
from nightdesk.domain.reports.submitting import ReportSubmitInput, submit_report
from nightdesk.domain.runs.lifecycle import RunFinishInput, RunStartInput, finish_run, start_run
from nightdesk.domain.workspaces.lifecycle import WorkspaceCreateInput, create_workspace

DAYS = 30
_NOTES = {
    2: "Too vague to act on. Name the numbers.",
    3: "Right, but put the conclusion first.",
    5: "Clear and short.",
}


async def fill_demo(uow: Uow, admin: Member) -> None:
    """Does nothing where the organisation already has its demo."""
    demos = select(Workspace.id).filter_by(organisation_id=admin.organisation_id, is_demo=True)
    # One that is being deleted has no operators.
    if await uow.db.scalar(demos.join(Operator)):
        return
    today = uow.now
    uow.now = today - timedelta(days=DAYS)
    founder = Actor(admin.organisation_id, user_id=admin.user_id)
    workspace = await create_workspace(uow, founder, WorkspaceCreateInput(name="Demo"))
    workspace.is_demo = True
    actor = Actor(admin.organisation_id, {workspace.id: ~Right(0)}, user_id=admin.user_id)
    for character in CAST:
        (await add_agent(uow, workspace.id, character.name)).description = character.description

    dice = Random(30)
    starts = [
        (today - timedelta(days=days_ago, hours=hours), days_ago, character)
        for character in CAST
        for days_ago in range(0, DAYS, character.every_days)
        for hours in character.hours_ago
    ]
    for start, days_ago, character in sorted(starts, key=lambda entry: entry[0]):
        await _play(uow, actor, workspace, character, start, days_ago, dice)
    uow.now = today
    await fill_conversation(uow, actor, workspace)
    await fill_deliveries(uow, actor, workspace)
    await fill_routines(uow, actor, workspace)
    await fill_studio(uow, actor, workspace)
    await fill_verdicts(uow, workspace)


async def _play(
    uow: Uow,
    actor: Actor,
    workspace: Workspace,
    character: Character,
    start: datetime,
    days_ago: int,
    dice: Random,
) -> None:
    shift = character.shift(dice, days_ago)
    uow.now = start
    named = {"agent": character.name, "workspace": workspace.slug}
    run = (await start_run(uow, actor, RunStartInput.parse(named | character.start))).run
    in_run = {"run_id": run.id}

    uow.now = start + timedelta(seconds=shift.seconds)
    pace = timedelta(seconds=shift.seconds / len(shift.finish["steps"]))
    steps = [step | {"started_at": start + pace * place} for place, step in enumerate(shift.finish["steps"])]
    issues = [
        await report_issue(uow, actor, IssueReportInput.parse(in_run | issue)) for issue in shift.issues
    ]
    report = (
        await submit_report(uow, actor, ReportSubmitInput.parse(in_run | shift.report))
        if shift.report
        else None
    )
    await finish_run(uow, actor, RunFinishInput.parse(in_run | shift.finish | {"steps": steps}))

    if days_ago < 2:
        return
    uow.now += timedelta(hours=dice.uniform(2, 28))
    for issue in issues:
        await resolve_issue(uow, actor, IssueResolveInput(issue_id=issue.id, note="Raised the limit."))
    if report and dice.random() < 0.8:
        grade = round(dice.triangular(1.6, 5.4, 5 - days_ago / 15))
        notes = _NOTES.get(grade) if dice.random() < 0.4 else None
        await grade_report(uow, actor, ReportGradeInput(report_id=report.id, grade=grade, notes=notes))
