import { FileText, ListFilter } from "lucide-react";
import { useEffect } from "react";
import { useLocation, useParams } from "wouter";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { graphql, type VariablesOf } from "~/lib/graphql";
import { useLiveList } from "~/lib/live";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { EmptyState } from "~/ui/EmptyState";
import { preloadMarkdown } from "~/ui/markdown/Markdown";
import { PagedList } from "~/ui/PagedList";
import { t } from "./messages";
import { ReportRow, ReportRowFields } from "./ReportRow";
import { ReportViewer } from "./ReportViewer";

const Reports = graphql(
  `
  query Reports($slug: String!, $filter: ReportFilter, $first: Int, $after: String) {
    workspace(slug: $slug) {
      reports(filter: $filter, first: $first, after: $after) {
        nodes { ...ReportRow }
        pageInfo { hasNextPage endCursor }
        totalCount
      }
    }
  }
`,
  [ReportRowFields],
);

export function useReports(filter: VariablesOf<typeof Reports>["filter"]) {
  const { slug } = useWorkspace();
  return useLiveList(Reports, { slug, filter }, ["REPORTS"], (data) => data.workspace?.reports);
}

type Props = {
  reports: ReturnType<typeof useReports>;
  /** The list's own address. A report opens over it at `path/:reportId`. */
  path: string;
  /** The handle of the one agent whose list this is. */
  agent?: string;
};

export function ReportList({ reports, path, agent }: Props) {
  const { slug } = useWorkspace();
  const { search } = useUrlFilters();
  const { reportId } = useParams<{ reportId?: string }>();
  const [, navigate] = useLocation();
  useEffect(preloadMarkdown, []);

  const empty = search ? (
    <EmptyState icon={ListFilter} title={t.noMatch} />
  ) : (
    <EmptyState
      icon={FileText}
      title={t.empty}
      hint={t.emptyHint}
      command={commands.run({ agent, workspace: slug })}
    />
  );
  return (
    <>
      <PagedList list={reports} label={t.title} empty={empty}>
        {(report) => <ReportRow report={report} href={`${path}/${report.id}${search}`} showAgent={!agent} />}
      </PagedList>
      {reportId && <ReportViewer key={reportId} id={reportId} onClose={() => navigate(path + search)} />}
    </>
  );
}
