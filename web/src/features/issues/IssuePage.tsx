import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { NotFound } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { IssueCard, IssueCardFields } from "./IssueCard";
import { t } from "./messages";
import { Occurrences } from "./Occurrences";
import { Triage } from "./Triage";

const Issue = graphql(
  `
  query Issue($id: ID!) {
    issue(id: $id) { ...IssueCard }
  }
`,
  [IssueCardFields],
);

export default function IssuePage({ params: { id } }: { params: { id: string } }) {
  const { id: workspaceId, slug } = useWorkspace();
  const live = useLiveQuery(Issue, { id }, ["ISSUES"]);
  return (
    <Page title={t.issue} parent={{ href: paths.issues(slug), label: t.title }}>
      <Loaded live={live}>
        {({ issue }) =>
          issue?.workspaceId === workspaceId ? (
            <>
              <ul>
                <IssueCard issue={issue} place="alone" />
              </ul>
              {issue.occurrenceCount > 1 && <Occurrences id={id} slug={slug} />}
              <Triage openIds={[id]} />
            </>
          ) : (
            <NotFound />
          )
        }
      </Loaded>
    </Page>
  );
}
