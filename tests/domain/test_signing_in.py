import asyncio

from sqlalchemy import text

from nightdesk.app import prepare, reset_password
from nightdesk.domain.people.throttle import FOR_HANDLE_AT_ADDRESS
from tests.support.caller import Caller, mutation_of

PASSWORD = "correct horse battery"
VIEWER = "{ viewer { handle hasPassword } }"


def browser_after(http, response):
    return Caller(http, session=response.headers["set-cookie"].split(";")[0].partition("=")[2])


async def sign_in(cast, handle, password):
    document, variables = mutation_of("sessionStart", "", {"handle": handle, "password": password})
    return await cast.anonymous.post(document, **variables)


async def test_a_password_signs_a_browser_in_and_signing_out_ends_that(cast, http):
    await cast.owner.browser.do("passwordChange", newPassword=PASSWORD)
    response = await sign_in(cast, cast.owner.handle.upper(), PASSWORD)
    assert "HttpOnly" in response.headers["set-cookie"] and "SameSite=lax" in response.headers["set-cookie"]

    browser = browser_after(http, response)
    assert await browser.query(VIEWER) == {"handle": cast.owner.handle, "hasPassword": True}
    await browser.do("sessionEnd")
    assert await browser.query(VIEWER) is None


async def test_a_wrong_password_and_an_unknown_handle_read_the_same(cast):
    await cast.owner.browser.do("passwordChange", newPassword=PASSWORD)
    refusals = {
        await cast.anonymous.refused("sessionStart", handle=handle, password="a guess")
        for handle in (cast.owner.handle, cast.member.handle, "nobody")
    }
    assert refusals == {("INVALID", "wrong handle or password")}


async def test_guesses_are_throttled_even_when_they_come_at_once(cast, desk):
    await cast.owner.browser.do("passwordChange", newPassword=PASSWORD)
    guesses = [
        cast.anonymous.refused("sessionStart", handle=cast.owner.handle, password="a guess")
        for _ in range(12)
    ]
    codes = [code for code, _ in await asyncio.gather(*guesses)]
    assert codes.count("INVALID") == FOR_HANDLE_AT_ADDRESS

    refusal = await cast.anonymous.refused("sessionStart", handle=cast.owner.handle, password=PASSWORD)
    assert refusal == ("LIMIT_REACHED", "too many wrong passwords; try again in 15 min")
    async with desk.write() as uow:
        await uow.db.execute(text("UPDATE password_attempts SET expires_at = now()"))
    await cast.anonymous.do("sessionStart", handle=cast.owner.handle, password=PASSWORD)


async def test_changing_a_password_takes_the_old_one_and_signs_other_browsers_out(cast, http):
    browser = cast.owner.browser
    assert await browser.refused("passwordChange", newPassword="short") == (
        "INVALID",
        "newPassword must be at least 10 characters",
    )
    await browser.do("passwordChange", newPassword=PASSWORD)
    other = browser_after(http, await sign_in(cast, cast.owner.handle, PASSWORD))

    assert await browser.refused("passwordChange", newPassword="a new password") == (
        "INVALID",
        "the current password is wrong",
    )
    await browser.do("passwordChange", currentPassword=PASSWORD, newPassword="a new password")
    assert await other.query(VIEWER) is None
    assert await browser.query(VIEWER) is not None


async def test_a_reset_forgets_the_password_and_its_link_works_once(cast, desk, http):
    await cast.member.browser.do("passwordChange", newPassword=PASSWORD)
    stale = await reset_password(desk, cast.member.handle)
    path = await reset_password(desk, cast.member.handle)
    assert await cast.member.browser.query(VIEWER) is None

    await http.head(path)
    browser = browser_after(http, await http.get(path))
    assert await browser.query(VIEWER) == {"handle": cast.member.handle, "hasPassword": False}
    for spent in (path, stale):
        response = await http.get(spent)
        assert response.headers["location"] == "/sign-in?expired" and "set-cookie" not in response.headers


async def test_a_start_keeps_a_good_token_and_replaces_any_other(cast, desk):
    kept = await prepare(desk, known_token=cast.owner.token, demo=False)
    replaced = await prepare(desk, known_token="nd_api_unknown", demo=False)
    assert kept.token == cast.owner.token
    assert (await Caller(cast.owner.http, replaced.token).query(VIEWER))["handle"] == replaced.handle


async def test_no_secret_is_stored_as_it_was_given(cast, desk):
    await cast.owner.browser.do("passwordChange", newPassword=PASSWORD)
    link = await cast.owner.do("invitationCreate", "url")
    async with desk.read() as uow:
        tables = ("users", "tokens", "sessions", "invitations")
        stored = "".join(
            [await uow.db.scalar(text(f"SELECT string_agg(t::text, '') FROM {name} t")) for name in tables]
        )
    for secret in (PASSWORD, cast.agent.token, cast.owner.browser.headers["cookie"], link):
        assert secret[-15:] not in stored and secret[-15:].encode().hex() not in stored
    assert "$argon2id$" in stored
