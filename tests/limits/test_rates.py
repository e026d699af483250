"""The default burst would take minutes over HTTP, where tests/api/test_throttle.py tries a smaller one."""

import asyncio
import secrets

import pytest
from sqlalchemy import update

from nightdesk.api.throttle import Rate, Throttle, Throttled
from nightdesk.domain.people.models import PasswordAttempts
from nightdesk.infra.secrets import digest
from tests.limits.table import figure, limit
from tests.support.caller import Caller

BURST, EACH_SECOND = figure("A token's calls in a burst"), figure("A token's calls a second")
ALONE, AMONG_OTHERS = figure("A token's calls at work"), figure("The same, while anyone else")
WAITING = figure("A token's calls that wait")


def test_the_default_lets_a_burst_through_and_then_refills():
    now = 0
    throttle = Throttle(Rate(), lambda: now)
    for calls in BURST, EACH_SECOND:
        for _ in range(calls):
            throttle.spend("bulk")
        with pytest.raises(Throttled) as refusal:
            throttle.spend("bulk")
        now += refusal.value.retry_after


async def test_a_flood_takes_fewer_places_once_another_caller_comes_and_its_line_has_an_end(monkeypatch):
    monkeypatch.setattr("nightdesk.api.throttle._TURN_SECONDS", 3600)
    throttle, at_work = Throttle(Rate(), lambda: 0), []

    async def call(token):
        async with throttle.turn(token):
            at_work.append(done := asyncio.Event())
            await done.wait()

    async def finish_those_at_work():
        while at_work:
            at_work.pop().set()
        for _ in range(5):
            await asyncio.sleep(0)

    flood = [asyncio.create_task(call("flood")) for _ in range(ALONE + WAITING)]
    await finish_those_at_work()
    assert (len(at_work), any(task.done() for task in flood)) == (ALONE, False)
    with pytest.raises(Throttled, match="calls waiting"):
        await call("flood")
    async with throttle.turn("neighbour"):
        await finish_those_at_work()
    assert len(at_work) == AMONG_OTHERS

    for task in flood:
        task.cancel()
    await asyncio.wait(flood)
    assert throttle.spend("flood").at_work == 0


async def guess(http, handle, address):
    """As through a proxy on the server's machine."""
    stranger = Caller(http, headers={"x-forwarded-for": address})
    return (await stranger.refused("sessionStart", handle=handle, password="a guess"))[0]


@limit("Wrong passwords")
async def test_guesses_at_one_handle_from_one_address(http, most):
    handle = secrets.token_hex(4)
    codes = [await guess(http, handle, "192.0.2.1") for _ in range(most + 1)]
    assert codes == ["INVALID"] * most + ["LIMIT_REACHED"]


@limit("The same for a handle")
@pytest.mark.parametrize(
    ("key", "nth"),
    [("sought", lambda n: ("sought", f"192.0.2.1{n}")), ("at 192.0.2.2", lambda n: (f"h{n}", "192.0.2.2"))],
)
async def test_guesses_that_are_spread_out(http, desk, most, key, nth):
    await guess(http, *nth(0))
    async with desk.write() as uow:
        await uow.db.execute(update(PasswordAttempts).filter_by(key=digest(key)).values(count=most - 1))
    assert [await guess(http, *nth(n)) for n in (1, 2)] == ["INVALID", "LIMIT_REACHED"]
