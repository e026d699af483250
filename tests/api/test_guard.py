import httpx2
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from nightdesk.app import create_app
from nightdesk.domain.access.models import User
from nightdesk.domain.people.sessions import make_sign_in_link
from tests.support.caller import Caller

VIEWER = {"query": "{ viewer { handle } }"}


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://elsewhere.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
        {"sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate"},
    ],
)
@pytest.mark.parametrize("path", ["/graphql", "/mcp"])
async def test_a_request_from_another_site_is_refused(cast, http, path, headers):
    response = await http.post(path, json=VIEWER, headers=cast.owner.browser.headers | headers)
    assert response.status_code == 403


async def test_a_request_from_our_own_page_is_served(cast, http):
    response = await http.post(
        "/graphql", json=VIEWER, headers=cast.owner.browser.headers | {"origin": cast.owner.url}
    )
    assert response.json() == {"data": {"viewer": {"handle": cast.owner.handle}}}


async def test_a_form_cannot_post_a_query_and_a_link_cannot_mutate(cast, http):
    headers = cast.owner.browser.headers
    form = await http.post(
        "/graphql", content='{"query": "{ viewer { id } }"}', headers=headers | {"content-type": "text/plain"}
    )
    link = await http.get(
        "/graphql", params={"query": "mutation { sessionEnd { userErrors { code } } }"}, headers=headers
    )
    assert (form.status_code, link.status_code) == (400, 400)
    assert await cast.owner.browser.query("{ viewer { id } }") == {"id": cast.owner.id}


async def test_a_socket_from_another_site_is_refused(cast):
    with pytest.raises(InvalidStatus, match="403"):
        async with cast.owner.browser.socket(origin="https://elsewhere.example"):
            pass


async def test_a_socket_needs_credentials_and_may_carry_them_as_parameters(cast):
    with pytest.raises(ConnectionClosed, match="4403"):
        async with cast.anonymous.socket():
            pass
    async with cast.anonymous.socket({"Authorization": f"Bearer {cast.owner.token}"}) as socket:
        assert socket.subprotocol == "graphql-transport-ws"


async def test_every_answer_has_a_strict_policy(http):
    policy = (await http.get("/healthz")).headers["content-security-policy"]
    assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


async def test_an_unknown_token_is_a_401_even_beside_a_good_cookie(cast, http):
    stranger = Caller(http, "nd_api_unknown", headers=cast.owner.browser.headers)
    response = await stranger.post("{ viewer { id } }")
    assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")


async def test_behind_https_the_cookie_is_secure_and_the_public_origin_is_ours(cast, desk):
    async with desk.write() as uow:
        path = await make_sign_in_link(uow, await uow.db.get_one(User, cast.owner.id))
    transport = httpx2.ASGITransport(create_app(desk, public_url="https://desk.example"))
    async with httpx2.AsyncClient(transport=transport, base_url="http://backend") as proxy:
        cookie = (await proxy.get(path)).headers["set-cookie"]
        posted = await proxy.post("/graphql", json=VIEWER, headers={"origin": "https://desk.example"})
    assert "Secure" in cookie and "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert posted.status_code == 200
