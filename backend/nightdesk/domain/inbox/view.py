from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Text, bindparam, func, select, true

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.chat.models import Message, Tag
from nightdesk.domain.chat.reading import LAST_SEQ, READ_SEQ, unread_tag_of, with_chats
from nightdesk.domain.desk import Uow
from nightdesk.domain.issues.models import IS_OPEN, Issue
from nightdesk.domain.snapshots import Snapshots
from nightdesk.infra.tables import one_of

MAX_ISSUES = 200
MAX_MENTIONS = 100

# Built once, because every badge runs them on every change. None reads a resolved issue or a read message.
_USER = bindparam("user", type_=Text)
_SEEN = one_of(Workspace.id, "seen")
_WAITING = IS_OPEN, one_of(Issue.workspace_id, "operated")
_TALLIES = with_chats(
    select(
        Workspace.id,
        Workspace.name,
        select(func.count()).select_from(Tag).where(unread_tag_of(_USER)).scalar_subquery(),
        LAST_SEQ - READ_SEQ,
        LAST_SEQ,
    ).where(_SEEN),
    _USER,
).order_by(Workspace.id)
_ISSUE_COUNT = select(func.count()).where(*_WAITING)
_COUNTS = _TALLIES.add_columns(_ISSUE_COUNT.scalar_subquery())
_ISSUES = Snapshots(
    Issue, select(Issue).where(*_WAITING).order_by(Issue.opened_at.desc(), Issue.id.desc()).limit(MAX_ISSUES)
)
_NEWEST_TAGS = (
    select(Tag.message_id).where(unread_tag_of(_USER)).order_by(Tag.seq.desc()).limit(MAX_MENTIONS).lateral()
)
_MENTIONS = (
    with_chats(select(Message).where(_SEEN), _USER)
    .join(_NEWEST_TAGS, true())
    .join(Message, Message.id == _NEWEST_TAGS.c.message_id)
    .order_by(Message.created_at.desc(), Message.id.desc())
    .limit(MAX_MENTIONS)
)


class Tally(NamedTuple):
    """One chat's part of an Inbox."""

    workspace_id: str
    workspace_name: str
    mention_count: int
    message_count: int
    last_seq: int


@dataclass(frozen=True)
class Inbox:
    """A list that is None has not been read."""

    issue_count: int
    tallies: Sequence[Tally]
    issues: Sequence[Issue] | None = None
    mentions: Sequence[Message] | None = None

    @property
    def mention_count(self) -> int:
        return sum(tally.mention_count for tally in self.tallies)

    @property
    def unread(self) -> list[Tally]:
        return [tally for tally in self.tallies if tally.message_count]


async def read_inbox(uow: Uow, actor: Actor) -> Inbox:
    """The counts, which are all that a badge needs."""
    rows = await uow.rows(_COUNTS, **_viewer(actor))
    return Inbox(rows[0][-1] if rows else 0, [Tally(*row[:-1]) for row in rows])


async def count_issues(uow: Uow, actor: Actor) -> int:
    [(count,)] = await uow.rows(_ISSUE_COUNT, **_viewer(actor))
    return int(count)


async def read_tallies(uow: Uow, actor: Actor) -> list[Tally]:
    return [Tally(*row) for row in await uow.rows(_TALLIES, **_viewer(actor))]


async def read_issues(uow: Uow, actor: Actor) -> Sequence[Issue]:
    return await _ISSUES.read(uow, **_viewer(actor))


async def read_mentions(uow: Uow, actor: Actor) -> Sequence[Message]:
    return (await uow.db.scalars(_MENTIONS, _viewer(actor))).all()


def _viewer(actor: Actor) -> dict[str, object]:
    return {
        "user": actor.require_user(),
        "seen": actor.workspace_ids(),
        "operated": actor.workspace_ids(Right.OPERATE),
    }
