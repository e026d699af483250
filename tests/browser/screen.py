"""Finds things on a page as a person would: by role and by name."""


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def field(scope, label):
    return scope.get_by_label(label, exact=True)


def heading(scope, name):
    return scope.get_by_role("heading", name=name, exact=True)


def rows(scope, name):
    return scope.get_by_role("list", name=name, exact=True).locator("> li")


def row(scope, text):
    return scope.get_by_role("listitem").filter(has_text=text)


def dialog(page):
    return page.get_by_role("dialog")


def sidebar(page):
    return page.get_by_role("navigation", name="Main")


async def go(page, place):
    await sidebar(page).get_by_role("link", name=place).click()


async def choose(page, menu, item):
    await sidebar(page).get_by_role("button", name=f"{menu}:").click()
    await page.get_by_role("menuitem", name=item, exact=True).click()


async def submit(scope, action, values):
    for label, value in values.items():
        await field(scope, label).fill(value)
    await button(scope, action).click()


async def copied(page, name):
    """What the button "Copy <name>" puts on the clipboard."""
    await button(page, f"Copy {name}").click()
    await page.get_by_role("figure", name=name, exact=True).get_by_text("Copied").wait_for(state="attached")
    return await page.evaluate("navigator.clipboard.readText()")
