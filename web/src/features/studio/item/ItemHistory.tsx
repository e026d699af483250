import { Activity, Radio } from "lucide-react";
import { RunRowFields } from "~/features/runs/RunRow";
import { t } from "~/features/studio/messages";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { graphql } from "~/lib/graphql";
import { useLiveList } from "~/lib/live";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Badge } from "~/ui/Badge";
import { EmptyState } from "~/ui/EmptyState";
import { PagedList } from "~/ui/PagedList";
import { Cell, Row } from "~/ui/Row";
import { Time } from "~/ui/Time";
import { History } from "./History";
import type { Item } from "./item";

const Runs = graphql(
  `
  query ItemRuns($id: ID!, $first: Int, $after: String) {
    healthItem(id: $id) {
      facts {
        runHistory(first: $first, after: $after) {
          nodes { ...RunRow }
          pageInfo { hasNextPage endCursor }
          totalCount
        }
      }
    }
  }
`,
  [RunRowFields],
);

const Signals = graphql(`
  query ItemSignals($id: ID!, $first: Int, $after: String) {
    healthItem(id: $id) {
      signals(first: $first, after: $after) {
        nodes { id kind count detail runId createdAt agent { name } }
        pageInfo { hasNextPage endCursor }
        totalCount
      }
    }
  }
`);

export function ItemRuns({ item: { id, kind, name, facts } }: { item: Item }) {
  const { slug } = useWorkspace();
  const runs = useLiveList(Runs, { id }, ["RUNS", "ITEMS"], (data) => data.healthItem?.facts.runHistory);
  const command = commands.run({ workspace: slug, [kind.toLowerCase()]: name });
  const empty = <EmptyState icon={Activity} title={t.noItemRuns} hint={t.noItemRunsHint} command={command} />;
  return <History runs={runs} showAgent={!facts.agent} empty={empty} />;
}

export function ItemSignals({ item: { id } }: { item: Item }) {
  const { slug } = useWorkspace();
  const signals = useLiveList(Signals, { id }, ["HEALTH"], (data) => data.healthItem?.signals);
  const empty = <EmptyState icon={Radio} title={t.noItemSignals} hint={t.noItemSignalsHint} />;
  return (
    <PagedList list={signals} label={t.itemTabs.signals} empty={empty}>
      {({ kind, count, detail, runId, createdAt, agent }) => (
        <Row
          href={runId ? paths.run(slug, runId) : undefined}
          title={agent.name}
          badges={<Badge tone={kind === "USE" ? "neutral" : "warn"}>{t.signalKinds[kind]}</Badge>}
          detail={printable(detail ?? "")}
        >
          {count > 1 && t.times(count)}
          <Cell width={72} end>
            <Time at={createdAt} />
          </Cell>
        </Row>
      )}
    </PagedList>
  );
}
