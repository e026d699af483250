import asyncio

import pytest

from nightdesk.client.connection import Connection
from nightdesk.client.syncing.applying import Applier
from nightdesk.client.syncing.uploading import FolderSync


class Studio:
    """A real folder, synced with a sync key."""

    def __init__(self, cast, root):
        self.cast, self.root = cast, root
        self.folder = FolderSync(Connection(cast.sync.url, cast.sync.token), root)

    async def save(self, files, *, sync=True):
        for path, content in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        if sync:
            await self.sync()

    async def sync(self):
        self.folder_id = (await asyncio.to_thread(self.folder.send, self.folder.read())).folder_id

    async def item(self, name, selection=""):
        fields = f"id name version content source {{ content version }} {selection}"
        items = (await self.cast.workspace(f"healthItems {{ nodes {{ {fields} }} }}"))["nodes"]
        return next(item for item in items if item["name"] == name)

    async def proposal(self, name, old, new):
        item = await self.item(name)
        source = item["source"]
        assert old in source["content"]
        return {
            "itemId": item["id"],
            "baseVersion": source["version"],
            "content": source["content"].replace(old, new),
        }

    async def propose(self, name, old, new):
        return (
            await self.cast.member.do("editPropose", "edit { id }", **await self.proposal(name, old, new))
        )["id"]

    async def approved(self, name, old, new):
        edit_id = await self.propose(name, old, new)
        await self.cast.operator.do("editApprove", id=edit_id)
        return edit_id

    async def apply(self, *, privileged=False):
        """What became of each waiting edit."""
        handled = await asyncio.to_thread(
            list, Applier(self.folder, privileged).apply_approved(self.folder_id)
        )
        await self.sync()
        return [each.outcome for each in handled]

    async def edit(self, edit_id, selection="status"):
        edit = await self.cast.owner.query(
            f"query($id: ID!) {{ edit(id: $id) {{ {selection} }} }}", id=edit_id
        )
        return next(iter(edit.values())) if len(edit) == 1 else edit


@pytest.fixture
def studio(cast, tmp_path):
    (tmp_path / "repo").mkdir()
    return Studio(cast, tmp_path / "repo")
