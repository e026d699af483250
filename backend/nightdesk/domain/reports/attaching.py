"""Submitting moves the files that an agent wrote to their report's place, where they never change."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Annotated, Any

from sqlalchemy import delete, select

from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.files.kinds import extension_of
from nightdesk.domain.files.models import File
from nightdesk.domain.files.paths import WorkspacePath, own_path
from nightdesk.domain.files.storing import claim_free_path, next_number
from nightdesk.domain.files.writing import lock_folder, within
from nightdesk.domain.inputs import Input, Text
from nightdesk.domain.refusals import Conflict, NotFound

MAX_ATTACHMENTS = 100


class AttachmentInput(Input):
    """A file that goes with a report."""

    file_path: WorkspacePath
    """A file that you wrote and have not yet submitted. It moves into the report's folder."""
    title: Annotated[str, Text(255, blank=True)] | None = None
    """Its file's name by default."""
    file_type: Annotated[str, Text(100, blank=True)] | None = None
    """Not needed: the file's extension decides its type."""


async def take(uow: Uow, agent: Agent, paths: Sequence[str], field: str) -> list[File]:
    """The agent's unsubmitted files, taken off their paths. Each must be given a new one."""
    await lock_folder(uow, agent)
    wanted = [own_path(agent, path, field) for path in paths]
    here = delete(File).where(File.workspace_id == agent.workspace_id, File.path.in_(wanted))
    rows = await (await uow.db.connection()).execute(here.returning(*File.__table__.columns))
    found = {row["path"]: File(**row) for row in rows.mappings()}
    files = []
    for path in wanted:
        if (file := found.pop(path, None)) is None:
            raise NotFound(
                f"there is no unsubmitted file {path}; write it first, and name it once", field=field
            )
        if file.report_id:
            raise Conflict(f"{path} belongs to another report; link to it in the text", field=field)
        if file.archived_size is not None:
            raise Conflict(f"{path} has gone to the archive; write it again under a new name", field=field)
        file.written_as, file.created_at = path, uow.now
        files.append(file)
    return files


async def free_folder(uow: Uow, workspace_id: str, stem: str) -> str:
    folder, number = stem, 1
    while await uow.db.scalar(select(File.path).where(within(workspace_id, folder)).limit(1)):
        number = max(number + 1, await next_number(uow, workspace_id, stem))
        folder = f"{stem}-{number}"
    return folder


async def attach(
    uow: Uow, report_id: str, folder: str, files: Sequence[File], inputs: Sequence[AttachmentInput]
) -> list[dict[str, Any]]:
    attachments = []
    for file, input in zip(files, inputs, strict=True):
        name, file.report_id = PurePosixPath(file.path).name, report_id
        stem_length = len(name) - len(extension_of(name))
        await claim_free_path(uow, file, f"{folder}/{name[:stem_length]}", name[stem_length:])
        place = {"file_path": file.path, "file_size": file.size, "written_as": file.written_as}
        attachments.append({"title": input.title or name} | place)
    return attachments
