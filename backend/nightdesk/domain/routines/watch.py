"""The round that notices silence. It runs every few seconds, and does nothing that it cannot repeat."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import select, update

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.desk import Uow
from nightdesk.domain.routines.escalation import raise_missed_again
from nightdesk.domain.routines.misses import record_misses
from nightdesk.domain.routines.timeouts import end_overdue_runs
from nightdesk.domain.runs.lifecycle import announce, ask_for_review
from nightdesk.domain.runs.models import Run
from nightdesk.domain.traces.waiting import end_quiet_runs
from nightdesk.infra.tables import among, one_of

_WAITING = select(Run.id).where(Run.unreviewed).limit(5000).with_for_update(key_share=True, skip_locked=True)
_TAKE = update(Run).where(one_of(Run.id, "ids")).values(unreviewed=False).returning(Run.id, Run.workspace_id)


async def keep_watch(uow: Uow) -> None:
    missed = await record_misses(uow)
    ended = [*missed, *await end_quiet_runs(uow), *await end_overdue_runs(uow)]
    for (organisation_id, _), runs in (await _by_workspace(uow, ended)).items():
        announce(uow, organisation_id, runs)

    if waiting := await uow.rows(_WAITING):
        taken = await uow.rows(_TAKE, ids=[id for (id,) in waiting])
        for (organisation_id, _), rows in (await _by_workspace(uow, taken)).items():
            ask_for_review(uow, organisation_id, sorted(row.id for row in rows))

    # Last, and in one order, because it takes each workspace's lock.
    for run in sorted(missed, key=lambda run: run.workspace_id):
        await raise_missed_again(uow, run)


async def _by_workspace(uow: Uow, runs: Sequence[Any]) -> dict[tuple[str, str], list[Any]]:
    groups = defaultdict(list)
    for run in runs:
        groups[run.workspace_id].append(run)
    workspaces = select(Workspace.organisation_id, Workspace.id).where(among(Workspace.id, groups))
    return {(owner, id): groups[id] for owner, id in await uow.db.execute(workspaces)} if groups else {}
