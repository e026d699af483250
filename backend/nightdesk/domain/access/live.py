"""Every subscription: subscribe, authorise, read, send; then again on a hint or a slow timer."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Collection, Hashable, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from nightdesk.domain.access.authentication import Credentials, authenticate
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.desk import Desk, Subject, Uow
from nightdesk.domain.refusals import NotFound
from nightdesk.infra.database import is_outage
from nightdesk.infra.shared_reads import COALESCE_SECONDS, SharedRead

log = logging.getLogger(__name__)

State = TypeVar("State")

SLOW_TIMER_SECONDS = 30.0
_SUBJECTS = list(Subject)


@dataclass(frozen=True)
class WakeUp:
    actor: Actor
    topics: frozenset[str]
    # As at the start, after a quiet spell, and when someone's access has changed.
    is_for_everything: bool
    # Whether someone's access has changed since. Another wake-up then follows at once.
    is_overtaken: Callable[[], bool]


@dataclass(frozen=True)
class View:
    """Something small to follow. All who name one `key` share its reads, so must be due the same answer."""

    key: Hashable
    topics: Collection[str]
    read: Callable[[Uow], Awaitable[Any]]


async def wake_ups(
    desk: Desk, credentials: Credentials, topics_of: Callable[[Actor], Collection[str]]
) -> AsyncGenerator[WakeUp]:
    """Yields at once, then whenever a topic changes. Ends with a refusal when the credentials do."""
    actor = await authenticate(desk, credentials)
    credentials = Credentials(credentials.token, credentials.session, actor.organisation_id)
    caller = desk.reads.of(credentials, partial(authenticate, desk, credentials))
    access = {Subject.ACCESS.topic(scope) for scope in (actor.organisation_id, actor.user_id) if scope}
    with desk.changes.watch({*topics_of(actor), *access}) as watcher:
        topics, is_overtaken = watcher.topics, partial(watcher.has_news_of, access)
        while True:
            is_for_everything = not topics.isdisjoint(access)
            await _bring_up_to_date(caller, is_hinted=is_for_everything)
            yield WakeUp(caller.value, topics, is_for_everything, is_overtaken)
            await asyncio.sleep(COALESCE_SECONDS)
            topics = await watcher.wait(SLOW_TIMER_SECONDS)


async def follow(
    desk: Desk, credentials: Credentials, views_of: Callable[[Actor], Sequence[View]]
) -> AsyncGenerator[tuple[Actor, list[Any]]]:
    """The state of each view, whenever one of them differs. A hint has only its own views read again."""

    async def read(view: View) -> Any:
        async with desk.read() as uow:
            return await view.read(uow)

    def topics_of(actor: Actor) -> list[str]:
        return [topic for view in views_of(actor) for topic in view.topics]

    actor, sent = None, None
    reads: list[tuple[View, SharedRead[Any]]] = []
    async with aclosing(wake_ups(desk, credentials, topics_of)) as stream:
        async for wake_up in stream:
            is_new = wake_up.actor != actor
            if is_new:
                actor = wake_up.actor
                reads = [(view, desk.reads.of(view.key, partial(read, view))) for view in views_of(actor)]
            for view, shared in reads:
                is_hinted = is_new or wake_up.is_for_everything or not wake_up.topics.isdisjoint(view.topics)
                await _bring_up_to_date(shared, is_hinted=is_hinted)
            await desk.changes.take_turn()
            # Others may have had them read again meanwhile, so these can be newer than the caller's rights.
            latest = [shared.value for _, shared in reads]
            if latest != sent and not wake_up.is_overtaken():
                sent = latest
                yield wake_up.actor, latest


async def states(
    desk: Desk,
    credentials: Credentials,
    topics: Collection[str],
    read: Callable[[Uow, Actor], Awaitable[State]],
    name: Hashable,
) -> AsyncGenerator[tuple[Actor, State]]:
    """Follows one view, which one user's tabs share."""

    def views_of(actor: Actor) -> list[View]:
        key = name, actor.user_id or actor.token_id, frozenset(actor.rights.items())
        return [View(key, topics, lambda uow: read(uow, actor))]

    async with aclosing(follow(desk, credentials, views_of)) as stream:
        async for actor, [state] in stream:
            yield actor, state


async def changed_subjects(
    desk: Desk, credentials: Credentials, workspace_id: str | None
) -> AsyncGenerator[list[Subject]]:
    """What long lists follow: which subjects to read again."""
    subjects = {subject.topic(workspace_id): subject for subject in Subject} if workspace_id else {}
    async with aclosing(wake_ups(desk, credentials, lambda _: subjects)) as stream:
        async for wake_up in stream:
            wake_up.actor.require_user()
            if workspace_id and workspace_id not in wake_up.actor.workspace_ids():
                raise NotFound("workspace not found")
            changed = {subjects.get(topic, Subject.ACCESS) for topic in wake_up.topics}
            await desk.changes.take_turn()
            yield sorted(changed, key=_SUBJECTS.index)


async def _bring_up_to_date(shared: SharedRead[Any], *, is_hinted: bool) -> None:
    # By age too: a busy stream has no quiet spell, a hint can be lost, and a session's expiry sends none.
    if is_hinted or shared.age > SLOW_TIMER_SECONDS:
        await through_outages(shared.refresh)


async def through_outages(call: Callable[[], Awaitable[State]]) -> State:
    """A subscriber waits for the database to return, where a request would be refused."""
    while True:
        try:
            return await call()
        except Exception as error:
            if not is_outage(error):
                raise
            log.warning("A subscription is waiting for the database: %s", type(error).__name__)
            await asyncio.sleep(1)
