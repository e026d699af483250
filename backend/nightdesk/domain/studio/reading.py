"""Reading edits. Like the definitions that they change, they are for people."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from nightdesk.domain.access.rights import Actor, Right, visible
from nightdesk.domain.desk import Uow
from nightdesk.domain.paging import Listing
from nightdesk.domain.studio.models import Edit, EditStatus


def list_edits(
    actor: Actor, workspace_id: str, *, item_id: str | None = None, status: EditStatus | None = None
) -> Listing[Edit]:
    actor.require(Right.REVIEW, workspace_id)
    exact = {name: value for name, value in {"item_id": item_id, "status": status}.items() if value}
    edits = select(Edit).where(visible(actor, Edit, workspace_id)).filter_by(**exact)
    return Listing(edits, (Edit.created_at, Edit.id))


async def edits_of_turns(uow: Uow, actor: Actor, turn_ids: Collection[str]) -> Sequence[Edit]:
    query = select(Edit).where(Edit.turn_id.in_(turn_ids), visible(actor, Edit))
    return (await uow.db.scalars(query.order_by(Edit.created_at))).all()
