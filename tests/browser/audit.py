"""What is wrong with a screen as it stands: for axe, for its width, and for the keyboard."""

from playwright.async_api import expect

WIDE, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}
RUN_AXE = """async (options) => (await axe.run({ resultTypes: ["violations"], ...options })).violations
  .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`))"""
# A theme changes only colours.
COLOURS = {"runOnly": ["color-contrast", "link-in-text-block"]}

# An action is a native control, or whatever React was given a click handler for.
WATCH_FOCUS = """() => {
  const isClicked = (element) =>
    Object.entries(element).some(([key, props]) => key.startsWith("__reactProps") && props.onClick)
  const outlined = (element, part) => element && getComputedStyle(element, part).outlineStyle !== "none"
  const scope = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document
  window.unreached = new Set([...scope.querySelectorAll("*")].filter((element) =>
    (element.matches("a[href], button, input, select, textarea, summary") || isClicked(element))
    && element.checkVisibility({ visibilityProperty: true })
    && !element.matches(":disabled, [aria-hidden=true], [role=option]")))
  window.unmarked = new Set()
  window.onkeyup = () => {
    const element = document.activeElement
    const group = element.type === "radio" ? document.getElementsByName(element.name) : [element]
    const hasCaret = element.matches("textarea, input:not([type=radio], [type=checkbox])")
    const boxes = [element, element.parentElement, element.closest("li")]
    const isMarked = hasCaret || outlined(element, "::after") || boxes.some((box) => outlined(box))
    if (unreached.has(element) && !isMarked) unmarked.add(element)
    for (const each of group) unreached.delete(each)
  }
  return unreached.size
}"""
FOCUS_FAULTS = """() => [
  ...[...unreached].filter((each) => each.isConnected).map((each) => `Tab never reaches ${each.outerHTML}`),
  ...[...unmarked].map((each) => `no sign of focus on ${each.outerHTML}`),
]"""


async def settled(page):
    await expect(page.locator("h1").first).to_be_visible()
    await expect(page.get_by_role("progressbar")).to_have_count(0)


async def is_too_wide(page):
    return await page.evaluate(
        "[document.documentElement, ...document.querySelectorAll('dialog')]"
        ".some((box) => box.scrollWidth > box.clientWidth)"
    )


async def keyboard_faults(page):
    """The actions that Tab does not reach, or reaches without showing it."""
    actions = await page.evaluate(WATCH_FOCUS)
    # What scrolls is a stop too, and so is the browser's own bar.
    for _ in range(2 * actions + 10):
        await page.keyboard.press("Tab")
        if not await page.evaluate("unreached.size"):
            break
    return await page.evaluate(FOCUS_FAULTS)


async def axe_faults(page, axe):
    """At the present width, in the light and in the dark."""
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(axe)
    faults = []
    for scheme, options in (("light", {}), ("dark", COLOURS)):
        await page.emulate_media(color_scheme=scheme)
        faults += await page.evaluate(RUN_AXE, options)
    return faults


async def faults_of(page, axe):
    """Leaves the page as wide as a phone."""
    await page.set_viewport_size(WIDE)
    await settled(page)
    faults = await keyboard_faults(page)
    for viewport in (WIDE, PHONE):
        await page.set_viewport_size(viewport)
        faults += await axe_faults(page, axe)
        if await is_too_wide(page):
            faults.append(f"wider than {viewport['width']}")
    return faults
