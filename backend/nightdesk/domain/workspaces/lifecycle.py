"""Creating, changing, finding and deleting workspaces."""

from collections.abc import Sequence
from itertools import count

from sqlalchemy import bindparam, delete, func, select

from nightdesk.domain.access.models import Operator, OperatorRole, Organisation, Token, Visibility, Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch, visible
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById, Id, Input, Name
from nightdesk.domain.refusals import Conflict, Invalid, LimitReached
from nightdesk.domain.slugs import slugify
from nightdesk.domain.snapshots import Snapshots
from nightdesk.infra.ids import new_id
from nightdesk.infra.tables import one_of

MAX_WORKSPACES = 500
PURGE = "purge_workspace"


class WorkspaceCreateInput(Input):
    name: Name
    """Its slug is made from this, and never changes."""
    visibility: Visibility = Visibility.OPEN
    """Open by default."""


class WorkspaceUpdateInput(Input):
    workspace_id: Id
    name: Name | None = None
    visibility: Visibility | None = None


async def create_workspace(uow: Uow, actor: Actor, input: WorkspaceCreateInput) -> Workspace:
    """Makes a workspace, with you as its admin."""
    user_id = actor.require_member()
    wanted = slugify(input.name)
    if not wanted:
        raise Invalid("name must hold a letter or a digit", field="name")
    await lock_organisation(uow, actor.organisation_id)
    others = select(Workspace).where(Workspace.organisation_id == actor.organisation_id)
    taken = {other.slug: other for other in await uow.db.scalars(others)}
    if len(taken) >= MAX_WORKSPACES:
        raise LimitReached(f"this organisation already has {MAX_WORKSPACES} workspaces")
    twin = taken.get(wanted)
    # A twin that the caller may not see is not given away: the new one takes a suffix.
    if twin and actor.may(Right.READ, twin.id) and twin.name.lower() == input.name.lower():
        raise Conflict(f"there is already a workspace named {twin.name}", field="name")
    slugs = (wanted if number == 1 else slugify(f"{wanted[:22]} {number}") for number in count(1))

    workspace = Workspace(
        id=new_id("wsp"),
        created_at=uow.now,
        organisation_id=actor.organisation_id,
        slug=next(slug for slug in slugs if slug not in taken),
        name=input.name,
        visibility=input.visibility,
    )
    uow.db.add(workspace)
    await uow.db.flush()
    uow.db.add(Operator(workspace_id=workspace.id, user_id=user_id, role=OperatorRole.ADMIN))
    uow.changed(Subject.ACCESS, actor.organisation_id)
    return workspace


async def update_workspace(uow: Uow, actor: Actor, input: WorkspaceUpdateInput) -> Workspace:
    """Renames a workspace, or makes it open or private. What is left out stays as it is."""
    workspace = await fetch(uow, actor, Workspace, input.workspace_id, Right.ADMINISTER)
    workspace.name = input.name or workspace.name
    workspace.visibility = input.visibility or workspace.visibility
    uow.changed(Subject.ACCESS, actor.organisation_id)
    return workspace


async def delete_workspace(uow: Uow, actor: Actor, input: ById) -> str:
    """Deletes a workspace for good, with its agents, runs, reports, files and issues."""
    workspace = await fetch(uow, actor, Workspace, input.id, Right.ADMINISTER)
    # From now on nobody sees it, and its slug is free. Its rows may be millions, so a job removes them.
    workspace.visibility, workspace.slug = Visibility.PRIVATE, workspace.id
    for model in (Operator, Token):
        await uow.db.execute(delete(model).filter_by(workspace_id=workspace.id))
    uow.enqueue(PURGE, actor.organisation_id, workspace_id=workspace.id)
    uow.changed(Subject.ACCESS, actor.organisation_id)
    return workspace.id


async def purge_workspace(uow: Uow, workspace_id: str) -> None:
    await uow.db.execute(delete(Workspace).filter_by(id=workspace_id))
    await uow.desk.files.delete_folder(workspace_id)


_BY_SLUG = Snapshots(
    Workspace, select(Workspace).where(one_of(Workspace.id, "seen"), Workspace.slug == bindparam("slug"))
)


async def find_workspace(uow: Uow, actor: Actor, slug: str) -> Workspace | None:
    return next(iter(await _BY_SLUG.read(uow, seen=actor.workspace_ids(), slug=slugify(slug))), None)


async def list_workspaces(uow: Uow, actor: Actor) -> Sequence[Workspace]:
    query = select(Workspace).where(visible(actor, Workspace))
    return (await uow.db.scalars(query.order_by(Workspace.is_demo, func.lower(Workspace.name)))).all()


async def lock_organisation(uow: Uow, organisation_id: str) -> Organisation:
    """Takes turns with others who change its people or workspaces. Taken before a workspace's lock."""
    return await uow.db.get_one(Organisation, organisation_id, with_for_update={"key_share": True})
