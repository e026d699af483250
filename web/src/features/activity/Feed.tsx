import { CircleAlert, History } from "lucide-react";
import type { ComponentProps } from "react";
import { AgentName } from "~/features/agents/AgentName";
import { REPORT_STATUSES, ReportMarks } from "~/features/reports/marks";
import { t as reports } from "~/features/reports/messages";
import { ReportRowFields } from "~/features/reports/ReportRow";
import { RunRowFields } from "~/features/runs/RunRow";
import { lookOf } from "~/features/runs/statuses";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { graphql, type ResultOf } from "~/lib/graphql";
import { useLiveList } from "~/lib/live";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Badge, StatusIcon } from "~/ui/Badge";
import { EmptyState } from "~/ui/EmptyState";
import { PagedList } from "~/ui/PagedList";
import { Cell, Row } from "~/ui/Row";
import { Time } from "~/ui/Time";
import { t } from "./messages";

const FeedQuery = graphql(
  `
  query Feed($slug: String!, $kind: FeedKind, $first: Int, $after: String) {
    workspace(slug: $slug) {
      feed(kind: $kind, first: $first, after: $after) {
        nodes {
          id kind createdAt
          report { ...ReportRow }
          run { ...RunRow }
          issue { summary status severity agent { handle name } }
        }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`,
  [ReportRowFields, RunRowFields],
);

type Entry = NonNullable<ResultOf<typeof FeedQuery>["workspace"]>["feed"]["nodes"][number];
type Props = { hrefOf: (reportId: string) => string };

export function Feed({ hrefOf }: Props) {
  const { slug } = useWorkspace();
  const kind = useUrlFilters().choice("kind", t.kinds);
  const feed = useLiveList(
    FeedQuery,
    { slug, kind },
    ["REPORTS", "RUNS", "ISSUES"],
    (data) => data.workspace?.feed,
  );
  // A report that came with no run records one of its own, which says nothing more.
  const reported = new Set(feed.data?.nodes.map(({ report }) => report?.run?.id));
  const isEcho = ({ run }: Entry) =>
    run?.status === "SUCCEEDED" && !run.shortfall && run.durationMs === null && reported.has(run.id);
  const empty = (
    <EmptyState
      icon={History}
      title={t.emptyFeed}
      hint={t.emptyFeedHint}
      command={commands.run({ workspace: slug })}
    />
  );

  return (
    <PagedList list={feed} label={t.tabs.feed} empty={empty}>
      {(entry) => {
        const agent = (entry.report ?? entry.run ?? entry.issue)?.agent;
        return (
          !isEcho(entry) && (
            <Row {...lineOf(entry, slug, hrefOf)}>
              <Cell width={156} fixed>
                {agent && <AgentName agent={agent} />}
              </Cell>
              <Cell width={56}>{t.kindOf[entry.kind]}</Cell>
              <Cell width={64} end>
                <Time at={entry.createdAt} />
              </Cell>
            </Row>
          )
        );
      }}
    </PagedList>
  );
}

function lineOf(
  { id, report, run, issue }: Entry,
  slug: string,
  hrefOf: Props["hrefOf"],
): ComponentProps<typeof Row> {
  if (report)
    return {
      href: hrefOf(id),
      lead: <StatusIcon {...REPORT_STATUSES[report.status]} label={reports.statuses[report.status]} />,
      title: printable(report.title),
      badges: <ReportMarks report={report} />,
      detail: printable(report.summary ?? ""),
    };
  if (run)
    return {
      href: paths.run(slug, id),
      lead: <StatusIcon {...lookOf(run)} />,
      title: <span className="faint">{t.run(lookOf(run).label)}</span>,
      detail: printable(
        (run.shortfall ?? run.error ?? run.workflow ?? run.worker ?? run.command ?? "").slice(0, 300),
      ),
    };
  const isOpen = issue?.status === "OPEN";
  const tone = !isOpen ? "neutral" : issue.severity === "HIGH" ? "bad" : "warn";
  return {
    href: paths.issue(slug, id),
    lead: <StatusIcon tone={tone} icon={CircleAlert} label={t.kindOf.ISSUE} />,
    title: printable(issue?.summary ?? ""),
    badges: !isOpen && <Badge>{t.resolved}</Badge>,
  };
}
