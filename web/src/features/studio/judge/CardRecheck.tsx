import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, query, type ResultOf } from "~/lib/graphql";
import { t } from "./messages";
import { Recheck } from "./Recheck";

const CardItems = graphql(`
  query CardItems($slug: String!) {
    workspace(slug: $slug) {
      health {
        attention { item { id } }
        runners { item { id } runs { failed costUsd } }
        items { item { id kind } signals { total } }
      }
    }
  }
`);

type Health = NonNullable<ResultOf<typeof CardItems>["workspace"]>["health"];

/** The rows of each card. A card that is not here stands for every item. */
const ROWS: Record<string, (health: Health) => { item: { id: string } | null }[]> = {
  attention: ({ attention }) => attention,
  runs: ({ runners }) => runners,
  costUsd: ({ runners }) => runners.filter(({ runs }) => runs.costUsd),
  failed: ({ runners }) => runners.filter(({ runs }) => runs.failed),
  coverage: ({ items }) => items.filter(({ item }) => item.kind === "AGENT" || item.kind === "EVAL"),
  signals: ({ items }) => items.filter(({ item, signals }) => item.kind === "SKILL" || signals.total),
};

export function CardRecheck({ card, title }: { card: string; title: string }) {
  const { slug } = useWorkspace();

  async function scope() {
    const rowsOf = ROWS[card];
    const health = rowsOf && (await query(CardItems, { slug })).workspace?.health;
    return health ? { itemIds: rowsOf(health).flatMap(({ item }) => item?.id ?? []) } : {};
  }

  return <Recheck variant="quiet" title={t.recheck} label={t.recheckCard(title)} scope={scope} />;
}
