"""What one GraphQL operation knows: its caller, its loaders, and how to run a read for them."""

from collections.abc import Awaitable, Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Concatenate, ParamSpec, TypeVar

import strawberry
from starlette.requests import HTTPConnection
from starlette.responses import Response
from strawberry.dataloader import DataLoader

from nightdesk.api.http.site import Site
from nightdesk.domain.access.authentication import Credentials, authenticate
from nightdesk.domain.access.rights import Actor, Guarded, find_snapshots
from nightdesk.domain.desk import Desk, Uow
from nightdesk.domain.refusals import Forbidden, LimitReached, Unauthenticated

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
P = ParamSpec("P")
Finder = Callable[[Uow, Actor, Collection[str]], Awaitable[Sequence[T]]]

MAX_CONTENT_BYTES = 64 * 1024 * 1024
TOO_MUCH_CONTENT = f"one answer may hold at most {MAX_CONTENT_BYTES} bytes of content; ask for less"


@dataclass
class Context:
    site: Site
    request: HTTPConnection
    # Null on a socket, where no cookie can be set.
    response: Response | None
    credentials: Credentials
    connection_params: dict[str, Any] | None = None
    _actor: Actor | None = field(default=None, init=False)
    _loaders: dict[Hashable, DataLoader[Any, Any]] = field(default_factory=dict, init=False)
    _content_bytes: int = field(default=0, init=False)

    @property
    def desk(self) -> Desk:
        return self.site.desk

    def for_one_operation(self) -> "Context":
        """A socket outlives its operations; each must authenticate afresh."""
        return self if self.response else replace(self)

    def act_as(self, actor: Actor | None) -> None:
        """With None, the caller's rights are read again when they are next needed."""
        self._actor, self._content_bytes = actor, 0

    def use_session(self, secret: str | None, organisation_id: str | None = None) -> None:
        self.site.set_session(self.request, self.http_response(), secret)
        self.credentials = Credentials(session=secret, organisation_id=organisation_id)
        self.act_as(None)

    def http_response(self) -> Response:
        if self.response is None:
            raise Forbidden("signing in and out sets a cookie, so it needs HTTP and not a socket")
        return self.response

    async def actor(self) -> Actor:
        self._actor = self._actor or await authenticate(self.desk, self.credentials)
        return self._actor

    def with_actor(self, use: Callable[[Actor], T]) -> T | Awaitable[T]:
        """At once where the caller is known, since each row that has to be awaited costs a task."""

        async def later() -> T:
            return use(await self.actor())

        return use(self._actor) if self._actor else later()

    @cached_property
    def origin(self) -> str:
        return self.site.url(self.request, "")

    async def actor_if_any(self) -> Actor | None:
        try:
            return await self.actor()
        except Unauthenticated:
            return None

    async def read(
        self, operation: Callable[Concatenate[Uow, Actor, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        actor = await self.actor()
        async with self.desk.read() as uow:
            return await operation(uow, actor, *args, **kwargs)

    async def load_all(self, finder: Finder[T], by: str, key: str) -> list[T]:
        """The rows whose attribute `by` is `key`. All keys asked for at once cost one call of `finder`."""
        if (finder, by) not in self._loaders:

            async def batch(keys: list[str]) -> list[list[T]]:
                groups: dict[str, list[T]] = {key: [] for key in keys}
                for row in await self.read(finder, list(groups)):
                    groups[getattr(row, by)].append(row)
                return [groups[key] for key in keys]

            # No cache: a subscription would be served the rows of its last event.
            self._loaders[finder, by] = DataLoader(batch, cache=False)
        rows: list[T] = await self._loaders[finder, by].load(key)
        return rows

    async def load(self, finder: Finder[T], key: str | None, by: str = "id") -> T | None:
        return next(iter(await self.load_all(finder, by, key)), None) if key else None

    async def gather(self, reader: Callable[[Uow, Collection[K]], Awaitable[T]], key: K) -> T:
        """One call of `reader` with all the keys asked for at once: rows that the caller already holds."""
        if reader not in self._loaders:

            async def batch(keys: list[K]) -> list[T]:
                async with self.desk.read() as uow:
                    return [await reader(uow, set(keys))] * len(keys)

            self._loaders[reader] = DataLoader(batch, cache=False)
        answer: T = await self._loaders[reader].load(key)
        return answer

    async def find(self, model: type[Guarded], id: str | None) -> Guarded | None:
        """The row, or None where there is none or the caller may not see it."""
        await self.actor()
        return await self.load(_FINDERS.setdefault(model, partial(_find, model)), id)

    def spend_content(self, size: int) -> None:
        self._content_bytes += size
        if self._content_bytes > MAX_CONTENT_BYTES:
            raise LimitReached(TOO_MUCH_CONTENT)


# One a model, because loaders are told apart by their finder.
_FINDERS: dict[type, Finder[Any]] = {}


async def _find(model: type[Guarded], uow: Uow, actor: Actor, ids: Collection[str]) -> Sequence[Guarded]:
    return await find_snapshots(uow, actor, model, ids)


Info = strawberry.Info[Context, None]
