from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlalchemy import Text, any_, bindparam, func, select, true
from sqlalchemy.dialects.postgresql import ARRAY

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.chat.models import Message, Tag
from nightdesk.domain.chat.reading import LAST_SEQ, READ_SEQ, unread_tag_of, with_chats
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.issues.models import IS_OPEN, Issue

MAX_ISSUES = 200
MAX_MENTIONS = 100

# Built once, because every badge runs them on every change. None reads a resolved issue or a read message.
_USER = bindparam("user", type_=Text)
_SEEN = Workspace.id == any_(bindparam("seen", type_=ARRAY(Text)))
_WAITING = IS_OPEN, Issue.workspace_id == any_(bindparam("operated", type_=ARRAY(Text)))
_TALLIES = with_chats(
    select(
        Workspace.id,
        Workspace.name,
        select(func.count()).where(*_WAITING, Issue.workspace_id == Workspace.id).scalar_subquery(),
        select(func.count()).select_from(Tag).where(unread_tag_of(_USER)).scalar_subquery(),
        LAST_SEQ - READ_SEQ,
        LAST_SEQ,
    ).where(_SEEN),
    _USER,
).order_by(Workspace.id)
_ISSUES = select(Issue).where(*_WAITING).order_by(Issue.opened_at.desc(), Issue.id.desc()).limit(MAX_ISSUES)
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
    """One workspace's part of an Inbox."""

    workspace_id: str
    workspace_name: str
    issue_count: int
    mention_count: int
    message_count: int
    last_seq: int


@dataclass(frozen=True)
class Inbox:
    """Two are equal where they would look the same. A list that is None has not been read."""

    tallies: Sequence[Tally]
    issues: Sequence[Issue] | None = field(default=None, compare=False)
    mentions: Sequence[Message] | None = field(default=None, compare=False)
    listed: Hashable = None

    @property
    def issue_count(self) -> int:
        return sum(tally.issue_count for tally in self.tallies)

    @property
    def mention_count(self) -> int:
        return sum(tally.mention_count for tally in self.tallies)

    @property
    def unread(self) -> list[Tally]:
        return [tally for tally in self.tallies if tally.message_count]


def inbox_topics(actor: Actor) -> list[str]:
    # A read cursor's move is announced to its user alone.
    return [
        Subject.ISSUES.topic(actor.organisation_id),
        Subject.CHAT.topic(actor.organisation_id),
        Subject.CHAT.topic(actor.require_user()),
    ]


async def read_inbox(uow: Uow, actor: Actor, lists: Collection[str] = ()) -> Inbox:
    """The counts, which are all that a badge needs, and those of `issues` and `mentions` that are named."""
    inbox = Inbox([Tally(*row) for row in await uow.db.execute(_TALLIES, _viewer(actor))])
    issues = await inbox_issues(uow, actor, inbox) if "issues" in lists else None
    mentions = await inbox_mentions(uow, actor, inbox) if "mentions" in lists else None
    listed = (
        *((it.id, it.updated_at, it.occurrence_count, it.agent and it.agent.name) for it in issues or ()),
        *(mention.id for mention in mentions or ()),
    )
    return replace(inbox, issues=issues, mentions=mentions, listed=listed)


async def inbox_issues(uow: Uow, actor: Actor, inbox: Inbox) -> Sequence[Issue]:
    if inbox.issues is not None or not inbox.issue_count:
        return inbox.issues or []
    return (await uow.db.scalars(_ISSUES, _viewer(actor))).all()


async def inbox_mentions(uow: Uow, actor: Actor, inbox: Inbox) -> Sequence[Message]:
    if inbox.mentions is not None or not inbox.mention_count:
        return inbox.mentions or []
    return (await uow.db.scalars(_MENTIONS, _viewer(actor))).all()


def _viewer(actor: Actor) -> dict[str, object]:
    return {
        "user": actor.require_user(),
        "seen": actor.workspace_ids(),
        "operated": actor.workspace_ids(Right.OPERATE),
    }
