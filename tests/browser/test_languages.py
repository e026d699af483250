import re

import pytest
from playwright.async_api import expect

from tests.browser.screen import button, field, heading, submit

WORDS = {
    "en-US": ("Inbox", "Mark as resolved", "Issue resolved", "Nothing needs you", r"\$1,234\.50"),
    "es": (
        "Bandeja",
        "Resolver",
        "Incidencia resuelta",
        "Nada requiere tu atención",
        r"1234,50\sUS\$",
    ),
    "fr-CA": (
        "Réception",
        "Résoudre",
        "Signalement résolu",
        "Rien ne requiert votre attention",
        r"1\s234,50\s\$\sUS",
    ),
}


async def translations_fetched(page):
    names = await page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    return re.findall(r"/assets/(es|fr-CA)-[\w-]+\.js", " ".join(names))


@pytest.mark.parametrize("language", WORDS)
async def test_the_desk_follows_the_browser_and_fetches_no_other_language(visit, cast, language):
    inbox, resolve, resolved, empty, cost = WORDS[language]
    run_id, run = await cast.agent.start()
    await run.file()
    await run.do("runFinish", runId=run_id, status="SUCCEEDED", costUsd=1234.5)

    page = await visit(cast.owner, locale=language)
    await expect(page.locator("html")).to_have_attribute("lang", language)
    await expect(page).to_have_title(f"(1) {inbox} · Nightdesk")
    await button(page, resolve).click()
    await expect(page.get_by_text(resolved)).to_be_visible()
    await expect(heading(page, empty)).to_be_visible()
    assert await translations_fetched(page) == ([] if language == "en-US" else [language])

    await page.goto(f"/w/default/runs/{run_id}")
    await expect(page.get_by_role("main")).to_contain_text(re.compile(cost))


async def test_a_chosen_language_is_kept_until_it_is_given_up(visit, cast):
    page = await visit(cast.owner, "/settings/account", locale="es-MX")
    await page.get_by_role("combobox", name="Idioma").select_option(label="Français (Canada)")
    await expect(heading(page, "Paramètres")).to_be_visible()
    await page.goto("/inbox")
    await expect(heading(page, "Réception")).to_be_visible()
    await expect(page.locator("html")).to_have_attribute("lang", "fr-CA")

    await page.keyboard.press("Control+k")
    await page.keyboard.type("english")
    await page.keyboard.press("Enter")
    await expect(heading(page, "Inbox")).to_be_visible()

    await page.goto("/settings/account")
    await page.get_by_role("combobox", name="Language").select_option(label="Browser's language")
    await expect(heading(page, "Ajustes")).to_be_visible()


async def test_a_visitor_chooses_a_language_and_is_refused_in_it(visit, cast):
    page = await visit(cast.owner, "/settings/account", locale="es")
    await submit(page, "Guardar contraseña", {"Contraseña nueva": "corta"})
    await expect(page.get_by_role("alert")).to_have_text("Debe tener al menos 10 caracteres")

    await page.context.clear_cookies()
    await page.goto("/sign-in")
    await field(page, "Idioma").select_option("fr-CA")
    await submit(page, "Se connecter", {"Identifiant": "personne", "Mot de passe": "pas le bon du tout"})
    await expect(page.get_by_role("alert")).to_have_text(
        "L\u2019identifiant ou le mot de passe est incorrect"
    )
