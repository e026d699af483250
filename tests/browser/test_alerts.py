from playwright.async_api import expect
from standardwebhooks import Webhook

from tests.browser.screen import button, copied, dialog, field, row, submit
from tests.support.receiver import receiving


async def test_an_admin_adds_a_webhook_and_sees_its_tests_fail_and_arrive(visit, cast):
    page = await visit(cast.owner, "/w/default/settings/alerts")
    with receiving() as receiver:
        await button(page, "Add a destination").click()
        await field(page, "Kind").select_option(label="A signed webhook")
        await submit(dialog(page), "Save", {"URL": "nonsense"})
        await expect(dialog(page).get_by_role("alert")).to_contain_text("must look like")
        await submit(dialog(page), "Save", {"URL": f"http://{receiver.address}/hook"})
        secret = await copied(page, "signing secret")
        await button(page, "Done").click()

        receiver.statuses.append(403)
        await button(page, "Send test").click()
        await expect(row(page, "Failed")).to_contain_text("the receiver answered 403")
        await button(page, "Send test").click()
        await expect(row(page, "Delivered")).to_be_visible()
    request = receiver.requests[-1]
    assert Webhook(secret).verify(request.body, dict(request.headers))["type"] == "test"
