const fold = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** The entries that hold every typed word, with those whose label begins as was typed first. */
export function rank<Entry extends { label: string; note?: string }>(entries: Entry[], typed: string) {
  const wanted = fold(typed.trim());
  const words = wanted.split(/\s+/);
  const distance = ({ label }: Entry) => {
    const place = ` ${fold(label)}`.indexOf(` ${wanted}`);
    return place === 0 ? 0 : place > 0 ? 1 : 2;
  };
  return entries
    .filter(({ label, note }) => words.every((word) => fold(`${label} ${note ?? ""}`).includes(word)))
    .sort((a, b) => distance(a) - distance(b));
}
