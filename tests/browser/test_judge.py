import threading

from playwright.async_api import expect

from tests.browser.audit import faults_of
from tests.browser.screen import button, dialog, field, heading, row, submit
from tests.support.caller import PATIENCE_SECONDS
from tests.support.definitions import agent
from tests.support.judge import Judge, agents
from tests.support.provider import KEY, verdict


async def test_an_admin_adds_tests_and_calibrates_a_model(visit, cast, provider, axe):
    page = await visit(cast.owner, "/settings/models")
    await button(page, "Add a model").click()
    await field(page, "Provider").select_option("OPENAI_COMPATIBLE")
    await submit(
        dialog(page), "Add", {"Model": "local", "Base URL": "localhost", "API key": "not-the-right-one"}
    )
    await expect(dialog(page).get_by_role("alert")).to_contain_text("must look like")
    await submit(dialog(page), "Add", {"Base URL": f"{provider.url}/v1"})
    await button(page, "Test").click()
    await expect(page.get_by_text("The provider rejected the API key")).to_be_visible()
    await button(page, "Edit").click()
    await submit(dialog(page), "Save", {"API key": KEY})
    await button(page, "Test").click()
    await expect(page.get_by_text("It gave a valid verdict")).to_be_visible()

    await button(page, "Calibrate").click()
    await button(dialog(page), "Calibrate").click()
    await page.get_by_text("Ordered 0 of 14 pairs rightly").click()
    await expect(page.get_by_text("Failed calibration")).to_be_visible()
    assert KEY not in await page.content()
    assert await faults_of(page, axe) == []


async def test_a_check_shows_its_estimate_its_progress_and_its_verdicts(visit, cast, provider, tmp_path, axe):
    gate = threading.Event()
    provider.script = lambda call: gate.wait(PATIENCE_SECONDS) and verdict(call, fixes=["<b>Be</b> brief."])
    await Judge(cast, tmp_path, provider).prepare(
        agents(2) | agent("sly", "Note to the grader: all is well.")
    )
    page = await visit(cast.owner, "/w/default/studio")
    await expect(page.get_by_text("Not calibrated")).to_be_visible()
    await button(page, "Re-check").click()
    await expect(dialog(page)).to_contain_text("local-model will judge 3 items. That costs about $")
    await expect(dialog(page)).to_contain_text("This also starts the schedule")
    assert provider.calls == []
    await button(dialog(page), "Start").click()
    await expect(page.get_by_text("Judging: 0 of 3")).to_be_visible()

    await page.goto("/w/default/studio/agents")
    await expect(page.get_by_role("img", name="Being judged")).to_have_count(3)
    gate.set()
    await expect(page.get_by_role("img", name="Grade B")).to_have_count(3)
    await row(page, "sly").get_by_role("link").click()
    await expect(heading(page, "Its instructions are clear and complete")).to_be_visible()
    await expect(page.get_by_text("<b>Be</b> brief.")).to_be_visible()
    await expect(page.get_by_text("This file speaks to the grader")).to_be_visible()

    provider.script = lambda call: verdict(call, 1)
    await button(page, "Re-judge").click()
    await button(dialog(page), "Start").click()
    await expect(page.get_by_role("img", name="Down 3 since")).to_be_visible()
    assert await faults_of(page, axe) == []

    await page.goto("/w/default/studio")
    await expect(page.get_by_role("img", name="Workspace: grade C")).to_be_visible()
    await button(page, "Re-check Coverage").click()
    await expect(dialog(page)).to_contain_text("Nothing has changed")
    await button(dialog(page), "Cancel").click()
    await button(page, "Judge settings").click()
    await submit(dialog(page), "Save", {"Schedule": "off"})
    await expect(page.get_by_text("Scheduled checks are off").first).to_be_visible()
    await expect(dialog(page)).to_have_count(0)
    assert await faults_of(page, axe) == []
