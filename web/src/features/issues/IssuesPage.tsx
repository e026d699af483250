import { CheckCheck, CircleCheck } from "lucide-react";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { graphql } from "~/lib/graphql";
import { useLiveList, useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Button } from "~/ui/Button";
import { EmptyState } from "~/ui/EmptyState";
import { Page } from "~/ui/Page";
import { PagedList } from "~/ui/PagedList";
import { Tabs } from "~/ui/Tabs";
import { IssueCard, IssueCardFields } from "./IssueCard";
import { t } from "./messages";
import { resolveAllIssues } from "./resolving";
import { Triage } from "./Triage";

const Issues = graphql(
  `
  query Issues($slug: String!, $status: IssueStatus, $first: Int, $after: String) {
    workspace(slug: $slug) {
      issues(status: $status, first: $first, after: $after) {
        nodes { ...IssueCard }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`,
  [IssueCardFields],
);

const OpenCount = graphql(`
  query OpenIssueCount($slug: String!) {
    workspace(slug: $slug) { issues(status: OPEN, first: 0) { totalCount } }
  }
`);

export default function IssuesPage() {
  const { id, slug } = useWorkspace();
  const view = useUrlFilters().choice("status", t.views) ?? "OPEN";
  const status = view === "ALL" ? null : view;
  const issues = useLiveList(Issues, { slug, status }, ["ISSUES"], (data) => data.workspace?.issues);
  const openCount = useLiveQuery(OpenCount, { slug }, ["ISSUES"]).data?.workspace?.issues.totalCount;

  const tabs = Object.entries(t.views).map(([name, label]) => ({
    label,
    href: `${paths.issues(slug)}?status=${name.toLowerCase()}`,
    current: name === view,
    count: name === "OPEN" ? openCount : undefined,
  }));
  const suggestion = view !== "RESOLVED" && {
    hint: t.emptyHint,
    command: commands.issue({ workspace: slug }),
  };

  const open = issues.data?.nodes.filter((issue) => issue.status === "OPEN") ?? [];
  const resolveAll = Boolean(openCount) && (
    <Button icon={CheckCheck} onClick={() => resolveAllIssues(id)}>
      {t.resolveAll}
    </Button>
  );

  return (
    <Page title={t.title} actions={resolveAll} toolbar={<Tabs label={t.show} tabs={tabs} />}>
      <PagedList
        list={issues}
        label={t.title}
        empty={<EmptyState icon={CircleCheck} title={t.empty[view]} {...suggestion} />}
      >
        {(issue) => <IssueCard issue={issue} place="workspace" />}
      </PagedList>
      <Triage key={view} openIds={open.map((issue) => issue.id)} />
    </Page>
  );
}
