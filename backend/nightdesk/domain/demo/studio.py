"""Gives the demo a synced folder, eval results, and signals on its runs."""

from datetime import timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from sqlalchemy import select

from nightdesk.definitions import Kind, scan
from nightdesk.definitions.entries import entry_of
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.demo.definitions import FILES, LATER_EDIT
from nightdesk.domain.demo.edits import apply_later_edit, propose_a_fix
from nightdesk.domain.desk import Uow
from nightdesk.domain.health.evals import EvalResultRecordInput, record_eval_result
from nightdesk.domain.items.syncing import sync_folder
from nightdesk.domain.items.uploads import FolderSyncInput
from nightdesk.domain.runs.models import Run
from nightdesk.domain.signals.models import SignalKind
from nightdesk.domain.signals.recording import SignalInput, add_signals

# The eval, its passes, its cases, and how many days ago it ran.
_RESULTS = [
    *[("triage-labels", 4, 4, 23), ("triage-labels", 3, 4, 9)],
    *[("outage-calls", 1, 2, 25), ("outage-calls", 2, 2, 16), ("outage-calls", 2, 2, 2)],
    *[("brief-quality", 1, 3, 18), ("brief-quality", 3, 3, 11), ("brief-quality", 2, 3, 4)],
]
# By agent: what its runs signal, and how likely each is.
_HABITS = {
    "sentinel": [(SignalKind.USE, Kind.SKILL, "incident-report", 0.1)],
    "market-researcher": [
        (SignalKind.USE, Kind.SKILL, "cite-sources", 0.9),
        (SignalKind.REVISE, Kind.RULE, "sourced-claims", 0.3),
    ],
    "support-triage": [
        (SignalKind.USE, Kind.SKILL, "ticket-labels", 0.9),
        (SignalKind.REDACTION, Kind.GUARDRAIL, "customer-details", 0.5),
    ],
    "newsletter-writer": [(SignalKind.USE, Kind.SKILL, "house-style", 1.0)],
    "backup-verifier": [(SignalKind.DENIAL, Kind.GUARDRAIL, "permissions", 0.15)],
}


async def fill_studio(uow: Uow, actor: Actor, workspace: Workspace) -> None:
    today = uow.now
    for days_ago, files in (30, FILES), (6, FILES | LATER_EDIT):
        uow.now = today - timedelta(days=days_ago)
        if files is not FILES:
            await apply_later_edit(uow, actor, workspace)
        await sync_folder(uow, actor, _upload(workspace, files))
    for name, passed, cases, days_ago in _RESULTS:
        uow.now = today - timedelta(days=days_ago)
        result = EvalResultRecordInput(workspace=workspace.slug, eval=name, passed=passed, cases=cases)
        await record_eval_result(uow, actor, result)
    uow.now = today
    await propose_a_fix(uow, actor, workspace)

    dice = Random(7)
    runs = select(Run).filter_by(workspace_id=workspace.id).order_by(Run.started_at)
    for run in (await uow.db.scalars(runs)).all():
        signals = [
            SignalInput(kind=kind, item_kind=item_kind, item_name=name, occurred_at=run.started_at)
            for kind, item_kind, name, chance in _HABITS.get(run.agent.handle, [])
            if dice.random() < chance
        ]
        await add_signals(uow, run.agent, run.id, signals)


def _upload(workspace: Workspace, files: dict[str, str]) -> FolderSyncInput:
    with TemporaryDirectory() as empty:
        scanned = scan(Path(empty), edits=files)
    items, others = list(map(entry_of, scanned.items)), list(map(entry_of, scanned.support_files))
    return FolderSyncInput.parse(
        {"workspace": workspace.slug, "name": "shop", "items": items, "support_files": others}
    )
