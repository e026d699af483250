import asyncio
import secrets

from sqlalchemy import text

from tests.support.caller import Caller

PASSWORD = "correct horse battery"


async def invite(cast, **values):
    return (await cast.owner.do("invitationCreate", "url", **values)).rpartition("/join/")[2]


def newcomer(secret):
    return {"secret": secret, "handle": f"new-{secrets.token_hex(4)}", "password": PASSWORD}


async def test_an_invitation_makes_an_account_and_puts_it_on_the_named_rosters(cast):
    secret = await invite(cast, workspaceIds=[cast.workspace_id])
    preview = "query($secret: String!) { invitingOrganisation(secret: $secret) { name } }"
    assert await cast.anonymous.query(preview, secret=secret) == {"name": "Home"}

    user = await cast.anonymous.do("invitationAccept", "user { id }", **newcomer(secret))
    assert {"user": user, "role": "OPERATOR"} in await cast.workspace("operators { user { id } role }")
    assert await cast.anonymous.query(preview, secret=secret) is None


async def test_an_invitation_admits_one_of_two_who_race_for_it(cast):
    secret = await invite(cast)
    results = await asyncio.gather(
        *(cast.anonymous.attempt("invitationAccept", **newcomer(secret)) for _ in range(2))
    )
    assert sorted(len(result["userErrors"]) for result in results) == [0, 1]


async def test_a_refused_handle_does_not_spend_the_invitation(cast):
    values = newcomer(await invite(cast, workspaceIds=[cast.workspace_id]))
    for handle, code in [(cast.member.handle, "CONFLICT"), ("User", "INVALID"), ("sentinel", "CONFLICT")]:
        assert (await cast.anonymous.refused("invitationAccept", **values | {"handle": handle}))[0] == code
    await cast.anonymous.do("invitationAccept", **values)


async def test_an_expired_invitation_admits_nobody(cast, desk):
    secret = await invite(cast)
    async with desk.write() as uow:
        await uow.db.execute(text("UPDATE invitations SET expires_at = now()"))
    assert (await cast.anonymous.refused("invitationAccept", **newcomer(secret)))[0] == "NOT_FOUND"


async def test_a_tab_names_its_organisation_and_a_token_keeps_to_its_own(cast, http):
    await cast.outsider.browser.do("invitationAccept", secret=await invite(cast))
    here = {"x-nightdesk-organisation": cast.organisation_id}
    query = "{ organisation { name } organisations { name } }"

    tab = await Caller(http, headers=cast.outsider.browser.headers | here).query(query)
    token = await Caller(http, cast.outsider.token, headers=here).query(query)
    assert tab == {"organisation": {"name": "Home"}, "organisations": [{"name": "Away"}, {"name": "Home"}]}
    assert token == {"organisation": {"name": "Away"}, "organisations": [{"name": "Away"}]}


async def test_naming_an_organisation_of_others_gives_nothing(cast, http):
    tab = Caller(
        http, headers=cast.outsider.browser.headers | {"x-nightdesk-organisation": cast.organisation_id}
    )
    assert await tab.error("{ workspaces { id } }") == ("UNAUTHENTICATED", "organisation not found")


async def test_the_last_admin_can_neither_leave_nor_step_down(cast):
    for name, values in [("memberRemove", {}), ("memberUpdate", {"role": "MEMBER"})]:
        code, message = await cast.owner.refused(name, userId=cast.owner.id, **values)
        assert code == "CONFLICT" and "no admin" in message


async def test_two_admins_who_step_down_at_once_leave_one(cast):
    await cast.owner.do("memberUpdate", userId=cast.member.id, role="ADMIN")
    await asyncio.gather(
        *(
            admin.attempt("memberUpdate", userId=admin.id, role="MEMBER")
            for admin in (cast.owner, cast.member)
        )
    )
    members = (await cast.owner.query("{ organisation { members { role } } }"))["members"]
    assert members.count({"role": "ADMIN"}) == 1


async def test_a_removed_member_loses_everything_and_their_workspace_keeps_an_admin(cast):
    await cast.operator.do("workspaceCreate", name="Theirs", visibility="PRIVATE")
    _, run = await cast.operator.start(agent="Sentinel")
    await cast.owner.do("memberRemove", userId=cast.operator.id)

    for caller in (cast.operator, run):
        assert await caller.error("{ workspaces { id } }") == ("UNAUTHENTICATED", "this token was revoked")
    assert await cast.operator.browser.query("{ workspaces { id } }") == []
    assert (await cast.operator.browser.refused("workspaceCreate", name="Back"))[0] == "FORBIDDEN"
    assert await cast.owner.query('{ workspace(slug: "theirs") { viewerRole } }') == {"viewerRole": "ADMIN"}


async def test_an_admins_unused_invitations_end_with_their_role(cast):
    secret = await invite(cast, role="ADMIN")
    await cast.owner.do("memberUpdate", userId=cast.member.id, role="ADMIN")
    await cast.member.do("memberUpdate", userId=cast.owner.id, role="MEMBER")
    assert (await cast.anonymous.refused("invitationAccept", **newcomer(secret)))[0] == "NOT_FOUND"
