"""Small folders of definitions, and uploading them as `nightdesk sync` does."""

from nightdesk.client.syncing.uploading import upload_of
from nightdesk.definitions import scan


def agent(name, body="Do the work.", **fields):
    lines = "".join(f"{key}: {value}\n" for key, value in fields.items())
    return {f".claude/agents/{name}.md": f"---\nname: {name}\ndescription: Does it.\n{lines}---\n{body}\n"}


def skill(name, body="Follow the steps."):
    return {f".claude/skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: Helps.\n---\n{body}\n"}


def evaluation(name, agents, prompt="Hello"):
    table = f"| ID | Prompt | Output |\n|---|---|---|\n| 1 | {prompt} | Hi |\n| 2 | Bye | Bye |\n"
    return {f".agents/evals/{name}.md": f"---\ndescription: Checks {name}\nagents: [{agents}]\n---\n{table}"}


def workflow(name):
    return {f".agents/workflows/{name}.flow.yaml": "nodes:\n  - id: fetch\n"}


def worker(name, enabled="true"):
    return {
        f".agents/workers/{name}/WORKER.md": f"---\nschedule: 0 2 * * *\nenabled: {enabled}\n---\nWork.\n"
    }


def rule(name, agents="'*'", when="always"):
    return {f".agents/rules/{name}.md": f"---\nwhen: {when}\nagents: [{agents}]\n---\nBe brief.\n"}


class Folders:
    def __init__(self, cast, empty_folder):
        self.cast, self.root = cast, empty_folder

    def upload(self, files, **values):
        return {"name": "repo"} | upload_of(scan(self.root, edits=files), personal=False) | values

    async def sync(self, files, **values):
        """Makes `files` the whole of the folder, and returns how many were added, changed and removed."""
        counts = await self.cast.sync.do(
            "folderSync", "added changed removed", **self.upload(files, **values)
        )
        return tuple(counts.values())

    async def items(self, selection="id"):
        nodes = (await self.cast.workspace(f"healthItems {{ nodes {{ name {selection} }} }}"))["nodes"]
        return {node.pop("name"): node for node in nodes}

    async def facts(self, selection):
        """For each item's name, the one fact that `selection` asks for, or all of them."""
        facts = {name: item["facts"] for name, item in (await self.items(f"facts {{ {selection} }}")).items()}
        return {name: next(iter(each.values())) if len(each) == 1 else each for name, each in facts.items()}

    async def health(self, selection):
        health = await self.cast.workspace(f"health {{ {selection} }}")
        return next(iter(health.values())) if len(health) == 1 else health
