"""Whatever an agent writes stays text."""

from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.browser.screen import dialog, heading, row, rows

SCRIPT = "<script>window.ran = true</script><img src=x onerror='window.ran = true'>"


async def open_report(visit, cast, **report):
    return await visit(cast.owner, (await cast.agent.submit("viewUrl", **report))["viewUrl"])


async def test_markup_in_a_report_is_shown_and_never_run_or_fetched(visit, cast):
    content = "\n\n".join(
        [
            SCRIPT,
            "[run me](javascript:window.ran=true) [inside](/sign-in/x) [outside](https://example.com/)",
            f"![pixel]({cast.owner.url}/pixel.png)",
            "| Service | State |\n|---|---|\n| api | \x1b[32mup\x1b[0m |",
        ]
    )
    page = await open_report(visit, cast, title=SCRIPT, content=content, metrics={"<b>": SCRIPT})
    article = dialog(page).get_by_role("article")

    await expect(article.get_by_role("cell", name="up", exact=True)).to_be_visible()
    await expect(heading(article, SCRIPT)).to_be_visible()
    await expect(article.get_by_text(SCRIPT)).to_have_count(3)
    await expect(article.locator("img, script, b")).to_have_count(0)
    await expect(article.get_by_role("link")).to_have_text(["Sentinel", "outside", "Image: pixel"])
    assert await page.evaluate("window.ran") is None

    async with page.expect_download() as download:
        await dialog(page).get_by_role("link", name="Download").click()
    assert Path(await (await download.value).path()).read_text() == content


async def test_a_huge_report_is_rendered_as_it_is_read(visit, cast):
    content = "".join(f"## Part {number}\n\n{'Some *words*. ' * 50}\n\n" for number in range(5000))
    page = await open_report(visit, cast, content=content)
    parts = dialog(page).get_by_role("heading", level=2)

    await expect(heading(page, "Part 0")).to_be_visible()
    shown = await parts.count()
    assert shown < 100
    await parts.last.scroll_into_view_if_needed()
    await expect(heading(page, f"Part {shown}")).to_be_attached()


@pytest.mark.parametrize("unit", ["> ", "*a [", "x"])
async def test_text_that_would_stall_the_parser_is_shown_plainly(visit, cast, unit):
    page = await open_report(visit, cast, content=unit * 50_000, summary="Odd")
    await expect(dialog(page).locator("pre").first).to_contain_text(unit * 100)


async def test_a_live_run_shows_clean_output_and_no_made_up_cost(visit, cast):
    run_id, run = await cast.agent.start()
    page = await visit(cast.owner, f"/w/default/runs/{run_id}")
    await expect(heading(page, "Running")).to_be_visible()

    output = {"kind": "OUTPUT", "name": "stdout", "output": f"\x1b[1;31mred\x1b[0m\x07 {SCRIPT}"}
    await run.do("runUpdate", runId=run_id, steps=[output])
    await expect(rows(page, "Steps").get_by_text(f"red {SCRIPT}", exact=True)).to_be_visible()
    await run.file(summary=SCRIPT, detail="\x1b[33mamber\x1b[0m")
    await expect(row(page, "amber").get_by_role("heading")).to_have_text(SCRIPT)

    await run.do("runFinish", runId=run_id, status="SUCCEEDED", result="**Done**", inputTokens=1200)
    await expect(heading(page, "Succeeded")).to_be_visible()
    await expect(page.get_by_role("region", name="Result").locator("strong")).to_have_text("Done")
    await expect(page.locator("main dl")).to_contain_text("Input tokens1,200Output tokensUnknownCostUnknown")
