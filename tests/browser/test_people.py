import re
import secrets

from playwright.async_api import expect

from nightdesk.domain.access.models import Workspace
from tests.browser.screen import button, choose, copied, dialog, field, go, heading, row, sidebar, submit

PASSWORD = "a long enough password"


async def test_a_password_set_from_the_prompt_signs_in_to_the_page_that_was_asked_for(visit, cast):
    page = await visit(cast.owner)
    await button(page, "Set a password").click()
    await submit(dialog(page), "Save password", {"New password": "short"})
    await expect(dialog(page).get_by_role("alert")).to_contain_text("New password must be at least 10")
    await submit(dialog(page), "Save password", {"New password": PASSWORD})
    await expect(page.get_by_text("Password saved")).to_be_visible()
    await expect(button(page, "Set a password")).to_have_count(0)
    await choose(page, "Account", "Sign out")
    await expect(heading(page, "Sign in to Nightdesk")).to_be_visible()

    await page.goto("/w/default/agents")
    await submit(page, "Sign in", {"Handle": cast.owner.handle, "Password": "not the password"})
    await expect(page.get_by_role("alert")).to_contain_text("Wrong handle or password")
    await submit(page, "Sign in", {"Password": PASSWORD})
    await expect(row(page, "Sentinel")).to_be_visible()


async def test_a_spent_sign_in_link_says_so(visit, cast):
    page = await visit(cast.anonymous, "/sign-in/spent")
    await expect(page.get_by_text("already used, or has expired")).to_be_visible()


async def test_an_invitation_lets_one_newcomer_in_until_they_are_removed(visit, cast):
    await cast.agent.file(summary="The disk is full")
    admin = await visit(cast.owner, "/settings/organisation")
    await button(admin, "Invite someone").click()
    await button(dialog(admin), "Create").click()
    link = await copied(admin, "invitation link")
    await button(admin, "Done").click()

    guest = await visit(cast.anonymous, link)
    await expect(heading(guest, "Join Home")).to_be_visible()
    account = {"Name": "Newcomer", "Handle": f"new-{secrets.token_hex(4)}", "Password": PASSWORD}
    await submit(guest, "Create account and join", account)
    await expect(row(guest, "The disk is full")).to_be_visible()

    late = await visit(cast.anonymous, link)
    await expect(heading(late, "This invitation no longer works")).to_be_visible()

    await button(row(admin, "Newcomer"), "Remove").click()
    await button(dialog(admin), "Remove").click()
    await expect(heading(guest, "You are in no organisation")).to_be_visible()


async def test_each_tab_keeps_its_own_organisation(visit, cast):
    await cast.agent.file(summary="Only at home")
    page = await visit(cast.outsider, await cast.owner.do("invitationCreate", "url"))
    await button(page, f"Join as {cast.outsider.handle}").click()
    await go(page, "Issues")
    await expect(row(page, "Only at home")).to_be_visible()

    other = await page.context.new_page()
    await other.goto("/w/default/issues")
    await expect(heading(other, "No open issues")).to_be_visible()
    await page.reload()
    await expect(row(page, "Only at home")).to_be_visible()

    await other.goto(f"/w/default/issues?org={cast.organisation_id}")
    await expect(row(other, "Only at home")).to_be_visible()
    await expect(other).to_have_url(re.compile("/issues$"))
    await choose(other, "Organisation", "Away")
    await expect(button(sidebar(other), "Organisation: Away")).to_be_visible()


async def test_a_link_into_a_strangers_organisation_finds_nothing(visit, cast):
    issue = await cast.agent.file()
    page = await visit(cast.outsider, f"/w/default/issues/{issue['id']}?org={cast.organisation_id}")
    await expect(heading(page, "Nothing here")).to_be_visible()
    await expect(button(sidebar(page), "Organisation: Away")).to_be_visible()


async def test_a_member_sees_only_the_controls_that_their_role_allows(visit, cast):
    page = await visit(cast.member, "/w/default/agents")
    await expect(row(page, "Sentinel")).to_be_visible()
    await expect(button(page, "New agent")).to_have_count(0)

    admin = await visit(cast.owner, "/w/default/settings")
    await button(admin, "Add operator").click()
    await expect(button(page, "New agent")).to_be_visible()
    await go(page, "Settings")
    await expect(button(row(page, cast.member.handle), "Leave")).to_be_visible()
    for name in ("Remove", "New key", "Delete workspace", "Save"):
        await expect(button(page, name)).to_have_count(0)


async def test_a_workspace_is_made_hidden_and_deleted(visit, cast):
    admin = await visit(cast.owner)
    await choose(admin, "Workspace", "New workspace")
    await submit(dialog(admin), "Create workspace", {"Name": "Night shift"})
    await expect(heading(admin, "No agents yet")).to_be_visible()
    member = await visit(cast.member, "/w/night-shift/reports")
    await expect(heading(member, "No reports yet")).to_be_visible()

    await go(admin, "Settings")
    await field(admin, "Who sees it").select_option("PRIVATE")
    await button(admin.get_by_role("region", name="Workspace", exact=True), "Save").click()
    await expect(heading(member, "Nothing here")).to_be_visible()

    await button(admin, "Delete workspace").click()
    await submit(dialog(admin), "Delete workspace", {"Type night-shift to confirm": "night-shift"})
    await expect(admin.get_by_text("Night shift was deleted")).to_be_visible()
    assert await cast.owner.query("{ workspaces { slug } }") == [{"slug": "default"}]


async def test_one_click_removes_the_demo(visit, cast, desk):
    made = await cast.owner.do("workspaceCreate", "workspace { id }", name="Sample")
    async with desk.write() as uow:
        (await uow.db.get_one(Workspace, made["id"])).is_demo = True
    page = await visit(cast.owner)
    await go(page, "Reports")
    await expect(page.get_by_text("This is a demo.")).to_be_visible()

    await button(page, "Remove demo").click()
    await expect(button(sidebar(page), "Workspace: Default")).to_be_visible()
    assert await cast.owner.query("{ workspaces { slug } }") == [{"slug": "default"}]
