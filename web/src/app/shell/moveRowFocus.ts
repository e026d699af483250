/** Moves the focus among the page's `data-row` elements, from the row that holds it. */
export function moveRowFocus(step: 1 | -1) {
  const rows = [...document.querySelectorAll<HTMLElement>("main [data-row]")];
  const current = rows.findIndex((row) => row.closest("li, tr")?.contains(document.activeElement));
  const next =
    current === -1 ? rows.find((row) => row.getBoundingClientRect().top > 0) : rows[current + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}
