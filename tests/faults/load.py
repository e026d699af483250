"""Agents that write through every door, and the ledger of each write that was acknowledged."""

import asyncio
import itertools
import json
from collections import defaultdict
from contextlib import suppress

import httpx2
from websockets.exceptions import WebSocketException

from tests.support.caller import mutation_of
from tests.support.commands import nightdesk
from tests.support.definitions import Folders
from tests.support.definitions import agent as definition
from tests.support.traces import Trace, export_of

INBOX = "inbox { issueCount mentionCount issues { id occurrenceCount } }"
PROBLEMS = ("Search is down", "The mailbox is locked", "A certificate has expired")


class TryAgain(Exception):
    pass


def content_of(key):
    return f"The report {key}.\n\n" + f"A line of {key}.\n" * 40


class Load:
    """A write with no clear answer is sent again with the same key, as our own clients do."""

    def __init__(self, rig):
        self.rig, self.stopping = rig, False
        # The keys that were acknowledged, by kind, and how many calls that took.
        self.ledger, self.writes = defaultdict(list), 0
        self._numbers = itertools.count()

    async def keep_writing(self, agent, write, pause=0.0):
        while not self.stopping:
            await write(self, agent, f"k{next(self._numbers):06}")
            await asyncio.sleep(pause)

    async def insist(self, call):
        while True:
            with suppress(TryAgain, httpx2.TransportError):
                answer = await call()
                self.writes += 1
                return answer
            await asyncio.sleep(0.1)

    async def mutate(self, agent, name, selection="", /, may_get=(), **values):
        document, variables = mutation_of(name, selection, values)

        async def call():
            reply = _accepted(await agent.post(document, **variables)).json()
            if "errors" in reply:
                assert reply["errors"][0]["extensions"]["code"] == "UNAVAILABLE", reply
                raise TryAgain
            assert {error["code"] for error in reply["data"][name]["userErrors"]} <= set(may_get), reply
            return reply["data"][name]

        return await self.insist(call)

    async def tool(self, agent, name, /, **arguments):
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
        body["params"] = {"name": name, "arguments": arguments}
        headers = agent.headers | {"accept": "application/json, text/event-stream"}

        async def call():
            result = _accepted(await agent.http.post("/mcp", json=body, headers=headers)).json()["result"]
            if result.get("isError"):
                assert result["content"][0]["text"].startswith("UNAVAILABLE"), result
                raise TryAgain

        await self.insist(call)

    async def command(self, agent, *arguments, **options):
        env = {"NIGHTDESK_URL": agent.url, "NIGHTDESK_TOKEN": agent.token}
        env["NIGHTDESK_DATA_DIR"] = self.rig.folder / "client"

        async def call():
            done = await asyncio.to_thread(nightdesk, *arguments, env=env, **options)
            assert b"not recorded" not in done.stderr and b"Traceback" not in done.stderr, done.stderr
            if done.returncode:
                raise TryAgain

        await self.insist(call)


def _accepted(response):
    # 502 is the proxy's. On a 500 an exporter would drop its spans, so none is allowed.
    if response.status_code in (502, 503):
        raise TryAgain
    assert response.is_success, response.text
    return response


async def by_graphql(load, agent, key):
    async def upload():
        response = await agent.http.put(f"/files/{key}.txt", content=content_of(key), headers=agent.headers)
        return _accepted(response).json()["path"]

    report = {"title": key, "content": content_of(key), "type": "STANDUP", "status": "OK"}
    attachments = [{"filePath": await load.insist(upload)}]
    await load.mutate(agent, "reportSubmit", **report, attachments=attachments, idempotencyKey=key)
    load.ledger["reports"].append(key)
    load.ledger["attachments"].append(key)

    run = (await load.mutate(agent, "runStart", "run { id }", workflow=key, idempotencyKey=key))["run"]
    steps = [{"kind": "OUTPUT", "name": "stdout", "output": key}]
    await load.mutate(
        agent, "runFinish", runId=run["id"], status="SUCCEEDED", steps=steps, idempotencyKey=key
    )
    load.ledger["runs"].append(key)


async def by_mcp(load, agent, key):
    report = {"title": key, "content": content_of(key), "report_type": "standup", "status": "ok"}
    await load.tool(agent, "platform_submit_report", **report, idempotency_key=key)
    load.ledger["reports"].append(key)
    issue = {"summary": PROBLEMS[int(key[1:]) % len(PROBLEMS)], "detail": "Again.", "kind": "other"}
    await load.tool(agent, "report_issue", **issue, idempotency_key=key)
    load.ledger["issues"].append(key)
    await load.tool(agent, "post_message", content=f"@user {key}", idempotency_key=key)
    load.ledger["messages"].append(f"@user {key}")


async def by_otlp(load, agent, key):
    trace = Trace()
    body = export_of(trace.agent(1), trace.chat(2, 1), trace.chat(3, 1))

    async def export():
        assert _accepted(await agent.http.post("/v1/traces", json=body, headers=agent.headers)).json() == {}

    await load.insist(export)
    load.ledger["traces"].append(trace.id)


async def by_command_line(load, agent, key):
    await load.command(agent, "run", "--", "echo", key)
    load.ledger["commands"].append(key)
    options = ["--title", key, "--idempotency-key", key]
    await load.command(agent, "report", "-", *options, input=content_of(key).encode())
    load.ledger["reports"].append(key)


def by_health_checks(workspace_id, empty_folder):
    async def check(load, admin, key):
        upload = Folders(None, empty_folder).upload(definition("watcher", key))
        await load.mutate(admin, "folderSync", **upload)
        # The one before may still be running.
        started = await load.mutate(
            admin, "healthCheckStart", "check { id }", may_get=["CONFLICT"], workspaceId=workspace_id
        )
        if started["check"]:
            load.ledger["checks"].append(started["check"]["id"])

    return check


class Subscriber:
    """Follows the Inbox and the chat on one API, and comes back when that is killed."""

    def __init__(self, caller):
        self.caller, self.inbox = caller, None

    async def keep_following(self):
        while True:
            with suppress(OSError, WebSocketException):
                await self._follow()
            self.inbox = None
            await asyncio.sleep(0.2)

    async def _follow(self):
        async with self.caller.socket() as socket:
            for id, selection in (("inbox", INBOX), ("chat", "messagesPosted { seq }")):
                payload = {"query": f"subscription {{ {selection} }}"}
                await socket.send(json.dumps({"type": "subscribe", "id": id, "payload": payload}))
            heard = []
            async for text in socket:
                payload = json.loads(text)["payload"]
                if errors := payload if isinstance(payload, list) else payload.get("errors"):
                    assert errors[0]["extensions"]["code"] == "UNAVAILABLE", errors
                    return
                self.inbox = payload["data"].get("inbox", self.inbox)
                for message in payload["data"].get("messagesPosted", []):
                    assert not heard or message["seq"] == heard[-1] + 1, "A message was skipped or repeated"
                    heard.append(message["seq"])
