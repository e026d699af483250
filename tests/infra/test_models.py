import asyncio
import socket
import time
import traceback

import pytest

from nightdesk.infra.models import Endpoint, ModelError, ModelFault, ModelProvider, Reply, Usage, connect
from tests.support.provider import KEY, NAMES, Answer, Failure, Raw

SCHEMA = {"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]}
every_format = pytest.mark.parametrize("kind", NAMES)


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("nightdesk.infra.models.line.FIRST_PAUSE_SECONDS", 0.001)


def endpoint(provider, kind="OPENAI_COMPATIBLE", **values):
    model = provider.model(kind, **values)
    return Endpoint(ModelProvider[kind], model["name"], model["baseUrl"], model["apiKey"])


async def ask(endpoint):
    async with connect(endpoint) as line:
        return await line.ask("Be brief.", "Say a word.", SCHEMA, max_tokens=99)


async def error_of(endpoint):
    with pytest.raises(ModelError) as raised:
        await ask(endpoint)
    return raised.value


@every_format
async def test_a_call_carries_its_key_prompt_and_schema_and_returns_text_and_tokens(provider, kind):
    provider.script = lambda _: Answer('{"word": "yes"}', tokens=(12, 3))
    assert await ask(endpoint(provider, kind)) == Reply('{"word": "yes"}', Usage(12, 3))
    [call] = provider.calls
    assert (call.key, call.instructions, call.prompt) == (KEY, "Be brief.", "Say a word.")
    assert call.schema["required"] == ["word"]


@every_format
async def test_a_reply_that_trickles_in_for_ever_is_timed_out(provider, kind, monkeypatch):
    def blanks(_):
        while True:
            yield Raw(" ", "application/json")
            time.sleep(0.05)

    monkeypatch.setattr("nightdesk.infra.models.line.ANSWER_SECONDS", 0.3)
    provider.script = blanks
    assert (await error_of(endpoint(provider, kind))).fault is ModelFault.TIMED_OUT


@every_format
async def test_a_reply_is_read_only_up_to_its_limit(provider, kind, monkeypatch):
    monkeypatch.setattr("nightdesk.infra.models.clients.MAX_REPLY_BYTES", 1000)
    provider.script = lambda _: Answer("word " * 200)
    assert ((await error_of(endpoint(provider, kind))).fault, len(provider.calls)) == (ModelFault.CUT_OFF, 1)


async def test_a_model_without_structured_output_is_given_the_schema_in_words(provider):
    provider.script = lambda _: Answer("{}")
    await ask(endpoint(provider, "ANTHROPIC", name="claude-3-haiku"))
    assert provider.calls[0].schema is None
    assert '"word"' in provider.calls[0].instructions


@every_format
async def test_a_reply_says_that_it_was_cut_off_refused_or_empty(provider, kind):
    answers = iter([Answer('{"wo', "length"), Answer(ending="refusal"), Answer(tokens=None)])
    provider.script = lambda _: next(answers)
    assert (await ask(endpoint(provider, kind))).cut_off
    assert (await ask(endpoint(provider, kind))).refused
    assert await ask(endpoint(provider, kind)) == Reply("", Usage())


@every_format
async def test_a_wrong_key_is_named_once_and_never_quoted(provider, kind):
    error = await error_of(endpoint(provider, kind, apiKey="wrong-" + "key-0042"))
    assert (error.fault, error.fatal, len(provider.calls)) == (ModelFault.KEY_REJECTED, True, 1)
    assert "key-0042" not in "".join(traceback.format_exception(error.with_traceback(None)))


@every_format
async def test_a_rate_limit_is_waited_out_for_as_long_as_the_provider_says(provider, kind):
    replies = iter([Failure(429, retry_after=1), Answer("{}")])
    provider.script = lambda _: next(replies)
    assert (await ask(endpoint(provider, kind))).text == "{}"
    assert provider.calls[1].at - provider.calls[0].at >= 1


async def test_one_rate_limit_holds_back_every_call_on_the_line(provider):
    provider.script = lambda _: Failure(429, retry_after=1) if len(provider.calls) == 1 else Answer("{}")

    async def second(line):
        while not line._quiet_until:
            await asyncio.sleep(0.01)
        await line.ask("", "Second", SCHEMA, max_tokens=9)

    async with connect(endpoint(provider)) as line:
        await asyncio.gather(line.ask("", "First", SCHEMA, max_tokens=9), second(line))
    assert min(call.at for call in provider.calls[1:]) - provider.calls[0].at >= 1


@every_format
@pytest.mark.parametrize(
    ("failure", "fault", "calls"),
    [
        (Failure(404), ModelFault.MODEL_NOT_FOUND, 1),
        (Failure(400), ModelFault.REQUEST_REJECTED, 1),
        (Failure(500), ModelFault.UNAVAILABLE, 4),
        (Failure(429, retry_after=3600), ModelFault.RATE_LIMITED, 1),
        (Raw("<h1>A private page</h1>"), ModelFault.MALFORMED, 1),
        (Raw("", status=307, headers={"location": "/elsewhere/chat/"}), ModelFault.REQUEST_REJECTED, 1),
    ],
)
async def test_each_fault_has_its_name(provider, kind, failure, fault, calls):
    provider.script = lambda _: failure
    error = await error_of(endpoint(provider, kind))
    assert (error.fault, len(provider.calls)) == (fault, calls)
    assert "private page" not in error.message


@every_format
async def test_a_server_that_is_not_listening_is_unreachable(provider, kind):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert (await error_of(endpoint(provider, kind, baseUrl=url))).fault is ModelFault.UNREACHABLE


@every_format
async def test_no_key_is_taken_from_the_environment(provider, kind, monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY"):
        monkeypatch.setenv(name, "the-hosts-own")
    await error_of(endpoint(provider, kind, apiKey=None))
    assert "the-hosts-own" not in str(provider.calls[0].headers)


@every_format
async def test_a_name_that_leads_to_a_link_local_address_is_not_called(provider, kind, monkeypatch):
    """Only the guard's look-up lies. Were the guard to fail, the call would reach the scripted provider."""

    async def look_up(_):
        return ["169.254.0.9"]

    monkeypatch.setattr("nightdesk.infra.models.clients._look_up", look_up)
    assert (await error_of(endpoint(provider, kind))).fault is ModelFault.ADDRESS_REFUSED
    assert provider.calls == []
