import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strawberry.utils.str_converters import to_snake_case

from nightdesk.client.readers import sifting
from nightdesk.client.readers.sifting import Sifter
from nightdesk.domain.runs.lifecycle import RunFinishInput
from tests.support.runtimes import CLAUDE, SONNET, assistant, call, codex, lines, result, returned


def sift(data, size=None):
    """The run's account with its steps, and what was let through."""
    rest = bytearray()
    sifter = Sifter(rest.extend, live=False)
    size = size or len(data) or 1
    for start in range(0, len(data), size):
        sifter.write(data[start : start + size])
    sifter.close()
    return sifter.reader and sifter.reader.account() | {"steps": sifter.reader.take_steps()}, bytes(rest)


def totals(run):
    return run.get("inputTokens"), run.get("outputTokens"), run.get("costUsd")


def signals(run):
    return {
        (signal["kind"], signal["itemKind"], signal["itemName"], signal["count"]) for signal in run["signals"]
    }


def test_claudes_stream_becomes_steps_usage_signals_and_an_answer():
    run, rest = sift(lines(CLAUDE))
    assert (rest, run["error"], run["model"], totals(run)) == (b"", None, SONNET, (3000, 500, 0.25))
    assert run["result"] == "Two tests were **flaky**; both are fixed."
    assert [(step["name"], step["failed"]) for step in run["steps"]] == [
        (name, name == "Bash") for name in (SONNET, "Bash", "Skill", SONNET, "Agent", SONNET)
    ]
    assert signals(run) == {
        ("USE", "SKILL", "triage", 1),
        ("USE", "AGENT", "fixer", 1),
        ("DENIAL", "GUARDRAIL", "permissions", 1),
    }


@pytest.mark.parametrize("size", [1, 7, None])
@pytest.mark.parametrize(
    "data",
    [
        json.dumps(CLAUDE).encode(),
        json.dumps(CLAUDE, indent=2).encode(),
        "\n".join(json.dumps(event, indent=2) for event in CLAUDE).replace("\n", "\r\n").encode(),
        lines(CLAUDE).replace(b"\n", b"\r\n\r\n"),
    ],
    ids=["the verbose array", "an indented array", "indented events", "CRLF and empty lines"],
)
def test_every_form_reads_alike_however_it_is_cut(data, size):
    assert sift(data, size)[0] == sift(lines(CLAUDE))[0]


@pytest.mark.parametrize(
    ("values", "error"),
    [
        ({"is_error": True, "result": "API Error: 529"}, "API Error: 529"),
        ({"subtype": "error_max_turns", "result": None}, "It reached its limit of turns."),
        ({"subtype": "error_during_execution", "errors": ["No such model"]}, "No such model"),
    ],
)
def test_a_result_that_tells_of_an_error_is_a_failure(values, error):
    assert sift(lines([result(**values)]))[0]["error"] == error


def test_running_totals_count_once_and_separate_sessions_add_up():
    run, _ = sift(lines([result(), result(2), result(session_id="s2")]))
    assert totals(run) == (9000, 1500, 0.75) and ("DENIAL", "GUARDRAIL", "permissions", 1) in signals(run)


def test_the_zeros_of_a_crash_and_a_missing_result_are_unknown():
    assert totals(sift(lines([result(0, usage={})]))[0]) == (None, None, None)
    run, _ = sift(lines([assistant("m1", call("t1", "Bash", command="sleep 1d"))]))
    assert totals(run) == (None, None, None) and [step["name"] for step in run["steps"]] == [SONNET, "Bash"]


def test_codexs_events_become_steps_and_an_error_that_it_recovered_from_is_no_failure():
    run, _ = sift(lines(codex() + codex(3)[1:]))
    assert (run["error"], run["result"], totals(run)) == (None, "The build is green.", (3000, 300, None))
    assert [step["name"] for step in run["steps"][:5]] == ["error", "shell", "shell", "file_change", "codex"]
    assert signals(run) == {("USE", "SKILL", "triage", 2), ("DENIAL", "GUARDRAIL", "permissions", 2)}


def test_a_failed_turn_is_a_failure_of_unknown_usage():
    run, _ = sift(lines([*codex()[:2], {"type": "turn.failed", "error": {"message": "Out of credit"}}]))
    assert (run["error"], totals(run)) == ("Out of credit", (None, None, None))


def test_a_document_past_the_limit_is_let_through_and_what_follows_is_read(monkeypatch):
    monkeypatch.setattr(sifting, "LARGEST_DOCUMENT", 2000)
    huge = b'{"a": "' + b"{" * 5000 + b'"}\n'
    run, rest = sift(huge + lines([result()]), 100)
    assert (rest, run["costUsd"]) == (huge, 0.25)


OTHER = [
    b"text",
    b"\n",
    b"\r\n",
    b"{",
    b"}",
    b"[",
    b"]",
    b" ",
    b"\xff",
    b'{"type": "result"}',
    b'{"type":"error"}',
]


@given(st.lists(st.sampled_from(OTHER)).map(b"".join), st.integers(1, 9))
def test_other_output_passes_unchanged(data, size):
    assert sift(data, size) == (None, data)


def _snake_case(value):
    if isinstance(value, list):
        return [_snake_case(item) for item in value]
    if isinstance(value, dict):
        lowered = {
            k: v.lower() if k in ("kind", "itemKind") else v for k, v in value.items() if v is not None
        }
        return {to_snake_case(key): _snake_case(item) for key, item in lowered.items()}
    return value


@given(st.sampled_from([CLAUDE, codex()]), st.randoms(use_true_random=False))
def test_damaged_events_still_make_a_run_that_the_server_takes(events, dice):
    def damaged(value):
        if dice.random() < 0.05:
            return dice.choice(
                [None, -1, 2**40, float("nan"), True, "", " ", "\ud83d", [], [1], {}, {"a": {}}]
            )
        if isinstance(value, dict):
            return {key: damaged(item) for key, item in value.items()}
        return [damaged(item) for item in value] if isinstance(value, list) else value

    run, _ = sift(lines([events[0], *map(damaged, events[1:])]))
    assert RunFinishInput.parse(_snake_case(run) | {"run_id": "run_1", "status": "failed"})


def test_a_model_call_has_no_duration_where_only_tool_results_state_their_time():
    stamp = {"timestamp": "2027-01-04T02:00:00Z"}
    events = [assistant("m1", call("t1", "Bash")), returned("t1", "21") | stamp]
    run, _ = sift(lines([*events, assistant("m2", {"type": "text", "text": "21"}), result()]))
    assert [step.get("durationMs") for step in run["steps"]] == [None, None, None]


def test_a_result_with_no_subtype_is_an_answer():
    run, rest = sift(lines([{"type": "result", "total_cost_usd": 0.03, "result": "Done."}]))
    assert (run["result"], run["error"], run["costUsd"], rest) == ("Done.", None, 0.03, b"")


def test_a_time_that_the_server_would_refuse_is_left_out():
    run, _ = sift(lines([event | {"timestamp": "2000-01-01T00:00:00+23:00"} for event in codex()]))
    assert run["steps"] and not any("startedAt" in step for step in run["steps"])
