import re
from pathlib import Path

from playwright.async_api import expect

from tests.browser.screen import button, dialog, field, heading, row, rows
from tests.support.caller import until
from tests.support.reports import PNG, submit_file, upload

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
SVG += b'<script>document.title="ran"</script></svg>'
HAS_LOADED = "image => image.decode().then(() => image.naturalWidth > 0)"


async def grades_become(cast, expected):
    async def match():
        return [
            node["grade"] for node in (await cast.workspace("reports { nodes { grade } }"))["nodes"]
        ] == expected

    await until(match)


async def four_reports(cast):
    ids = [(await cast.agent.submit(title=f"Night {number}"))["id"] for number in (4, 3, 2, 1)]
    await cast.owner.do("reportGrade", reportId=ids[2], grade=2)


async def test_the_keyboard_grades_an_open_report_and_goes_on_to_the_next_ungraded(visit, cast):
    await four_reports(cast)
    page = await visit(cast.owner, "/w/default/reports")
    await page.get_by_role("link", name="Night 1").click()
    for title, key in (
        ("Night 1", "5"),
        ("Night 3", "4"),
        ("Night 4", "k"),
        ("Night 3", "k"),
        ("Night 2", "j"),
    ):
        await expect(heading(dialog(page), title)).to_be_visible()
        await page.keyboard.press(key)
    await grades_become(cast, [5, 2, 4, None])
    await expect(dialog(page)).to_contain_text("Graded by")
    await button(page, "Clear the grade").click()
    await grades_become(cast, [5, 2, None, None])
    await page.keyboard.press("Escape")
    await expect(page.get_by_role("link", name="Night 3")).to_be_focused()


async def test_the_list_is_graded_one_by_one_and_in_bulk(visit, cast):
    await four_reports(cast)
    page = await visit(cast.owner, "/w/default/reports?grading=ungraded")
    await expect(rows(page, "Reports")).to_have_count(3)
    for key in "j5xjx":
        await page.keyboard.press(key)
    await expect(page.get_by_text("2 selected")).to_be_visible()
    await page.keyboard.press("3")
    await grades_become(cast, [5, 2, 3, 3])
    await expect(heading(page, "No reports match these filters")).to_be_visible()


async def test_a_search_highlights_its_matches_and_its_list_can_be_exported(visit, cast):
    await cast.agent.submit(title="Disks", content="Fine.\n\nTwo backups were skipped.")
    await cast.agent.submit(title="Other")
    page = await visit(cast.owner, "/w/default/reports")
    await field(page, "Search reports").fill("backup")
    await expect(rows(page, "Reports").locator("mark")).to_have_text(["backups"])
    await expect(page).to_have_url(re.compile(r"\?q=backup$"))
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Export this list as CSV").click()
    lines = Path(await (await download.value).path()).read_text().splitlines()
    assert len(lines) == 2 and '"Disks"' in lines[1]


async def test_a_report_shows_its_own_images_and_its_attachments(visit, cast):
    files = {
        "out/chart é.png": PNG,
        "logo.svg": SVG,
        "a.csv": b'\xef\xbb\xbfhost;note\r\n\r\nweb;"a;b"\r\nx;<b>\r\n',
    }
    attachments = [{"filePath": await upload(cast.agent, name, content)} for name, content in files.items()]
    content = "![Chart](<out/chart é.png>) ![Logo](./logo.svg) ![Else](/healthz)"
    report = await cast.agent.submit(
        "viewUrl attachments { downloadUrl }", content=content, attachments=attachments
    )
    page = await visit(cast.owner, report["viewUrl"])
    for name in ("Chart", "Logo"):
        assert await page.get_by_role("img", name=name, exact=True).evaluate(HAS_LOADED)
    await expect(dialog(page).locator("img")).to_have_count(2)
    await button(row(dialog(page), "a.csv"), "Preview").click()
    await expect(page.get_by_role("cell")).to_have_text(["web", "a;b", "x", "<b>"])
    async with page.expect_download() as download:
        await page.evaluate("url => location.assign(url)", report["attachments"][1]["downloadUrl"])
    assert ((await download.value).suggested_filename, await page.title() != "ran") == ("logo.svg", True)


async def test_a_pdf_is_embedded_and_other_files_are_offered_for_download(visit, cast):
    page = await visit(cast.owner, (await submit_file(cast.agent, "a.zip", PNG, "viewUrl"))["viewUrl"])
    await expect(page.get_by_role("link", name="Download the file")).to_be_visible()
    pdf = await submit_file(cast.agent, "a.pdf", b"%PDF-1.4\n", "viewUrl")
    if await page.evaluate("navigator.pdfViewerEnabled"):
        async with page.expect_response(re.compile("&inline")) as embedded:
            await page.goto(pdf["viewUrl"])
        assert (await embedded.value).headers["content-disposition"].startswith("inline")


async def test_a_report_shows_what_changed_and_its_metrics_history(visit, cast):
    await cast.agent.submit(content="Same\n\nOld line", metrics={"errors": 1})
    report = await cast.agent.submit("viewUrl", content="Same\n\nNew line", metrics={"errors": 4})
    page = await visit(cast.owner, report["viewUrl"])
    await expect(page.get_by_role("img", name="The last 2 reports: from 1 to 4")).to_be_visible()
    await button(page, "What changed").click()
    changes = page.get_by_role("region", name="Changes since")
    await expect(changes.get_by_role("deletion")).to_have_text("Old line")
    await expect(changes.get_by_role("insertion")).to_have_text("New line")
    await button(page, "Purge report").click()
    await button(page.get_by_role("dialog", name="Purge this report?"), "Purge report").click()
    await expect(rows(page, "Reports")).to_have_count(1)


async def test_the_dashboard_leads_with_exceptions_and_the_feed_holds_everything(visit, cast):
    for status in ("OK", "CRITICAL", "OK"):
        await cast.agent.submit(title=f"All {status}", status=status)
    await cast.agent.file()
    page = await visit(cast.owner, "/w/default")
    await expect(rows(page, "Needs a look")).to_have_text([re.compile("^All CRITICAL")])
    await expect(rows(page, "Went well")).to_have_text([re.compile("^Sentinel2 reports")])
    await button(page, "Mark as seen").click()
    await expect(heading(page, "Nothing new")).to_be_visible()
    await page.get_by_role("link", name="Feed").click()
    await expect(rows(page, "Feed")).to_have_count(4)


async def test_settings_show_the_quota_and_change_retention(visit, cast):
    await cast.agent.submit(content="x" * 2048)
    page = await visit(cast.owner, "/w/default/settings")
    await field(page, "Quota, in GB").fill("0.5")
    await field(page, "After that").select_option("delete")
    await button(page, "Save storage").click()
    await expect(page.get_by_role("region", name="Storage")).to_contain_text("2 kB of 512 MB used.")
    assert await cast.workspace("storage { deletesOldFiles }") == {"deletesOldFiles": True}
