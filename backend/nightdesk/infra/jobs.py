"""Background work. The `jobs` table is the truth; ARQ only tells a worker which row to look at."""

import asyncio
import json
import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from arq import ArqRedis
from redis.asyncio import Redis
from sqlalchemy import ColumnElement, and_, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.infra.outbox import Outbox
from nightdesk.infra.tables import BYTEWISE, Entity

QUEUE = "nightdesk:jobs"
# A worker renews its lease while it works, so this is how long a killed one holds a job.
LEASE = timedelta(seconds=15)
_LONGEST_BACKOFF = timedelta(hours=1)


class Job(Entity):
    __tablename__ = "jobs"

    kind: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    # Whose admins hear of its failures. Null for the server's own upkeep.
    organisation_id: Mapped[str | None] = mapped_column(BYTEWISE)
    # Schedule, lease and backoff in one column: nobody may claim the job before this time.
    due_at: Mapped[datetime] = mapped_column(index=True, server_default=func.now())
    every: Mapped[timedelta | None]
    attempt: Mapped[int] = mapped_column(default=0)
    failures: Mapped[int] = mapped_column(default=0)
    last_error: Mapped[str | None]


class JobQueue:
    def __init__(self, redis: Redis) -> None:
        self.arq = ArqRedis(
            redis.connection_pool,
            job_serializer=encode,
            job_deserializer=json.loads,
            default_queue_name=QUEUE,
        )
        self.outbox = Outbox(self._enqueue)
        # For periodic jobs that should not wait for the next sweep. A second's worth become one.
        self.nudges = Outbox(self._nudge)

    async def close(self) -> None:
        await asyncio.gather(self.outbox.close(), self.nudges.close())

    async def _nudge(self, kinds: set[str]) -> None:
        await asyncio.sleep(1)
        await self._enqueue(kinds)

    async def _enqueue(self, job_ids: set[str]) -> None:
        # ARQ drops a repeated id, and blocks that of a killed job: ours repeat for ten seconds at most.
        period = int(time.time()) // 10
        for job_id in sorted(job_ids):
            await self.arq.enqueue_job("perform", job_id, _job_id=f"{job_id}:{period}")


def encode(message: dict[str, Any]) -> bytes:
    return json.dumps(message, default=str).encode()


async def repeat(db: AsyncSession, kind: str, every: timedelta) -> None:
    row = {"id": kind, "kind": kind, "arguments": {}, "created_at": func.now(), "every": every}
    await db.execute(
        insert(Job).values(row).on_conflict_do_update(index_elements=["id"], set_={"every": every})
    )


async def due(db: AsyncSession) -> Sequence[str]:
    return (
        await db.scalars(select(Job.id).where(Job.due_at <= func.now()).order_by(Job.due_at).limit(1000))
    ).all()


async def claim(db: AsyncSession, job_id: str) -> Job | None:
    return await db.scalar(
        update(Job)
        .where(Job.id == job_id, Job.due_at <= func.now())
        .values(attempt=Job.attempt + 1, due_at=func.now() + LEASE)
        .returning(Job)
    )


async def renew(db: AsyncSession, job: Job) -> None:
    await db.execute(update(Job).where(_held(job)).values(due_at=func.now() + LEASE))


async def complete(db: AsyncSession, job: Job) -> bool:
    """False where another worker has taken the job over: the caller must then roll its work back."""
    if job.every is None:
        return await db.scalar(delete(Job).where(_held(job)).returning(Job.id)) is not None
    return await _release(db, job, job.every, failures=0, last_error=None)


async def fail(db: AsyncSession, job: Job, error: str) -> None:
    backoff = min(timedelta(seconds=2 ** min(job.failures, 12)), job.every or _LONGEST_BACKOFF)
    await _release(db, job, backoff, failures=job.failures + 1, last_error=error)


async def _release(db: AsyncSession, job: Job, wait: timedelta, **values: object) -> bool:
    release = (
        update(Job).where(_held(job)).values(attempt=job.attempt + 1, due_at=func.now() + wait, **values)
    )
    return await db.scalar(release.returning(Job.id)) is not None


def _held(job: Job) -> ColumnElement[bool]:
    return and_(Job.id == job.id, Job.attempt == job.attempt)
