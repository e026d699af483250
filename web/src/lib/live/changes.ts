import type { Enum } from "~/lib/graphql/tada";

/** What a view can depend on: the server's subjects, and the viewer's being signed in. */
export type Subject = Enum<"Subject"> | "VIEWER";

const views = new Set<{ subjects: readonly Subject[]; reread: () => Promise<void> }>();

/** Calls `reread` whenever one of the subjects changes. Gives the function that stops it. */
export function onChange(subjects: readonly Subject[], reread: () => Promise<void>) {
  const view = { subjects, reread };
  views.add(view);
  return () => void views.delete(view);
}

export function announce(changed: readonly Subject[]) {
  for (const { subjects, reread } of views) {
    if (subjects.some((subject) => changed.includes(subject))) void reread();
  }
}

export async function rereadEverything() {
  await Promise.all([...views].map(({ reread }) => reread()));
}
