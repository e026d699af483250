"""An Inbox as it changes. Its issues are the same for all who operate the same workspaces, so they are read
once for all of them; its chats are a person's own, and a new issue does not have them read."""

from collections.abc import AsyncGenerator, Collection, Hashable
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from nightdesk.domain.access.authentication import Credentials
from nightdesk.domain.access.live import View, follow
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.desk import Desk, Subject, Uow
from nightdesk.domain.inbox import view
from nightdesk.infra.shared_reads import SharedRows


@dataclass(frozen=True)
class _Part:
    """Two are equal where they would look the same."""

    counts: Any
    rows: SharedRows[Any] | None = field(default=None, compare=False)
    versions: Hashable = None


async def follow_inbox(
    desk: Desk, credentials: Credentials, lists: Collection[str]
) -> AsyncGenerator[tuple[Actor, view.Inbox]]:
    """With those of `issues` and `mentions` that are named."""
    views_of = partial(_views, with_issues="issues" in lists, with_mentions="mentions" in lists)
    async with aclosing(follow(desk, credentials, views_of)) as stream:
        async for actor, [issues, chats] in stream:
            yield actor, view.Inbox(issues.counts, chats.counts, issues.rows, chats.rows)


def _views(actor: Actor, *, with_issues: bool, with_mentions: bool) -> list[View]:
    user_id = actor.require_user()
    return [
        View(
            ("open issues", with_issues, frozenset(actor.workspace_ids(Right.OPERATE))),
            [Subject.ISSUES.topic(actor.organisation_id)],
            partial(_issues, actor=actor, listed=with_issues),
        ),
        View(
            ("unread chats", with_mentions, user_id, frozenset(actor.workspace_ids())),
            # A read cursor's move is announced to its user alone.
            [Subject.CHAT.topic(actor.organisation_id), Subject.CHAT.topic(user_id)],
            partial(_chats, actor=actor, listed=with_mentions),
        ),
    ]


async def _issues(uow: Uow, actor: Actor, *, listed: bool) -> _Part:
    if not listed:
        return _Part(await view.count_issues(uow, actor))
    issues = await view.read_issues(uow, actor)
    count = len(issues) if len(issues) < view.MAX_ISSUES else await view.count_issues(uow, actor)
    versions = tuple((it.id, it.updated_at, it.occurrence_count, it.agent and it.agent.name) for it in issues)
    return _Part(count, SharedRows(issues), versions)


async def _chats(uow: Uow, actor: Actor, *, listed: bool) -> _Part:
    tallies = await view.read_tallies(uow, actor)
    if not listed:
        return _Part(tallies)
    mentions = await view.read_mentions(uow, actor) if any(it.mention_count for it in tallies) else []
    return _Part(tallies, SharedRows(mentions), tuple(mention.id for mention in mentions))
