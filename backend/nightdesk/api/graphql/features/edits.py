import asyncio
from collections.abc import Sequence
from datetime import datetime
from types import SimpleNamespace
from typing import Any

import strawberry

from nightdesk.api.graphql.connections import After, First, Slice, connection_of
from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.accounts import User
from nightdesk.api.graphql.features.common import InWorkspace
from nightdesk.api.graphql.fields import described, expose, later, object_type, resolves
from nightdesk.api.graphql.mutations import Payload, mutation, result
from nightdesk.definitions.editing import patches
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Right
from nightdesk.domain.items.models import Folder, Item, ItemVersion
from nightdesk.domain.people.accounts import find_users
from nightdesk.domain.studio import applying, deciding, impact, models, sources
from nightdesk.domain.studio.models import EditStatus
from nightdesk.domain.studio.proposing import propose_edit
from nightdesk.domain.studio.reading import list_edits
from nightdesk.domain.studio.versions import diffs_of

expose(EditStatus, applying.EditOutcome)


@object_type
class Patch:
    """An edit for `git apply`, with the line ends of its file."""

    text: str = described("A unified diff. Its paths are relative to the synced folder.")
    lacks_context: bool = described("Whether it borders on a secret's line, and so needs `--unidiff-zero`.")


@object_type
class Edit(InWorkspace):
    """A proposed change to a definition's file. Once applied, it is a checkpoint. For people only."""

    status: EditStatus = described("Where it stands.")
    path: str = described("Its file, relative to the folder.")
    summary: str | None = described("What it is for.")
    diff: str = described("A unified diff with LF line ends, in which no secret's line appears.")
    reason: str | None = described("Why it is in conflict, or why its folder holds it back.")
    privilege: str | None = described("What it changes that runs or grants rights. Its folder decides.")
    by_coach: bool = described("Whether the coach wrote it.")
    approved_at: datetime | None = described("When it was approved.")
    applied_at: datetime | None = described("When it was written.")
    undone_at: datetime | None = described("When it was undone.")

    @resolves(later("HealthItem", "items"))
    @staticmethod
    async def item(root: models.Edit, info: Info) -> Item | None:
        """The definition that it changes."""
        return await info.context.find(Item, root.item_id)

    @resolves(later("ItemFinding", "items", many=True) | None)
    @staticmethod
    def findings(root: models.Edit) -> list[SimpleNamespace] | None:
        """The scanner's on the result, less those on other files. Null where it cannot be read alone."""
        return None if root.findings is None else [SimpleNamespace(**finding) for finding in root.findings]

    @resolves(Patch)
    @staticmethod
    async def patch(root: models.Edit, info: Info) -> patches.Patch:
        """For applying it by hand."""
        info.context.spend_content(len(root.before) + len(root.after))
        saved = {"crlf": root.crlf, "bom": root.bom}
        return await asyncio.to_thread(patches.patch_of, root.path, root.before, root.after, **saved)

    @resolves(User | None)
    @staticmethod
    async def proposed_by(root: models.Edit, info: Info) -> object:
        """Who wrote it, or asked the coach."""
        return await info.context.load(find_users, root.proposed_by_id)

    @resolves(User | None)
    @staticmethod
    async def decided_by(root: models.Edit, info: Info) -> object:
        """Who approved or rejected it."""
        return await info.context.load(find_users, root.decided_by_id)


@object_type
class EditOrder:
    """What a folder is asked to write. It checks all of it for itself."""

    id: strawberry.ID = described("The edit.")
    path: str = described("The file, relative to the folder.")
    undo: bool = described("Whether to go from `after` back to `before`.")
    before: str = described("The redacted text that the edit was made from.")
    after: str = described("The redacted text that it makes.")
    line_ends: str | None = described("Those that the folder reported when it wrote the edit.")


@object_type
class ItemSource:
    """The whole file that an item is in, which is what an edit changes."""

    content: str = described("Secrets redacted, with LF line ends.")
    version: str = described("The SHA-256 of `content`.")
    editable: bool = described("False for a file that is too large to edit here.")
    secret_lines: list[int] = described("The lines, from 1, that an edit must leave alone.")


@object_type
class Applier:
    """A `sync --apply` that is at work in a folder."""

    privileged: bool = described("Whether it also writes edits to what runs or grants rights.")


@object_type
class VersionImpact:
    """How the runs went that started while one version stood."""

    version: later("ItemVersion", "items") = described("The version.")  # type: ignore[valid-type]
    until: datetime | None = described("When the next version came.")
    run_count: int = described("Its runs, less the skipped ones.")
    ended_run_count: int = described("Those that have ended, which `successRate` is of.")
    success_rate: float | None = described("From 0 to 1.")
    priced_run_count: int = described("Those whose cost is known, which `costPerRunUsd` is of.")
    cost_per_run_usd: float | None = described("The average.")
    graded_run_count: int = described("Those with a graded report, which `averageGrade` is of.")
    average_grade: float | None = described("From 1 to 5, as people gave it.")
    judge_score: float | None = described("From 1 to 5: the judge's latest on this text.")


@strawberry.type
class OnItem:
    @resolves(ItemSource | None)
    @staticmethod
    async def source(root: Item, info: Info) -> sources.Source | None:
        """Null where its file is gone, or could not be read."""
        source = (await info.context.gather(sources.sources_of, root)).get(root.id)
        info.context.spend_content(len(source.content) if source else 0)
        return source

    @resolves(connection_of(Edit))
    @staticmethod
    async def edits(root: Item, info: Info, first: First = None, after: After = None) -> Slice:
        """Its proposals and checkpoints, newest first."""
        return Slice(list_edits(await info.context.actor(), root.workspace_id, item_id=root.id), first, after)

    @resolves(list[VersionImpact])
    @staticmethod
    async def impact(root: Item, info: Info) -> Sequence[impact.Impact]:
        """Whether each of its 20 latest versions helped, newest first."""
        return await info.context.read(impact.impacts_of, root)


@strawberry.type
class OnVersion:
    @resolves(str | None)
    @staticmethod
    async def diff(root: ItemVersion, info: Info) -> str | None:
        """From the version before it, or from nothing. Null where either is too large to compare."""
        diff = (await info.context.gather(diffs_of, root)).get(root.id)
        info.context.spend_content(len(diff or ""))
        return diff


@strawberry.type
class OnFolder:
    @resolves(Applier | None)
    @staticmethod
    async def applier(root: Folder, info: Info) -> models.Applier | None:
        """Null unless it asked for approved edits in the last 30 seconds."""
        return (await info.context.gather(applying.appliers_of, root.id)).get(root.id)


@strawberry.type
class OnWorkspace:
    @resolves(connection_of(Edit))
    @staticmethod
    async def edits(
        root: Workspace,
        info: Info,
        first: First = None,
        after: After = None,
        status: EditStatus | None = None,
    ) -> Slice:
        """Its proposals and checkpoints, newest first. For people only."""
        return Slice(list_edits(await info.context.actor(), root.id, status=status), first, after)


@object_type
class EditPayload(Payload):
    edit = result(Edit, "The edit.")


@object_type
class EditOrdersPayload(Payload):
    orders = result(list[EditOrder], "At most ten.")


@object_type
class EditSettlePayload(Payload):
    edit_id = result(strawberry.ID, "The edit.")


@strawberry.type
class Query:
    @resolves(Edit | None)
    @staticmethod
    async def edit(info: Info, id: strawberry.ID) -> Any:
        """Null where it does not exist or you may not see it."""
        edit = await info.context.find(models.Edit, id)
        return edit if edit and (await info.context.actor()).may(Right.REVIEW, edit.workspace_id) else None


@strawberry.type
class Mutation:
    edit_propose = mutation(propose_edit, EditPayload)
    edit_approve = mutation(deciding.approve_edit, EditPayload)
    edit_reject = mutation(deciding.reject_edit, EditPayload)
    edit_undo = mutation(deciding.undo_edit, EditPayload)
    edits_fetch = mutation(applying.fetch_edits, EditOrdersPayload)
    edit_settle = mutation(applying.settle_edit, EditSettlePayload)
