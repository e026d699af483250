from collections.abc import Sequence
from datetime import datetime
from types import SimpleNamespace
from typing import Annotated, Any

import strawberry

from nightdesk.api.graphql.connections import After, First, Slice, connection_of
from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features import edits, verdicts
from nightdesk.api.graphql.features.common import InWorkspace, ViewUrl, view_url_of
from nightdesk.api.graphql.features.signals import Signal
from nightdesk.api.graphql.fields import described, later, object_type, resolves
from nightdesk.api.graphql.inputs import input_type, values_of
from nightdesk.api.graphql.mutations import DeletePayload, Payload, mutation, result
from nightdesk.definitions import Applies, Kind, Severity, SkillType, Status, Tool
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Right
from nightdesk.domain.health.facts import ItemFacts, facts_of
from nightdesk.domain.health.signalling import list_signals
from nightdesk.domain.items import models
from nightdesk.domain.items.linking import link_item
from nightdesk.domain.items.reading import (
    HealthItemFilter,
    contents_of,
    find_version,
    list_folders,
    list_items,
    list_versions,
)
from nightdesk.domain.items.syncing import remove_folder, sync_folder
from nightdesk.domain.items.uploads import TraitsInput

for enum, name, description in [
    (Tool, "ItemTool", "Whose rules a file is read by."),
    (Status, "ItemStatus", "BROKEN has a problem, FRAGILE has a warning, and UNCHECKED could not be read."),
    (Severity, "ItemFindingSeverity", "With a PROBLEM its own tool would not load it; a WARNING is fragile."),
    (SkillType, "SkillType", "It lists other skills, has scripts, has references, or is one file."),
    (Applies, "RuleApplies", "When a rule reaches an agent."),
]:
    strawberry.enum(enum, name=name, description=description)


@object_type
class Folder(edits.OnFolder, InWorkspace):
    """A folder of definitions that is synced to a workspace."""

    name: str = described("Its name on disk, unless the sync gave another.")
    synced_at: datetime = described("When it was last synced.")


@object_type
class ItemFinding:
    """Something that the scanner found in a definition."""

    severity: Severity = described("How much it matters.")
    code: str = described("What sort of finding it is, such as `missing-field`.")
    message: str = described("What is wrong.")
    line: int = described("The line of the file, from 1.")


@object_type
class ItemReference:
    """An item that a definition names."""

    kind: Kind = described("Its kind.")
    name: str = described("Its name.")
    key: str | None = described("Its key. Null where the folder holds no such item.")


@object_type
class ItemTraits:
    """What an item's file says of it. Null where its kind has no such trait, or the file does not say."""

    display_name: str | None = described("An agent's name for people.")
    model: str | None = described("An agent's model.")
    tools: list[str] | None = described("An agent's tools. Null allows them all.")
    skill_type: SkillType | None = described("A skill's type.")
    command: bool | None = described("Whether a skill is a command.")
    gate: bool | None = described("Whether a rule is a gate, and not an instruction.")
    applies: Applies | None = described("When a rule applies.")
    paths: list[str] | None = described("The paths that a rule applies to.")
    agents: list[str] | None = described("The agents that a rule, guardrail or eval is for. Empty for all.")
    can_block: bool | None = described("Whether a guardrail can stop what it sees.")
    event: str | None = described("The event or stage that a guardrail sees.")
    builtin: bool | None = described("Whether a guardrail is built in.")
    enabled: bool | None = described("Whether a guardrail or a worker is on.")
    cases: int | None = described("How many cases an eval has.")
    steps: list[str] | None = described("A workflow's steps.")
    schedules: list[str] | None = described("A worker's schedules, in cron or in its file's own words.")
    timezone: str | None = described("The zone of a worker's schedules.")


async def _content(row: models.Item | models.ItemVersion, info: Info) -> str | None:
    content = (await info.context.gather(contents_of, row)).get(row.id)
    info.context.spend_content(len(content or ""))
    return content


@object_type
class ItemVersion(edits.OnVersion, InWorkspace):
    """What an item was from `createdAt` until its next version."""

    version: str = described("The SHA-256 of its content.")

    @resolves(str | None)
    @staticmethod
    async def content(root: models.ItemVersion, info: Info) -> str | None:
        """The definition as it was, secrets redacted."""
        return await _content(root, info)


@object_type
class HealthItem(edits.OnItem, verdicts.OnItem, InWorkspace):
    """One definition in a synced folder. For people only."""

    kind: Kind = described("Which of the seven kinds it is.")
    name: str = described("Its name in its own tool.")
    description: str | None = described("What its file says that it is for.")
    tool: Tool = described("Whose rules its file is read by.")
    folder: Folder = described("The folder that it is in.")
    key: str = described("Its path, or `path#part`: unique in the folder.")
    path: str = described("Its file, relative to the folder.")
    part: str | None = described("Which of the file's items it is, where the file can hold several.")
    line: int = described("The line of the file where it begins.")
    aliases: list[str] = described("Other paths that lead to the same text.")
    plugin: str | None = described("The plugin that holds it.")
    personal: bool = described("Whether its file is one person's, such as `settings.local.json`.")
    status: Status = described("Whether its own tool would load it.")
    secrets: list[str] = described("The names of the secrets that it refers to.")
    version: str | None = described("The SHA-256 of `content`, so it changes whenever the definition does.")
    changed_at: datetime = described("When this version was synced.")
    removed_at: datetime | None = described("When a sync found its file gone.")
    linked_agent_id: strawberry.ID | None = described("The agent that it was linked to by hand.")

    @resolves(str | None)
    @staticmethod
    async def content(root: models.Item, info: Info, version: str | None = None) -> str | None:
        """The definition as synced, secrets redacted; or an earlier `version`, where it had that one."""
        row = root if version is None else await info.context.read(find_version, root, version)
        return await _content(row, info) if row else None

    @resolves(list[ItemFinding])
    @staticmethod
    def findings(root: models.Item) -> list[SimpleNamespace]:
        """Its problems, warnings and notes, by line."""
        return [SimpleNamespace(**finding) for finding in root.findings]

    @resolves(list[ItemReference])
    @staticmethod
    def references(root: models.Item) -> list[SimpleNamespace]:
        """The items that it names."""
        return [SimpleNamespace(**reference) for reference in root.references]

    @resolves(ItemTraits)
    @staticmethod
    def traits(root: models.Item) -> SimpleNamespace:
        """What its file says of it."""
        return SimpleNamespace(**dict.fromkeys(TraitsInput.model_fields) | root.traits)

    @resolves(later("ItemFacts", "health"))
    @staticmethod
    async def facts(root: models.Item, info: Info) -> ItemFacts | None:
        """What the workspace's records say of it."""
        return (await info.context.gather(facts_of, root)).get(root.id)

    @resolves(connection_of(ItemVersion))
    @staticmethod
    def versions(root: models.Item, first: First = None, after: After = None) -> Slice:
        """Newest first."""
        return Slice(list_versions(root), first, after)

    @resolves(connection_of(Signal))
    @staticmethod
    async def signals(root: models.Item, info: Info, first: First = None, after: After = None) -> Slice:
        """The signals that name it, newest first."""
        return Slice(list_signals(await info.context.actor(), root), first, after)

    @resolves(str)
    @staticmethod
    def view_url(root: models.Item, info: Info) -> ViewUrl:
        """Its page in the app."""
        return view_url_of(root, info, "studio/items")


@object_type
class HealthItemPayload(Payload):
    item = result(HealthItem, "The item.")


@object_type
class FolderSyncPayload(Payload):
    missing = result(
        list[str], "Digests in `unchanged` that are not held. If any, nothing was stored.", "missing"
    )
    folder_id = result(strawberry.ID, "The folder, once it is stored.", "folder_id")
    added = result(int, "How many items are new.", "added")
    changed = result(int, "How many items changed.", "changed")
    removed = result(int, "How many items are gone.", "removed")


@strawberry.type
class OnWorkspace:
    @resolves(connection_of(HealthItem))
    @staticmethod
    async def health_items(
        root: Workspace,
        info: Info,
        first: First = None,
        after: After = None,
        kind: Kind | None = None,
        filter: Annotated[Any, strawberry.argument(graphql_type=input_type(HealthItemFilter) | None)] = None,
    ) -> Slice:
        """Its definitions, by name. For people only."""
        parsed = HealthItemFilter.parse(values_of(filter) or {})
        return Slice(list_items(await info.context.actor(), root.id, kind, parsed), first, after)

    @resolves(list[Folder])
    @staticmethod
    async def folders(root: Workspace, info: Info) -> Sequence[models.Folder]:
        """The folders that are synced to it, by name. For people only."""
        return await info.context.read(list_folders, root.id)


@strawberry.type
class Query:
    @resolves(HealthItem | None)
    @staticmethod
    async def health_item(info: Info, id: strawberry.ID) -> models.Item | None:
        """Null where it does not exist or you may not see it."""
        item = await info.context.find(models.Item, id)
        return item if item and (await info.context.actor()).may(Right.REVIEW, item.workspace_id) else None


@strawberry.type
class Mutation:
    folder_sync = mutation(sync_folder, FolderSyncPayload)
    folder_remove = mutation(remove_folder, DeletePayload)
    health_item_link = mutation(link_item, HealthItemPayload)
