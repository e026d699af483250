"""`python -m tests.backups.sample` writes this release's sample backup. A released one is never changed."""

import json
import tempfile
from importlib.metadata import version
from pathlib import Path

from nightdesk.client import Client
from tests.support.caller import mutation_of
from tests.support.commands import nightdesk
from tests.support.server import Server

SAMPLES = Path(__file__).parent / "samples"
CONTENT = "Tabs\tand \\backslashes\\,\r\nnew lines and 日本語 come back."
ATTACHMENT = bytes(range(256))
DESTINATION = "ntfys://ntfy.example.com/nightdesk"
# What an operator would miss. It names nothing that changes with the passing of time.
PICTURE = """{ workspaces { slug agents { handle name }
  reports(first: 30) { nodes { id title type status content metrics grade agent { handle } } }
  runs(first: 30) { nodes { id startedAt finishedAt inputTokens steps(first: 5) { nodes { name output } } } }
  issues(first: 30) { nodes { id summary detail } }
} }"""


def fill(server, scratch):
    attachment = scratch / "bytes.bin"
    attachment.write_bytes(ATTACHMENT)
    client = Client(server.url, server.token, agent="Keeper")
    client.submit_report(
        title="Kept whole", content=CONTENT, type="audit", status="ok", attachments=[attachment]
    )
    workspace_id = server.graphql('{ workspace(slug: "default") { id } }')["workspace"]["id"]
    # With no trigger, nothing is ever sent there.
    destination = {"workspaceId": workspace_id, "url": DESTINATION, "triggers": []}
    add, variables = mutation_of("alertDestinationCreate", "", destination)
    assert server.graphql(add, **variables) == {"alertDestinationCreate": {"userErrors": []}}


if __name__ == "__main__":
    backup = SAMPLES / f"{version('nightdesk')}.zip"
    SAMPLES.mkdir(exist_ok=True)
    backup.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder, Server(folder, "--demo", "--no-worker") as server:
        fill(server, Path(folder))
        nightdesk("backup", backup, "--data-dir", folder, env={}, stderr=None).check_returncode()
        backup.with_suffix(".json").write_text(json.dumps(server.graphql(PICTURE), separators=",:") + "\n")
