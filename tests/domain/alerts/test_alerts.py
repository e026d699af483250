import asyncio
import json
from datetime import timedelta
from email.header import decode_header, make_header
from ipaddress import ip_network

import pytest
from aiosmtpd.handlers import Message
from aiosmtpd.smtp import SMTP
from sqlalchemy import select
from standardwebhooks import Webhook

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.alerts.models import Destination
from tests.support.caller import until
from tests.support.chat import say
from tests.support.receiver import receiving


@pytest.fixture
async def receiver(cast):
    with receiving() as receiver:
        yield receiver
        # So that no retry goes to a port that is no longer ours.
        await cast.owner.do("workspaceDelete", id=cast.workspace_id)


async def add(cast, url, **values):
    kind = "WEBHOOK" if url.startswith("http") else "APPRISE"
    values = {"workspaceId": cast.workspace_id, "url": url, "kind": kind} | values
    return await cast.owner.do("alertDestinationCreate", "destination { id name } signingSecret", **values)


async def deliveries(cast, selection="trigger"):
    [destination] = await cast.workspace(f"alertDestinations {{ deliveries {{ {selection} }} }}")
    return destination["deliveries"][::-1]


async def triggers(cast):
    return [delivery["trigger"] for delivery in await deliveries(cast)]


async def settled(cast):
    async def ended():
        found = await deliveries(cast, "status attempts error")
        return all(delivery["status"] in ("DELIVERED", "FAILED") for delivery in found) and found

    return await until(ended)


async def test_thirty_repeats_of_a_high_issue_make_one_signed_alert_with_a_link(cast, receiver):
    secret = (await add(cast, f"http://{receiver.address}/hook"))["signingSecret"]
    [issue, *_] = await asyncio.gather(*(cast.agent.file("id viewUrl", severity="HIGH") for _ in range(30)))
    assert await settled(cast) == [{"status": "DELIVERED", "attempts": 1, "error": None}]
    [request] = receiver.requests
    event = Webhook(secret).verify(request.body, dict(request.headers))
    assert (event["type"], event["data"]["id"], event["data"]["url"]) == ("high_issue", *issue.values())


async def test_only_what_needs_a_person_alerts(cast, receiver):
    await add(cast, f"http://{receiver.address}")
    await cast.agent.file()
    await cast.agent.submit()
    await cast.agent.submit(status="WARNING")
    await say(cast, cast.agent, "No tag, and `@user` is code. @scout is an agent.")
    assert await triggers(cast) == []

    await cast.agent.file(severity="HIGH")
    for number in range(3):
        await cast.agent.submit(status="CRITICAL", title=f"Down for {number} minutes")
        await say(cast, cast.agent, f"@user still stuck after {number} tries")
    assert await triggers(cast) == ["HIGH_ISSUE", "CRITICAL_REPORT", "TAG"]


async def test_an_automatic_report_does_not_alert(cast, receiver):
    await add(cast, f"http://{receiver.address}", triggers=["CRITICAL_REPORT"])
    run_id, in_run = await cast.agent.start()
    await in_run.do("runFinish", runId=run_id, status="FAILED")
    await until(lambda: _reports(cast))
    assert await triggers(cast) == []


async def _reports(cast):
    return (await cast.workspace("reports(filter: {status: CRITICAL}) { totalCount }"))["totalCount"]


async def test_a_flapping_issue_waits_out_a_cooldown_and_alerts_only_if_still_open(cast, receiver):
    await add(cast, f"http://{receiver.address}")
    issue = await cast.agent.file()
    for _ in range(5):
        await cast.owner.do("issueResolve", issueId=issue["id"])
        await cast.agent.file()
    assert await triggers(cast) == ["REGRESSION"] * 2
    assert (await deliveries(cast, "status"))[1] == {"status": "HELD"}
    await cast.owner.do("issueResolve", issueId=issue["id"])
    assert len(await settled(cast)) == len(receiver.requests) == 1


async def test_a_held_alert_goes_out_when_its_cooldown_ends(cast, receiver, monkeypatch):
    monkeypatch.setattr("nightdesk.domain.alerts.routing.COOLDOWN", timedelta(seconds=2))
    await add(cast, f"http://{receiver.address}")
    issue = await cast.agent.file(severity="HIGH")
    await cast.owner.do("issueResolve", issueId=issue["id"])
    await cast.agent.file()
    await settled(cast)
    assert sorted(json.loads(it.body)["type"] for it in receiver.requests) == ["high_issue", "regression"]


async def test_a_delivery_is_retried_under_one_id_until_it_is_accepted(cast, receiver, monkeypatch):
    monkeypatch.setattr("nightdesk.domain.alerts.delivering.RETRY_SECONDS", (0, 0))
    await add(cast, f"http://{receiver.address}")
    receiver.statuses += 500, 307
    await cast.agent.file(severity="HIGH")
    assert await settled(cast) == [{"status": "DELIVERED", "attempts": 3, "error": None}]
    assert len({(request.path, request.headers["webhook-id"]) for request in receiver.requests}) == 1


async def test_a_delivery_that_is_never_accepted_shows_why_and_raises_an_issue(cast, receiver, monkeypatch):
    monkeypatch.setattr("nightdesk.domain.alerts.delivering.RETRY_SECONDS", (0,))
    added = await add(cast, f"http://{receiver.address}", name="Pager")
    receiver.statuses += 503, 404
    await cast.agent.file(severity="HIGH")
    assert await settled(cast) == [{"status": "FAILED", "attempts": 2, "error": "the receiver answered 404"}]
    newest = "issues(first: 1) { nodes { summary status } }"
    assert await cast.workspace(newest) == {
        "nodes": [{"summary": "Alerts do not reach Pager", "status": "OPEN"}]
    }

    await cast.owner.do("alertDestinationTest", destinationId=added["destination"]["id"])
    await settled(cast)
    assert (await cast.workspace(newest))["nodes"][0]["status"] == "RESOLVED"


async def test_apprise_carries_a_link_and_no_ping_and_its_url_is_stored_encrypted(cast, receiver, desk):
    added = await add(cast, f"ntfy://{receiver.address}/secret-topic?mode=private")
    assert added["destination"]["name"] == "ntfy"
    await say(cast, cast.agent, "@user @everyone <!channel> <@&42>")
    await settled(cast)
    [request] = receiver.requests
    sent = json.loads(request.body)
    assert sent["title"] == "[Default] Sentinel needs an operator"
    assert f"{cast.owner.url}/w/default/chat?seq=1&org={cast.organisation_id}" in sent["message"]
    assert not any(ping in sent["message"] for ping in ("@everyone", "!channel", "@&42", "<"))
    async with desk.read() as uow:
        row = (
            await uow.db.execute(select(Destination.__table__).filter_by(id=added["destination"]["id"]))
        ).one()
    assert "secret-topic" not in repr(row)


async def test_an_alert_arrives_by_e_mail(cast):
    mail = []

    class Mailbox(Message):
        def handle_message(self, message):
            mail.append(message)

    async with await asyncio.get_running_loop().create_server(
        lambda: SMTP(Mailbox(), hostname="localhost"), "127.0.0.1", 0
    ) as server:
        port = server.sockets[0].getsockname()[1]
        await add(cast, f"mailto://127.0.0.1:{port}?from=desk@example.com&to=operator@example.com")
        await cast.agent.file(severity="HIGH", summary="Full\r\nBcc: other@example.com")
        assert [delivery["status"] for delivery in await settled(cast)] == ["DELIVERED"]
    assert [message["X-RcptTo"] for message in mail] == ["operator@example.com"]
    assert "High issue from Sentinel: Full" in str(make_header(decode_header(mail[0]["Subject"])))


async def test_a_test_alert_is_tried_once_and_a_refusal_is_not_delivered(cast, receiver):
    added = await add(cast, f"json://{receiver.address}/hook?optional=yes")
    receiver.statuses.append(401)
    await cast.owner.do("alertDestinationTest", destinationId=added["destination"]["id"])
    [delivery] = await settled(cast)
    assert (delivery["status"], delivery["attempts"]) == ("FAILED", 1)
    assert "401" in delivery["error"]


async def test_a_lost_key_shows_on_the_delivery(cast, receiver, desk, monkeypatch):
    added = await add(cast, f"http://{receiver.address}")
    monkeypatch.setattr(desk.vault, "_key", "another" * 5)
    await cast.owner.do("alertDestinationTest", destinationId=added["destination"]["id"])
    assert "NIGHTDESK_SECRET_KEY" in (await settled(cast))[0]["error"]


async def test_a_url_that_cannot_work_is_refused_when_it_is_saved(cast, receiver, monkeypatch):
    monkeypatch.setattr("nightdesk.infra.courier.addresses.REFUSED", [ip_network("127.0.0.0/8")])
    for kind, url, reason in [
        ("APPRISE", "not a url", "Apprise does not understand"),
        ("WEBHOOK", "not a url", "must look like"),
        ("APPRISE", f"json://{receiver.address}", "link-local"),
        ("WEBHOOK", f"http://{receiver.address}", "link-local"),
    ]:
        values = {"workspaceId": cast.workspace_id, "kind": kind, "url": url}
        code, message = await cast.owner.refused("alertDestinationCreate", **values)
        assert (code, reason in message) == ("INVALID", True)


async def test_only_admins_see_destinations_and_the_demo_never_alerts(cast, receiver, desk):
    await add(cast, f"http://{receiver.address}")
    assert await cast.workspace("alertDestinations { id }", cast.operator) == []
    async with desk.write() as uow:
        (await uow.db.get(Workspace, cast.workspace_id)).is_demo = True
    await cast.agent.file(severity="HIGH")
    assert await triggers(cast) == []
