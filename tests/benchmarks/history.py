"""A real server on a workspace with a long past, made from a seed and kept in a cache for the day.

Agents, definitions and verdicts come through the domain; the rest is `history.sql`. Every report's file has
its row, but only the newest have bytes.
"""

import asyncio
import gzip
import hashlib
import pickle
import shutil
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import asyncpg
import httpx2
from sqlalchemy import select

from nightdesk.app import open_desk
from nightdesk.definitions import scan
from nightdesk.definitions.entries import entry_of
from nightdesk.domain.access.models import TokenKind, Workspace
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.access.tokens import issue_token
from nightdesk.domain.agents.roster import add_agent
from nightdesk.domain.demo.verdicts import fill_verdicts
from nightdesk.domain.files.models import File
from nightdesk.domain.health.tallies import merge_tallies
from nightdesk.domain.items.syncing import sync_folder
from nightdesk.domain.items.uploads import FolderSyncInput
from nightdesk.domain.routines.setting import RoutineSetInput, set_routine
from nightdesk.infra.database import MIGRATIONS
from nightdesk.infra.embedded import postgres, running_postgres, valkey
from tests.benchmarks.harness import Bench
from tests.benchmarks.scan import PROSE
from tests.support import definitions
from tests.support.cast import Cast
from tests.support.server import Server

CACHE = Path.home() / ".cache/nightdesk-benchmarks"
ROWS = Path(__file__).with_suffix(".sql")
FOLDER = "fleet"
WITH_BYTES = 200


@dataclass(frozen=True)
class Shape:
    agents: int
    # Each has a report. Every 5th has a signal, every 10th a message, and every 50th an issue.
    runs: int
    items: int
    days: int = 365
    seed: int = 1


SMALL, LARGE = Shape(agents=5, runs=1000, items=40), Shape(agents=300, runs=1_000_000, items=2000)


def files_of(shape):
    """The workspace's definitions: one for each agent, and the rest in the shares that are usual."""
    chance, files = Random(shape.seed), {}

    def prose():
        return "\n\n".join(" ".join(chance.choices(PROSE.split(), k=70)) for _ in range(8))

    names = ["sentinel", "scout", *(f"agent-{number}" for number in range(2, shape.agents))]
    for number in range(shape.items * 15 // 100):
        name = names[number % shape.agents]
        files |= definitions.agent(name, prose(), skills=f"skill-{number * 3}")
        files |= definitions.evaluation(f"eval-{number}", name) | definitions.rule(f"rule-{number}", name)
    for number in range(shape.items // 20):
        files |= definitions.workflow(f"workflow-{number}") | definitions.worker(f"worker-{number}")
    for number in range(shape.items - len(files)):
        files |= definitions.skill(f"skill-{number}", prose())
    return files


@contextmanager
def desk_with(shape):
    """A `Bench` on a copy of the cached folder. Its `.cast` has no client yet, and its admin is the owner."""
    with tempfile.TemporaryDirectory() as parent:
        folder = shutil.copytree(_cached(shape), Path(parent, "desk"), symlinks=True)
        began = time.perf_counter()
        with Server(folder) as server, running_postgres(folder) as database_url:
            started_in = time.perf_counter() - began
            desk = Bench(server, database_url)
            desk.cast, desk.started_in = pickle.loads((folder / "cast").read_bytes()), started_in
            yield desk


def _cached(shape):
    makers = [ROWS, Path(__file__), *sorted(MIGRATIONS.glob("versions/*.py"))]
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in makers)).hexdigest()[:12]
    home = CACHE / f"{shape.agents}-{shape.runs}-{shape.items}-{shape.days}"
    folder = home / f"{datetime.now(UTC).date()}-{shape.seed}-{digest}"
    if not folder.exists():
        began = time.perf_counter()
        # One for each shape, since a large one is gigabytes.
        shutil.rmtree(home, ignore_errors=True)
        draft = home / "draft"
        draft.mkdir(parents=True)
        with postgres(draft) as database_url, valkey(draft) as redis_url:
            asyncio.run(_fill(shape, draft, database_url, redis_url))
        draft.rename(folder)
        print(f"Loaded {shape} in {time.perf_counter() - began:.0f} s, into {folder}", flush=True)
    return folder


async def _fill(shape, folder, database_url, redis_url):
    async with (
        open_desk(database_url=database_url, redis_url=redis_url, data_dir=folder) as desk,
        httpx2.AsyncClient() as http,
    ):
        cast = await Cast.gather(desk, http)
        async with desk.write() as uow:
            agent_ids = await _add_agents_and_items(uow, cast, shape)
        names = {"workspace": cast.workspace_id, "owner": cast.owner.id, "agent_ids": _array(agent_ids)}
        await _add_rows(database_url, shape, vars(shape) | names)
        async with desk.write() as uow:
            await merge_tallies(uow)
            newest = select(File).order_by(File.created_at.desc())
            for file in await uow.db.scalars(newest.limit(WITH_BYTES)):
                text = b"All is well. ".ljust(file.size)
                await desk.files.put(file.store_key, gzip.compress(text) if file.archived_size else text)
    # The server's own admin is the first organisation's. A year's sums were never merged all at once.
    first = (
        f"UPDATE organisations SET created_at = now() - interval '1 year' WHERE id = '{cast.organisation_id}'"
    )
    await _execute(database_url, first, "VACUUM FULL run_tallies, signal_tallies", "VACUUM ANALYZE")
    for caller in callers_of(cast):
        caller.http = None
    (folder / "cast").write_bytes(pickle.dumps(cast))


def callers_of(cast):
    callers = [each for each in vars(cast).values() if hasattr(each, "http")]
    return callers + [caller.browser for caller in callers if hasattr(caller, "browser")]


async def _add_agents_and_items(uow, cast, shape):
    owner = Actor(cast.organisation_id, {cast.workspace_id: ~Right(0)}, user_id=cast.owner.id)
    agent_ids = [cast.agent.id, cast.colleague.id]
    for number in range(2, shape.agents):
        agent_ids.append((await add_agent(uow, cast.workspace_id, f"Agent {number}")).id)
        place = {"workspace_id": cast.workspace_id, "agent_id": agent_ids[-1]}
        issue_token(uow, TokenKind.AGENT, "cron", cast.organisation_id, **place)
        await set_routine(uow, owner, RoutineSetInput(agent_id=agent_ids[-1], schedule="daily"))
    if shape.items:
        with tempfile.TemporaryDirectory() as empty:
            items = [entry_of(item) for item in scan(Path(empty), edits=files_of(shape)).items]
        assert len(items) == shape.items
        await sync_folder(uow, owner, FolderSyncInput.parse({"name": FOLDER, "items": items}))
        await fill_verdicts(uow, await uow.db.get_one(Workspace, cast.workspace_id))
    return agent_ids


async def _add_rows(database_url, shape, names):
    """Keys go unchecked and indexes are made afterwards, which is several times faster."""
    db = await asyncpg.connect(database_url)
    indexes = await db.fetch(
        "SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index "
        "JOIN pg_class ON pg_class.oid = indrelid "
        "WHERE relnamespace = 'public'::regnamespace AND NOT indisunique ORDER BY indexrelid"
    )
    tallying = await db.fetch("SELECT tgrelid::regclass::text, tgname FROM pg_trigger WHERE NOT tgisinternal")
    await db.close()
    dice, *lanes = (lane.strip().split("\n\n") for lane in ROWS.read_text().format(**names).split("-- Lane"))
    await _execute(
        database_url,
        *(f"DROP INDEX {name}" for name, _ in indexes),
        *(f"ALTER TABLE {table} ENABLE ALWAYS TRIGGER {name}" for table, name in tallying),
        f"SELECT setseed({Random(shape.seed).random()})",
        dice[-1],
    )
    await asyncio.gather(*(_execute(database_url, *lane) for lane in lanes))
    await _execute(database_url, "DROP TABLE dice")
    # One iterator, so that each takes the next index when it is free.
    to_make = (definition for _, definition in indexes)
    await asyncio.gather(*(_execute_each(database_url, to_make) for _ in lanes))


async def _execute(database_url, *statements):
    await _execute_each(database_url, statements)


async def _execute_each(database_url, statements):
    settings = {
        "session_replication_role": "replica",
        "work_mem": "512MB",
        "maintenance_work_mem": "512MB",
        "max_parallel_maintenance_workers": "0",
    }
    db = await asyncpg.connect(database_url, server_settings=settings)
    for statement in statements:
        await db.execute(statement)
    await db.close()


def _array(values):
    return "{" + ",".join(values) + "}"
