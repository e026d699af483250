"""Tells those who run the server before its disk is full."""

import shutil

from sqlalchemy import select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.desk import Uow
from nightdesk.domain.issues.models import IssueSeverity
from nightdesk.domain.issues.raising import raise_issue, resolve_raised
from nightdesk.domain.people.first_start import first_organisation_id

LOW_DISK = "low_disk"
GB = 1024**3


async def watch_disk(uow: Uow) -> None:
    theirs = select(Workspace).filter_by(organisation_id=await first_organisation_id(uow), is_demo=False)
    if workspace := await uow.db.scalar(theirs.order_by(Workspace.created_at).limit(1)):
        total, _, free = shutil.disk_usage(uow.desk.data_dir)
        await note_free_space(uow, workspace, free, total)


def low_mark(total: int) -> float:
    return min(total / 10, 5 * GB)


async def note_free_space(uow: Uow, workspace: Workspace, free: int, total: int) -> None:
    low = low_mark(total)
    if free < low:
        await raise_issue(
            uow,
            workspace,
            LOW_DISK,
            summary="The server's disk is nearly full",
            detail=f"The data folder's disk has {free / GB:.1f} GB free of {total / GB:.1f} GB. When it is "
            "full, agents cannot report. Free some space, or have old files deleted under Settings, Storage.",
            severity=IssueSeverity.HIGH,
        )
    # A little more than that, so that a disk on the line does not open and close the issue over and over.
    elif free > low * 1.2:
        await resolve_raised(uow, workspace, [LOW_DISK])
