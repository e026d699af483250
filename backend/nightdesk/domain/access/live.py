"""The subscription helper: subscribe, authorise, read, send; then again on a hint or a slow timer."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Collection, Hashable
from contextlib import aclosing
from dataclasses import dataclass
from typing import TypeVar

from nightdesk.domain.access.authentication import Credentials, authenticate
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.desk import Desk, Subject, Uow
from nightdesk.domain.refusals import NotFound
from nightdesk.infra.database import is_outage

log = logging.getLogger(__name__)

State = TypeVar("State")

SLOW_TIMER_SECONDS = 30.0
# The first hint is sent at once; those that follow within this time become one.
_COALESCE_SECONDS = 0.025


@dataclass(frozen=True)
class WakeUp:
    actor: Actor
    topics: frozenset[str]
    tick: int


async def wake_ups(
    desk: Desk, credentials: Credentials, topics_of: Callable[[Actor], Collection[str]]
) -> AsyncGenerator[WakeUp]:
    """Yields at once, then whenever a topic changes. Ends with a refusal when the credentials do."""
    actor = await authenticate(desk, credentials)
    credentials = Credentials(credentials.token, credentials.session, actor.organisation_id)
    access = {Subject.ACCESS.topic(scope) for scope in (actor.organisation_id, actor.user_id) if scope}
    with desk.changes.watch({*topics_of(actor), *access}) as watcher:
        topics, authenticated_at = watcher.topics, 0.0
        while True:
            # By time too: a busy stream has no quiet spell, and a session's expiry sends no hint.
            if topics & access or time.monotonic() - authenticated_at > SLOW_TIMER_SECONDS:
                authenticated_at = time.monotonic()
                actor = await through_outages(lambda: authenticate(desk, credentials))
            yield WakeUp(actor, topics, watcher.tick)
            await asyncio.sleep(_COALESCE_SECONDS)
            topics = await watcher.wait(SLOW_TIMER_SECONDS)


async def states(
    desk: Desk,
    credentials: Credentials,
    topics_of: Callable[[Actor], Collection[str]],
    read: Callable[[Uow, Actor], Awaitable[State]],
    view: Hashable,
) -> AsyncGenerator[tuple[Actor, State]]:
    """A small view's state, each time that it differs. One user's tabs share one read of it."""

    async def read_as(actor: Actor) -> State:
        async with desk.read() as uow:
            return await read(uow, actor)

    async def shared(wake_up: WakeUp) -> State:
        actor = wake_up.actor
        key = view, actor.user_id or actor.token_id, frozenset(actor.rights.items())
        return await through_outages(
            lambda: desk.reads.join(key, lambda: read_as(actor), since=wake_up.tick, now=desk.changes.tick)
        )

    sent: list[State] = []
    async with aclosing(wake_ups(desk, credentials, topics_of)) as stream:
        async for wake_up in stream:
            state = await shared(wake_up)
            if [state] != sent:
                sent = [state]
                yield wake_up.actor, state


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
            yield [subject for subject in Subject if subject in changed]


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
