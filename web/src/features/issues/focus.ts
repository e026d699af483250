const idsOf = (card?: Element | null) => card?.getAttribute("data-open-ids")?.split(" ") ?? [];

export const focusedIssueIds = () => idsOf(document.activeElement?.closest("[data-open-ids]"));

/** The row to move to, as cards that leave their list would take the keyboard's focus with them. */
export function rowPast(ids: readonly string[]) {
  const cards = [...document.querySelectorAll("[data-open-ids]")];
  const leaves = (card: Element) => idsOf(card).some((id) => ids.includes(id));
  const place = cards.findIndex(leaves);
  const next = cards.slice(place).find((card) => !leaves(card)) ?? cards[place - 1];
  return next?.querySelector<HTMLElement>("[data-row]");
}
