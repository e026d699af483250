import asyncio

from nightdesk.client.connection import Connection
from nightdesk.client.wrapper.parcel import Parcel


async def test_a_run_whose_transcript_is_full_still_ends(cast, monkeypatch):
    monkeypatch.setattr("nightdesk.domain.runs.progress.MAX_STEPS", 1)
    steps = [{"kind": "OUTPUT", "name": "stdout", "output": "Working"}] * 2
    parcel = Parcel({}, finish={"status": "FAILED", "exitCode": 3, "steps": steps, "idempotencyKey": "end"})
    await asyncio.to_thread(parcel.deliver, Connection(cast.agent.url, cast.agent.token))
    runs = await cast.workspace("runs { nodes { status exitCode } }")
    assert runs["nodes"] == [{"status": "FAILED", "exitCode": 3}]
