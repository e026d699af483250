"""A workspace with a folder and a scripted judge."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.caller import mutation_of, until
from tests.support.definitions import Folders, agent

CHECK = "status ending message scheduled total judged failed costUsd"


def agents(count):
    return {path: text for number in range(count) for path, text in agent(f"agent-{number:03}").items()}


def change(server, name, selection="", /, **values):
    """A mutation on a `Server`, as its admin."""
    document, variables = mutation_of(name, selection, values)
    payload = server.graphql(document, **variables)[name]
    assert payload.pop("userErrors") == []
    return payload


def prepare_on(server, files, model):
    """Syncs the files to a `Server` and adds the model. Returns the workspace's id and the model's."""
    with TemporaryDirectory() as empty:
        change(server, "folderSync", **Folders(None, Path(empty)).upload(files))
    workspace_id = server.graphql('{ workspace(slug: "default") { id } }')["workspace"]["id"]
    return workspace_id, change(server, "modelAdd", "model { id }", **model)["model"]["id"]


class Judge(Folders):
    def __init__(self, cast, empty_folder, provider):
        super().__init__(cast, empty_folder)
        self.provider = provider

    async def add_model(self, kind="OPENAI_COMPATIBLE", **values):
        added = await self.cast.owner.do("modelAdd", "model { id }", **self.provider.model(kind, **values))
        return added["id"]

    async def prepare(self, files, kind="OPENAI_COMPATIBLE", **values):
        await self.sync(files)
        return await self.add_model(kind, **values)

    async def start(self, **values):
        scope = {"workspaceId": self.cast.workspace_id} | values
        return (await self.cast.owner.do("healthCheckStart", "check { id }", **scope))["id"]

    async def latest(self, selection=CHECK):
        return await self.cast.workspace(f"latestHealthCheck {{ {selection} }}")

    async def ended(self):
        async def latest_if_ended():
            check = await self.latest()
            return check["status"] != "RUNNING" and check

        return await until(latest_if_ended)

    async def check(self, **values):
        await self.start(**values)
        return await self.ended()

    async def due(self):
        return (await self.cast.workspace("healthCheckEstimate { itemCount }"))["itemCount"]

    async def verdicts(self, selection):
        return {
            name: item["verdict"] for name, item in (await self.items(f"verdict {{ {selection} }}")).items()
        }

    async def settle(self, **values):
        scope = {"workspaceId": self.cast.workspace_id} | values
        return await self.cast.owner.do("judgeSettingsUpdate", "settings { schedule nextCheckAt }", **scope)

    async def run(self, status="SUCCEEDED", times=1, **values):
        """Runs of the agent Sentinel."""
        for _ in range(times):
            run_id, _ = await self.cast.agent.start()
            await self.cast.agent.do("runFinish", runId=run_id, status=status, **values)
        return run_id
