import asyncio
import json
from threading import Event

import pytest
from sqlalchemy import select, text

from nightdesk.domain.studio.coach.answering import MAX_STEPS, answer_question
from nightdesk.domain.studio.models import Turn
from tests.support.caller import PATIENCE_SECONDS, until
from tests.support.coach import Say, hang_up, in_turn, proposal
from tests.support.definitions import agent
from tests.support.provider import KEY, NAMES, Failure

[(PATH, TEXT)] = agent("sentinel", "Check the site.").items()
TURN = (
    "status answer error steps pricedSteps costUsd sources { kind recordId } edits { id status byCoach diff }"
)
FOLLOW = f"subscription($id: ID!) {{ coachTurn(id: $id) {{ {TURN} }} }}"


class Talk:
    """A member investigates an issue that Sentinel raised in a run."""

    def __init__(self, cast, provider):
        self.cast, self.provider, self.asker = cast, provider, cast.member

    async def begin(self, studio):
        await studio.save({PATH: TEXT})
        self.item_id = (await studio.item("sentinel"))["id"]
        step = {"kind": "TOOL", "name": "fetch", "failed": True, "output": "503 from the shop"}
        self.run_id, run = await self.cast.agent.start()
        self.issue_id = (await run.file(summary="The shop is down"))["id"]
        await run.do("runFinish", runId=self.run_id, status="SUCCEEDED", steps=[step])
        self.started = await self.asker.do(
            "coachStart", "conversation { id item { id } }", issueId=self.issue_id
        )
        self.id = self.started["id"]
        return self

    async def ask(self, *steps, wire="OPENAI_COMPATIBLE", question="Why?"):
        if not self.provider.calls:
            await self.cast.owner.do("modelAdd", **self.provider.model(wire))
        self.provider.script = in_turn(*steps)
        return (await self.asker.do("coachAsk", "turn { id }", conversationId=self.id, question=question))[
            "id"
        ]

    async def answer(self, *steps, **options):
        async with self.asker.subscribe(FOLLOW, id=await self.ask(*steps, **options)) as stream:
            return await stream.until(lambda turn: turn["status"] != "RUNNING")

    async def turns(self):
        query = f"query($id: ID!) {{ coachConversation(id: $id) {{ turns {{ {TURN} }} }} }}"
        return (await self.asker.query(query, id=self.id))["turns"]

    def sent(self, place=-1):
        return json.dumps(self.provider.calls[place].body)

    async def spending(self):
        return await self.cast.workspace("modelSpending { purpose calls costUsd }")


@pytest.fixture
async def talk(cast, provider, studio):
    return await Talk(cast, provider).begin(studio)


@pytest.fixture
def gate():
    gate = Event()
    yield gate
    gate.set()


@pytest.mark.parametrize("wire", NAMES)
async def test_the_coach_reads_the_evidence_proposes_an_edit_and_is_paid_for(talk, studio, wire):
    report_id = (await talk.cast.agent.submit(content="Three probes failed."))["id"]
    turn = await talk.answer(
        Say(["Let me ", "look."], [("read_report", {"id": report_id})]),
        Say([], [proposal(talk.item_id, "the site.", "the site, and retry once.")]),
        Say(["It never retries."]),
        wire=wire,
    )

    assert talk.started["item"] == {"id": talk.item_id}
    assert all(
        words in talk.sent(0) for words in ("The shop is down", "503 from the shop", "Check the site.")
    )
    assert "Three probes failed." in talk.sent(1)
    assert (turn["status"], turn["answer"]) == ("DONE", "Let me look.\n\nIt never retries.")
    assert [each["recordId"] for each in turn["sources"]] == [
        talk.issue_id,
        talk.run_id,
        talk.item_id,
        report_id,
    ]
    [edit] = turn["edits"]
    assert (edit["status"], edit["byCoach"], "+Check the site, and retry" in edit["diff"]) == (
        "PROPOSED",
        True,
        True,
    )
    assert (await studio.apply(), await talk.turns()) == ([], [turn])
    assert (turn["steps"], turn["costUsd"]) == (3, pytest.approx(0.006))
    assert await talk.spending() == [{"purpose": "COACH", "calls": 3, "costUsd": pytest.approx(0.006)}]


async def test_every_list_and_reading_tool_answers(talk):
    await talk.cast.agent.submit(title="Nightly probes")
    calls = [
        ("list_definitions", {"kind": "agent", "search": None}),
        ("read_definition", {"id": talk.item_id, "offset": 4}),
        ("list_runs", {"agent": "sentinel"}),
        ("read_run", {"id": talk.run_id, "from_step": 1}),
        ("list_reports", {"search": "probes"}),
        ("list_issues", {"status": "open"}),
        ("read_issue", {"id": talk.issue_id}),
    ]
    await talk.answer(Say([], calls), Say(["Done."]))
    results = [message["content"] for message in talk.provider.calls[1].body["messages"][-len(calls) :]]
    expected = [
        talk.item_id,
        "characters 4 to",
        talk.run_id,
        "503",
        "Nightly probes",
        talk.issue_id,
        "shop is down",
    ]
    assert [words in result for words, result in zip(expected, results, strict=True)] == [True] * 7, results


async def test_an_answer_streams_holds_no_connection_and_can_be_stopped(talk, desk, gate):
    late = proposal(talk.item_id, "site", "shop")
    turn_id = await talk.ask(
        Say(["The first words", lambda: gate.wait(PATIENCE_SECONDS), " and more."], [late])
    )
    async with talk.asker.subscribe(FOLLOW, id=turn_id) as stream:
        assert (await stream.until(lambda turn: turn["answer"]))["status"] == "RUNNING"
        async with desk.read() as uow:
            held = "state = 'idle in transaction' AND xact_start < now() - interval '1 second'"
            await asyncio.sleep(1.2)
            assert await uow.db.scalar(text(f"SELECT count(*) FROM pg_stat_activity WHERE {held}")) == 0
        assert (await talk.asker.refused("coachAsk", conversationId=talk.id, question="Well?"))[
            0
        ] == "CONFLICT"
        await talk.asker.do("coachStop", id=talk.id)
        await stream.until(lambda turn: turn["status"] == "STOPPED")
    assert await until(talk.spending) == [{"purpose": "COACH", "calls": 1, "costUsd": None}]
    gate.set()
    [turn] = await talk.turns()
    assert (turn["answer"], turn["edits"], turn["costUsd"]) == ("The first words", [], None)


@pytest.mark.parametrize("wire", NAMES)
@pytest.mark.parametrize(
    "failure", [Say(["Half an", hang_up]), Say(["Half an"], ends=False)], ids=["reset", "closed"]
)
async def test_a_provider_that_fails_mid_answer_leaves_what_was_said_and_a_named_error(talk, wire, failure):
    turn = await talk.answer(failure, wire=wire)
    assert (turn["status"], turn["answer"], len(talk.provider.calls)) == ("FAILED", "Half an", 1)
    assert "server's log" not in turn["error"]
    assert await talk.spending() == [{"purpose": "COACH", "calls": 1, "costUsd": None}]

    again = await talk.answer(Say(["All of it."]), question="Again?")
    assert (again["status"], "Half an" in talk.sent()) == ("DONE", True)


async def test_a_passing_fault_before_the_answer_is_tried_again_and_a_wrong_key_is_not(talk):
    assert (await talk.answer(lambda _: Failure(429, retry_after=0.01), Say(["Here."])))["status"] == "DONE"
    turn = await talk.answer(lambda _: Failure(401, f"Bad key {KEY}"))
    assert ("rejected the API key" in turn["error"], KEY in turn["error"]) == (True, False)


async def test_an_empty_answer_is_an_error(talk):
    assert "empty" in (await talk.answer(Say([], [("list_issues", {})]), Say([" "])))["error"]


async def test_steps_and_cost_are_bounded(talk):
    looping = Say([], [("list_issues", {})])
    turn = await talk.answer(*[looping] * 20)
    assert (turn["status"], len(talk.provider.calls), "last step" in talk.sent()) == (
        "LIMITED",
        MAX_STEPS,
        True,
    )
    turn = await talk.answer(*[Say([], looping.calls, tokens=(600_000, 0))] * 20)
    assert (turn["status"], turn["steps"], "$1" in turn["error"]) == ("LIMITED", 2, True)


async def test_the_coach_can_only_propose_and_reads_only_its_own_workspace(talk, cast):
    await cast.owner.do("workspaceCreate", name="Other")
    elsewhere = await cast.owner.file(workspace="other", agent="Spy", summary="Kept elsewhere")
    calls = [
        ("read_issue", {"id": elsewhere["id"]}),
        ("approve_edit", {"id": "edt_1"}),
        ("read_run", "{not json"),
        proposal(talk.item_id, "words that are not there", "x"),
    ]
    turn = await talk.answer(Say([], calls), Say(["I could not."]))
    results = [message["content"] for message in talk.provider.calls[1].body["messages"][-4:]]
    assert [result.partition(":")[0] for result in results] == ["Refused"] * 4
    assert ("Kept elsewhere" in talk.sent(), turn["edits"]) == (False, [])


async def test_an_asker_who_loses_access_mid_answer_gets_nothing_more_read(talk, cast, desk, gate):
    await talk.ask(Say(["Wait", lambda: gate.wait(PATIENCE_SECONDS)], [("list_issues", {})]), Say(["No."]))
    await until(lambda: talk.provider.calls)
    await cast.owner.do("workspaceUpdate", workspaceId=cast.workspace_id, visibility="PRIVATE")
    gate.set()

    async def ended():
        async with desk.read() as uow:
            return await uow.db.scalar(select(Turn.error).filter_by(conversation_id=talk.id))

    assert ("could not go on" in await until(ended), len(talk.provider.calls)) == (True, 1)


async def test_credentials_in_an_answer_are_redacted(talk):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    turn = await talk.answer(Say(["Use ", token[:20], token[20:], f" or {KEY}\0"]))
    assert turn["answer"] == "Use [redacted:github_token] or [redacted:model_key]\ufffd"


async def test_with_no_model_there_is_a_prompt_for_ones_own_coding_agent(talk):
    assert "Model keys" in (await talk.asker.refused("coachAsk", conversationId=talk.id, question="Why?"))[1]
    query = "query($input: FixPromptInput!) { fixPrompt(input: $input) }"
    prompt = await talk.asker.query(query, input={"issueId": talk.issue_id, "request": "Fix it."})
    assert prompt.startswith("Fix it.\n")
    assert all(words in prompt for words in ("The shop is down", "503 from the shop", PATH, TEXT))


async def test_a_verdict_is_part_of_the_evidence_and_of_its_versions_figures(talk, cast, studio):
    await cast.owner.do("modelAdd", **talk.provider.model())
    await cast.owner.do("healthCheckStart", workspaceId=cast.workspace_id)

    async def judged():
        return (await studio.item("sentinel", "verdict { overall }"))["verdict"]

    overall = (await until(judged))["overall"]
    await studio.save({PATH: TEXT + "More.\n"})
    impact = (await studio.item("sentinel", "impact { judgeScore }"))["impact"]
    assert impact == [{"judgeScore": None}, {"judgeScore": overall}]
    await talk.answer(Say(["Yes."]))
    assert all(words in talk.sent() for words in ("an earlier version", "Suggested fix: Say what to do"))


async def test_a_worker_that_takes_an_answer_over_starts_it_again_and_silences_the_first(talk, desk, gate):
    lost = Say(["Lost words", lambda: gate.wait(PATIENCE_SECONDS)], [proposal(talk.item_id, "site", "shop")])
    turn_id = await talk.ask(lost, Say(["Afresh."]))
    async with talk.asker.subscribe(FOLLOW, id=turn_id) as stream:
        await stream.until(lambda turn: turn["answer"])
    async with desk.write() as uow:
        await answer_question(uow, turn_id, talk.cast.organisation_id)
    gate.set()
    [turn] = await talk.turns()
    assert (turn["status"], turn["answer"], turn["steps"], turn["edits"]) == ("DONE", "Afresh.", 2, [])
