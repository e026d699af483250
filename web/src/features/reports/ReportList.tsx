import { FileText, ListFilter, X } from "lucide-react";
import { useEffect } from "react";
import { useLocation, useParams } from "wouter";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { graphql, type VariablesOf } from "~/lib/graphql";
import { useLiveList } from "~/lib/live";
import { useHotkeys } from "~/lib/useHotkeys";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Button } from "~/ui/Button";
import { EmptyState } from "~/ui/EmptyState";
import { preloadMarkdown } from "~/ui/markdown/Markdown";
import { PagedList } from "~/ui/PagedList";
import { t } from "./messages";
import { ReportCard, ReportCardFields } from "./ReportCard";
import styles from "./ReportCard.module.css";
import { ReportViewer } from "./ReportViewer";
import { GRADES, StarPicker } from "./Stars";
import { useTriage } from "./useTriage";

const Reports = graphql(
  `
  query Reports(
    $slug: String!, $filter: ReportFilter, $search: String!, $searching: Boolean!, $first: Int, $after: String
  ) {
    workspace(slug: $slug) {
      reports(filter: $filter, first: $first, after: $after) {
        nodes { ...ReportCard }
        pageInfo { hasNextPage endCursor }
        totalCount
      }
    }
  }
`,
  [ReportCardFields],
);

export function useReports(filter: VariablesOf<typeof Reports>["filter"]) {
  const { slug } = useWorkspace();
  const variables = { slug, filter, search: filter?.search ?? "", searching: Boolean(filter?.search) };
  return useLiveList(Reports, variables, ["REPORTS"], (data) => data.workspace?.reports);
}

type Props = {
  reports: ReturnType<typeof useReports>;
  /** The list's own address. A report opens over it at `path/:reportId`. */
  path: string;
  /** The handle of the one agent whose list this is. */
  agent?: string;
};

const focusedId = () => document.activeElement?.closest<HTMLElement>("[data-report]")?.dataset.report;

function focusCard(id?: string) {
  const link = document.querySelector<HTMLElement>(`[data-report="${CSS.escape(id ?? "")}"] [data-row]`);
  link?.focus({ preventScroll: true });
  link?.closest("li")?.scrollIntoView({ block: "nearest" });
}

export function ReportList({ reports, path, agent }: Props) {
  const { slug } = useWorkspace();
  const { search } = useUrlFilters();
  const { reportId } = useParams<{ reportId?: string }>();
  const [, navigate] = useLocation();
  const nodes = reports.data?.nodes ?? [];
  const triage = useTriage(nodes);
  const { selected } = triage;
  useEffect(preloadMarkdown, []);
  // When the viewer closes, the keyboard goes on from the report that was read last.
  useEffect(() => () => focusCard(reportId), [reportId]);

  function grade(stars: number) {
    const id = focusedId();
    if (selected.length > 0) {
      triage.grade(selected, stars);
      triage.select([]);
    } else if (id) {
      triage.grade([id], stars);
      focusCard(triage.nextUngradedAfter(id));
    }
  }

  function toggleFocused() {
    const id = focusedId();
    if (id) triage.toggle(id);
  }

  function open(id?: string) {
    if (id) navigate(`${path}/${id}${search}`, { replace: true });
    if (nodes.slice(-5).some((report) => report.id === id)) reports.loadMore();
  }

  useHotkeys({
    ...Object.fromEntries(GRADES.map((stars) => [stars, () => grade(stars)])),
    x: toggleFocused,
    ...(selected.length > 0 && { Escape: () => triage.select([]) }),
  });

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
  const { previous, next } = triage.neighbours(reportId ?? "");
  return (
    <>
      <PagedList list={reports} label={t.title} empty={empty}>
        {(report) => (
          <ReportCard
            report={report}
            href={`${path}/${report.id}${search}`}
            selected={selected.includes(report.id)}
            onSelect={() => triage.toggle(report.id)}
          />
        )}
      </PagedList>
      {selected.length > 0 && (
        <section className={styles.selection} aria-label={t.selection}>
          {t.selected(selected.length)}
          <StarPicker grade={null} onChange={grade} />
          <Button variant="quiet" onClick={() => triage.select(nodes.map(({ id }) => id))}>
            {t.selectAll(nodes.length)}
          </Button>
          <Button variant="quiet" icon={X} label={t.selectNone} onClick={() => triage.select([])} />
        </section>
      )}
      {reportId && (
        <ReportViewer
          id={reportId}
          onClose={() => navigate(path + search)}
          onPrevious={previous ? () => open(previous) : undefined}
          onNext={next ? () => open(next) : undefined}
          onGradedByKey={() => open(triage.nextUngradedAfter(reportId))}
        />
      )}
    </>
  );
}
