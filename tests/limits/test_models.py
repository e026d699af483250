"""What the judge and the coach may send, read and spend."""

import json
from itertools import repeat
from threading import Event

import pytest

from tests.limits.table import figure, limit
from tests.support.caller import PATIENCE_SECONDS, until
from tests.support.coach import Say
from tests.support.definitions import agent
from tests.support.judge import Judge
from tests.support.provider import Raw


@pytest.fixture
async def judge(cast, tmp_path, provider):
    judge = Judge(cast, tmp_path, provider)
    await judge.prepare(agent("wordy", ("§" * 99 + "\n") * 3000))
    judge.item_id = (await judge.items())["wordy"]["id"]
    return judge


JUDGED, VERDICT_TOKENS = figure("The part of a file that is judged"), figure("A verdict's output tokens")


async def test_what_the_judge_is_sent(judge, provider):
    await judge.check()
    [call] = provider.calls
    assert 0.98 * JUDGED < call.prompt.count("§") < JUDGED and call.body["max_tokens"] == VERDICT_TOKENS
    assert f"first {JUDGED:,}" in json.dumps(await judge.verdicts("evidence { text }"))


@limit("A model's reply")
async def test_a_reply_that_never_ends(judge, provider, most):
    provider.script = lambda _: (piece for piece in repeat(Raw(" " * 2**20, "application/json")))
    assert (await judge.check())["failed"] == 1
    assert (
        f"{most >> 20} MiB" in (await judge.items("judgeError { message }"))["wordy"]["judgeError"]["message"]
    )


async def start(judge):
    return (await judge.cast.owner.do("coachStart", "conversation { id }", itemId=judge.item_id))["id"]


async def answer(judge, conversation_id):
    owner = judge.cast.owner
    turn = await owner.do("coachAsk", "turn { id }", conversationId=conversation_id, question="Why?")
    follow = "subscription($id: ID!) { coachTurn(id: $id) { status steps costUsd } }"
    async with owner.subscribe(follow, id=turn["id"]) as stream:
        return await stream.until(lambda turn: turn["status"] != "RUNNING")


CALLS, TOKENS = figure("Model calls for one answer"), figure("Output tokens of one such call")
READING = figure("What the coach reads")


async def test_a_coach_that_only_reads(judge, provider):
    provider.script = Say([], [("read_definition", {"id": judge.item_id})])
    turn = await answer(judge, await start(judge))
    last = provider.calls[-1].body
    assert (turn["status"], len(provider.calls), last["max_tokens"]) == ("LIMITED", CALLS, TOKENS)
    read = [each["content"] for each in last["messages"] if each["role"] == "tool" and "§" in each["content"]]
    assert sum(map(len, read[:-1])) <= READING < sum(map(len, read))


@limit("One answer's known cost")
async def test_a_costly_coach(judge, provider, most):
    provider.script = Say([], [("list_issues", {})], tokens=(250_000, 0))
    turn = await answer(judge, await start(judge))
    assert (turn["status"], turn["costUsd"]) == ("LIMITED", most)


@limit("Questions in a conversation")
async def test_a_conversations_questions(judge, provider, most):
    provider.script, owner, id = Say(["So."]), judge.cast.owner, await start(judge)
    for _ in range(most):
        await owner.do("coachAsk", conversationId=id, question="Why?")
        await owner.do("coachStop", id=id)
    code, message = await owner.refused("coachAsk", conversationId=id, question="Why?")
    assert (code, str(most) in message) == ("LIMIT_REACHED", True)


@limit("Answers at once")
async def test_answers_at_once_in_several_workspaces_hold_up_no_other_job(judge, provider, tmp_path, most):
    gate, cast = Event(), judge.cast
    provider.script = Say([lambda: gate.wait(2 * PATIENCE_SECONDS), "So."])
    await cast.owner.do("workspaceCreate", name="Other")
    issue = await cast.owner.file(workspace="other", agent="Spy")

    async def ask(**topic):
        conversation = await cast.owner.do("coachStart", "conversation { id }", **topic)
        return (await cast.owner.attempt("coachAsk", conversationId=conversation["id"], question="Why?"))[
            "userErrors"
        ]

    async def reports():
        return (await cast.workspace("reports { totalCount }"))["totalCount"]

    try:
        for topic in {"itemId": judge.item_id}, {"issueId": issue["id"]}:
            assert [await ask(**topic) for _ in range(most)] == [[]] * most
            assert [error["code"] for error in await ask(**topic)] == ["LIMIT_REACHED"]
        await judge.run(times=1)
        await until(reports)
    finally:
        gate.set()
