import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.fields import described, expose, later, object_type, resolves
from nightdesk.api.graphql.mutations import Payload, mutation, result
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.files import models
from nightdesk.domain.files.quota import find_storages, set_storage
from nightdesk.domain.files.writing import ContentEncoding, write_file

expose(ContentEncoding)


@object_type
class Storage:
    """How much a workspace stores, and for how long."""

    used_bytes: float = described("What its files take, the archive apart.")
    quota_bytes: float = described("The most that they may take.")
    archive_bytes: float = described("What its archive takes, compressed.")
    retention_days: int = described("How long a file stays in the workspace.")
    deletes_old_files: bool = described("Whether files are then deleted, and not archived.")
    step_retention_days: int | None = described("How long a run keeps its steps. Null for ever.")


@object_type
class StoragePayload(Payload):
    workspace = result(later("Workspace", "workspaces"), "The workspace.")


@object_type
class FilePayload(Payload):
    path = result(str, "Where the file is in the workspace.", "path")
    size = result(float, "Its size in bytes, as stored.", "size")


@strawberry.type
class OnWorkspace:
    @resolves(Storage)
    @staticmethod
    async def storage(root: Workspace, info: Info) -> models.Storage | None:
        """Its quota, its use of it, and its retention."""
        return await info.context.load(find_storages, root.id, by="workspace_id")


@strawberry.type
class Mutation:
    file_write = mutation(write_file, FilePayload)
    storage_set = mutation(set_storage, StoragePayload)
