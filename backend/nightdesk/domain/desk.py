"""The services that operations work with, and the unit of work that each runs in."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from pathlib import Path
from typing import Any, TypeVar, cast

from sqlalchemy import Executable
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Session

from nightdesk.infra import clock
from nightdesk.infra.bulk import by_column, insertion
from nightdesk.infra.changes import Changes
from nightdesk.infra.database import AnyRow, Database, is_deadlock
from nightdesk.infra.encryption import Vault
from nightdesk.infra.files import FileStore
from nightdesk.infra.ids import new_id
from nightdesk.infra.jobs import Job, JobQueue
from nightdesk.infra.shared_reads import SharedReads
from nightdesk.infra.tables import Table

T = TypeVar("T")

_DEADLOCK_RETRIES = 2


class Subject(StrEnum):
    """What changed. ACCESS covers people, workspaces, rosters and tokens; HEALTH, signals and evals."""

    ACCESS = auto()
    AGENTS = auto()
    RUNS = auto()
    REPORTS = auto()
    ISSUES = auto()
    ITEMS = auto()
    HEALTH = auto()
    MODELS = auto()
    CHECKS = auto()
    STUDIO = auto()
    CHAT = auto()
    ALERTS = auto()

    def topic(self, scope_id: str) -> str:
        """The topic for this subject within a workspace, an organisation or a user."""
        return f"{scope_id}:{self}"


@dataclass(frozen=True)
class Desk:
    database: Database
    files: FileStore
    changes: Changes
    jobs: JobQueue
    vault: Vault
    data_dir: Path
    reads: SharedReads = field(default_factory=SharedReads)

    @asynccontextmanager
    async def write(self) -> AsyncIterator["Uow"]:
        """One transaction. Watchers and workers hear of it only once it is committed."""
        db = self.database.transaction()
        uow = Uow(self, db)
        try:
            yield uow
            await db.commit()
        except BaseException:
            await asyncio.shield(db.close())
            raise
        # The commit gave its connection back, so nothing is left to wait for.
        db.expunge_all()
        self.changes.announce(uow.topics)
        self.jobs.outbox.add(uow.job_ids)
        self.jobs.nudges.add(uow.nudges)

    async def transact(self, operation: Callable[["Uow"], Awaitable[T]]) -> T:
        """`write`, begun again where PostgreSQL ends it to break a deadlock."""
        for _ in range(_DEADLOCK_RETRIES):
            try:
                async with self.write() as uow:
                    return await operation(uow)
            except Exception as error:
                if not is_deadlock(error):
                    raise
        async with self.write() as uow:
            return await operation(uow)

    @asynccontextmanager
    async def read(self) -> AsyncIterator["Uow"]:
        uow = Uow(self)
        try:
            yield uow
        finally:
            if uow.session:
                await asyncio.shield(uow.session.close())


@dataclass
class Uow:
    """A unit of work. Operations never commit: whoever opened it does."""

    desk: Desk
    # A read begins without one, and most need none.
    session: AsyncSession | None = None
    now: datetime = field(default_factory=clock.now)
    topics: set[str] = field(default_factory=set)
    job_ids: list[str] = field(default_factory=list)
    # The kinds of periodic job that this gives work to.
    nudges: set[str] = field(default_factory=set)

    @property
    def db(self) -> AsyncSession:
        self.session = self.session or self.desk.database.connection()
        return self.session

    async def rows(self, query: Executable, **values: Any) -> Sequence[AnyRow]:
        """Plain rows, the quick way. Quickest for a statement that was built once, with `bindparam`s."""
        if self.session is None:
            return await self.desk.database.rows(query, values)

        def read(session: Session) -> Sequence[AnyRow]:
            if session.autoflush:
                session.flush()
            result = session.connection().execute(query, values)
            return result.all() if result.returns_rows else []

        return await self.session.run_sync(read)

    async def insert_all(self, model: type[Table], rows: Sequence[Mapping[str, Any]]) -> None:
        """For many new rows that nothing more is done with."""
        if rows:
            await self.rows(insertion(cast(type, model)), **by_column(model, rows))

    def changed(self, subject: Subject, *scope_ids: str) -> None:
        self.topics.update(subject.topic(scope_id) for scope_id in scope_ids)

    def enqueue(self, kind: str, organisation_id: str, **arguments: str) -> Job:
        """Has a worker call the handler of `kind` after this commits, until it succeeds.
        Setting the job's `due_at` puts it off."""
        job = Job(
            id=new_id("job"),
            created_at=self.now,
            kind=kind,
            organisation_id=organisation_id,
            arguments=arguments,
        )
        self.db.add(job)
        self.job_ids.append(job.id)
        return job
