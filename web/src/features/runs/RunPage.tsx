import type { ComponentProps, ComponentType } from "react";
import { IssueCard, IssueCardFields } from "~/features/issues/IssueCard";
import { ReportRow, ReportRowFields } from "~/features/reports/ReportRow";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { NotFound } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { Card, Column, Page, Section } from "~/ui/Page";
import { t } from "./messages";
import { RunAccount, RunAccountFields } from "./RunAccount";
import { RunOutcome, RunOutcomeFields } from "./RunOutcome";
import { Steps } from "./Steps";

const Run = graphql(
  `
  query Run($id: ID!) {
    run(id: $id) {
      id stepCount
      ...RunOutcome
      ...RunAccount
      workspace { slug }
      reports { ...ReportRow }
      issues { ...IssueCard }
    }
  }
`,
  [RunOutcomeFields, RunAccountFields, ReportRowFields, IssueCardFields],
);

/** `frame` takes the place of the page's header, where the run is shown inside another page. */
type Props = { params: { id: string }; frame?: ComponentType<ComponentProps<typeof Page>> };

export default function RunPage({ params: { id }, frame: Frame = Page }: Props) {
  const { slug } = useWorkspace();
  const live = useLiveQuery(Run, { id }, ["RUNS", "REPORTS", "ISSUES"]);
  const agent = live.data?.run?.agent;

  return (
    <Frame title={agent ? t.runOf(agent.name) : t.run} parent={{ href: paths.runs(slug), label: t.title }}>
      <Loaded live={live}>
        {({ run }) =>
          run?.workspace.slug !== slug ? (
            <NotFound />
          ) : (
            <Column key={id}>
              <RunOutcome run={run} slug={slug} />
              {run.issues.length > 0 && (
                <Section title={t.issues}>
                  <Card>
                    <ul>
                      {run.issues.map((issue) => (
                        <IssueCard key={issue.id} issue={issue} place="run" />
                      ))}
                    </ul>
                  </Card>
                </Section>
              )}
              {run.reports.length > 0 && (
                <Section title={t.reports}>
                  <Card>
                    <ul>
                      {run.reports.map((report) => (
                        <ReportRow key={report.id} report={report} href={paths.report(slug, report.id)} />
                      ))}
                    </ul>
                  </Card>
                </Section>
              )}
              <RunAccount run={run} />
              {!run.missedCount && <Steps run={run} />}
            </Column>
          )
        }
      </Loaded>
    </Frame>
  );
}
