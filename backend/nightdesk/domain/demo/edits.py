"""Gives the demo a checkpoint, and a proposal to review."""

from sqlalchemy import select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.demo.definitions import FILES, LATER_EDIT
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import ById
from nightdesk.domain.items.models import Item
from nightdesk.domain.studio.applying import EditOutcome, EditSettleInput, settle_edit
from nightdesk.domain.studio.deciding import approve_edit
from nightdesk.domain.studio.models import Edit
from nightdesk.domain.studio.proposing import EditProposeInput, propose_edit

_SENTINEL = ".claude/agents/sentinel.md"


async def apply_later_edit(uow: Uow, actor: Actor, workspace: Workspace) -> None:
    [(path, content)] = LATER_EDIT.items()
    edit = await _propose(uow, actor, workspace, path, content, "Say when a ticket is urgent")
    await approve_edit(uow, actor, ById(id=edit.id))
    await settle_edit(uow, actor, EditSettleInput(edit_id=edit.id, outcome=EditOutcome.WRITTEN))


async def propose_a_fix(uow: Uow, actor: Actor, workspace: Workspace) -> None:
    content = FILES[_SENTINEL].replace("try twice more", "try twice more, ten seconds apart,")
    await _propose(
        uow, actor, workspace, _SENTINEL, content, "Wait between tries, so that a restart is no outage"
    )


async def _propose(
    uow: Uow, actor: Actor, workspace: Workspace, path: str, content: str, summary: str
) -> Edit:
    item = (await uow.db.scalars(select(Item).filter_by(workspace_id=workspace.id, path=path))).one()
    proposal = EditProposeInput(item_id=item.id, base_version=item.version, content=content, summary=summary)
    return await propose_edit(uow, actor, proposal)
