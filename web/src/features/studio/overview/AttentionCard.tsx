import { GRADE_COLUMN, GradeTrendFields } from "~/features/studio/judge/grades";
import { Name, Quoted, Trend } from "~/features/studio/marks";
import { t } from "~/features/studio/messages";
import { useFacts, WITH_GRADES } from "~/features/studio/useFacts";
import { useWorkspace } from "~/features/workspaces/workspace";
import { type Enum, graphql } from "~/lib/graphql";
import { formatNumber } from "~/lib/i18n";
import { Badge, type Tone } from "~/ui/Badge";
import { Loaded } from "~/ui/Loaded";
import { Table } from "~/ui/Table";
import { ExpandingCard, Line, Lines, Quiet } from "./ExpandingCard";
import type { Health } from "./health";

type Concern = Health["attention"][number];

const AllConcerns = graphql(
  `
  query AllConcerns($slug: String!) {
    workspace(slug: $slug) {
      health { attention { reason kind name count detail days item { ...GradeTrend } agent { handle } } }
    }
  }
`,
  [GradeTrendFields],
);

const TONES: Record<Enum<"ConcernReason">, Tone> = {
  PROBLEM: "bad",
  FAILING_RUNS: "bad",
  STALE_EVALS: "warn",
  DENIALS: "warn",
  UNUSED: "neutral",
};

const keyOf = ({ reason, kind, name, item, detail }: Concern) =>
  [reason, kind, name, item?.id, detail].join();
const Reason = ({ of: { reason } }: { of: Concern }) => (
  <Badge tone={TONES[reason]}>{t.reasons[reason]}</Badge>
);

function detailOf({ reason, kind, count, detail }: Concern) {
  const failed = t.failedRuns(count ?? 0);
  const unused: Partial<Record<Enum<"ItemKind">, string>> = t.unusedDetails;
  const details = {
    PROBLEM: detail,
    FAILING_RUNS: detail ? t.mostlyAt(failed, detail) : failed,
    STALE_EVALS: t.staleDetail,
    DENIALS: t.denied(count ?? 0),
    UNUSED: kind && unused[kind],
  };
  return <Quoted text={details[reason] ?? ""} />;
}

export function AttentionCard({ health: { attention, attentionCount, runs } }: { health: Health }) {
  const more = attentionCount - attention.length;
  return (
    <ExpandingCard
      id="attention"
      title={t.attention}
      wide={runs.count === 0}
      note={attentionCount ? formatNumber(attentionCount) : undefined}
      detail={attentionCount ? <ConcernTable /> : <Quiet>{t.allClear}</Quiet>}
    >
      {attentionCount === 0 && <Quiet>{t.allClear}</Quiet>}
      <Lines label={t.attention}>
        {attention.map((concern) => (
          <Line key={keyOf(concern)} name={<Name of={concern} />} figure={<Reason of={concern} />}>
            {detailOf(concern)}
          </Line>
        ))}
      </Lines>
      {more > 0 && <Quiet>{t.andMore(more)}</Quiet>}
    </ExpandingCard>
  );
}

function ConcernTable() {
  const live = useFacts(AllConcerns, { slug: useWorkspace().slug }, WITH_GRADES);
  return (
    <Loaded live={live}>
      {({ workspace }) => (
        <Table
          label={t.attention}
          rows={workspace?.health.attention ?? []}
          keyOf={keyOf}
          columns={[
            { heading: t.name, cell: (concern) => <Name of={concern} /> },
            { heading: t.why, cell: (concern) => <Reason of={concern} /> },
            { heading: t.detail, cell: detailOf },
            {
              heading: t.last30Days,
              figure: true,
              cell: ({ days, reason }) => days && <Trend values={days} tone={TONES[reason]} />,
            },
            GRADE_COLUMN,
          ]}
        />
      )}
    </Loaded>
  );
}
