"""Each count is brought to one below its limit by copying a row. The last two are made through the API."""

import pytest
from sqlalchemy import text

from nightdesk.domain.access.models import MemberRole
from nightdesk.domain.people.organisations import admit
from tests.limits.table import figure, limit
from tests.support.definitions import Folders, agent
from tests.support.judge import agents

NUMBERED = "id", "slug", "handle", "name_slug", "name", "signature", "key"
# These, and the numbered ones, may have to be unique.
COPIED_AS = {name: f"{name} || n" for name in NUMBERED} | {"is_default": "false"}


async def copy(desk, table, id, times):
    copied_as = COPIED_AS | ({} if table == "items" else {"digest": "digest || int4send(n)"})
    values = ", ".join(copied_as.get(name, f'"{name}"') for name in await columns_of(desk, table))
    copies = f"SELECT {values} FROM {table}, generate_series(1, {times}) n WHERE id = '{id}'"
    async with desk.write() as uow:
        await uow.db.execute(text(f"INSERT INTO {table} {copies}"))


async def columns_of(desk, table):
    async with desk.read() as uow:
        return (await uow.db.execute(text(f"SELECT * FROM {table} LIMIT 0"))).keys()


def is_refusal(refused, most):
    code, message = refused
    return code == "LIMIT_REACHED" and str(most) in message


MODEL = {"provider": "OPENAI_COMPATIBLE", "baseUrl": "http://127.0.0.1/never-called"}
HOOK = {"kind": "WEBHOOK", "url": "http://127.0.0.1/never-called", "triggers": []}
# A row of the page, a mutation with its payload's field, its table, and how many the cast already has.
COUNTS = [
    ("Workspaces in an organisation", "workspaceCreate workspace", "workspaces", 1, {"name": "w%d"}),
    ("Models in an organisation", "modelAdd model", "models", 0, MODEL | {"name": "m%d"}),
    ("Open invitations", "invitationCreate invitation", "invitations", 0, {}),
    ("Live tokens", "tokenCreate token", "tokens", 1, {"kind": "API", "name": "t"}),
    ("Live tokens", "tokenCreate token", "tokens", 2, {"kind": "SYNC", "name": "t", "workspaceId": None}),
    ("Live tokens", "agentTokenCreate token", "tokens", 1, {"agentId": None}),
    ("Active agents", "agentCreate agent", "agents", 2, {"name": "a%d", "workspaceId": None}),
    (
        "Alert destinations",
        "alertDestinationCreate destination",
        "alert_destinations",
        0,
        HOOK | {"workspaceId": None},
    ),
    (
        "Open issues",
        "issueReport issue",
        "issues",
        0,
        {"agent": "a%d", "summary": "S", "detail": "D", "kind": "OTHER"},
    ),
]


@pytest.mark.parametrize(
    ("most", "operation", "table", "held", "values"),
    [pytest.param(figure(row), *rest, id=rest[0]) for row, *rest in COUNTS],
)
async def test_a_count(cast, desk, most, operation, table, held, values):
    name, field = operation.split()
    own = {"workspaceId": cast.workspace_id, "agentId": cast.agent.id}

    def nth(number):
        return {
            key: own.get(key) or (value % number if "%" in value else value) for key, value in values.items()
        }

    first = await cast.owner.do(name, f"{field} {{ id }}", **nth(1))
    await copy(desk, table, first["id"], most - held - 2)
    await cast.owner.do(name, **nth(2))
    assert is_refusal(await cast.owner.refused(name, **nth(3)), most)


@limit("Active agents")
async def test_restoring_an_agent_takes_a_place_too(cast, desk, most):
    await cast.owner.do("agentRetire", id=cast.colleague.id)
    await copy(desk, "agents", cast.agent.id, most - 1)
    await cast.owner.do("agentRestore", id=cast.agent.id)
    assert is_refusal(await cast.owner.refused("agentRestore", id=cast.colleague.id), most)


@limit("Organisations that one person")
async def test_organisations(cast, desk, most):
    await copy(desk, "organisations", cast.organisation_id, most - 2)
    async with desk.write() as uow:
        for number in range(1, most - 1):
            await admit(uow, f"{cast.organisation_id}{number}", cast.owner.id, MemberRole.MEMBER)
    await cast.owner.do("organisationCreate", name="Another")
    assert is_refusal(await cast.owner.refused("organisationCreate", name="Another"), most)


@limit("Synced folders")
async def test_folders(cast, desk, tmp_path, most):
    upload = Folders(cast, tmp_path).upload(agent("scout"))
    await copy(desk, "folders", await cast.sync.do("folderSync", "folderId", **upload), most - 2)
    await cast.sync.do("folderSync", **upload | {"name": "last"})
    assert is_refusal(await cast.sync.refused("folderSync", **upload | {"name": "more"}), most)


@limit("Synced items")
async def test_items(cast, desk, tmp_path, most):
    folders = Folders(cast, tmp_path)
    await folders.sync(agent("scout"))
    await copy(desk, "items", (await folders.items())["scout"]["id"], most - 2)
    assert is_refusal(await cast.sync.refused("folderSync", **folders.upload(agents(2), name="more")), most)
    await folders.sync(agents(1), name="more")


@pytest.fixture
async def proposal(cast, tmp_path):
    folders = Folders(cast, tmp_path)
    await folders.sync(agent("scout"))
    item = (await folders.items("id version"))["scout"]
    return {"itemId": item["id"], "baseVersion": item["version"]}


@limit("Open edits")
async def test_open_edits(cast, desk, proposal, most):
    first = await cast.owner.do("editPropose", "edit { id }", **proposal, content="1")
    await copy(desk, "edits", first["id"], most - 2)
    await cast.owner.do("editPropose", **proposal, content="2")
    assert is_refusal(await cast.owner.refused("editPropose", **proposal, content="3"), most)


@limit("Lines in an editable file")
async def test_an_edits_lines(cast, proposal, most):
    await cast.owner.do("editPropose", **proposal, content="line\n" * most)
    code, message = await cast.owner.refused("editPropose", **proposal, content="line\n" * (most + 1))
    assert (code, f"{most:,}" in message) == ("INVALID", True)


@pytest.mark.parametrize(
    ("most", "column"),
    [
        (figure("Steps in a run"), "step_count"),
        (figure("The text of a run's steps"), "transcript_characters"),
    ],
)
async def test_a_runs_transcript(cast, desk, most, column):
    run_id, run = await cast.agent.start()
    async with desk.write() as uow:
        await uow.db.execute(text(f"UPDATE runs SET {column} = {most - 1} WHERE id = '{run_id}'"))
    one_more = {"runId": run_id, "steps": [{"kind": "OUTPUT", "name": "stdout", "output": "."}]}
    await run.do("runUpdate", **one_more)
    assert is_refusal(await run.refused("runUpdate", **one_more), most)


@limit("A run's findings")
@pytest.mark.parametrize("field", ["findings", "actions"])
async def test_a_runs_findings_and_actions(cast, most, field):
    run_id, run = await cast.agent.start()
    await run.do("runUpdate", runId=run_id, **{field: [{"description": "."}] * most})
    assert is_refusal(await run.refused("runUpdate", runId=run_id, **{field: [{"description": "."}]}), most)
