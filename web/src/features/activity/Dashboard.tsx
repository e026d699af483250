import { Check, Moon, Star } from "lucide-react";
import { useEffect } from "react";
import { t as reports } from "~/features/reports/messages";
import { ReportRow, ReportRowFields } from "~/features/reports/ReportRow";
import { RunRow, RunRowFields } from "~/features/runs/RunRow";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { graphql, mutate, type ResultOf } from "~/lib/graphql";
import { formatDateTime } from "~/lib/i18n";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Avatar } from "~/ui/Avatar";
import { Badge } from "~/ui/Badge";
import { Button, LinkButton } from "~/ui/Button";
import { EmptyState } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { Notice } from "~/ui/Notice";
import { Card, Column, Section } from "~/ui/Page";
import { Row } from "~/ui/Row";
import { Time } from "~/ui/Time";
import styles from "./Activity.module.css";
import { t } from "./messages";

const DigestQuery = graphql(
  `
  query Digest($slug: String!) {
    workspace(slug: $slug) {
      reportStats(period: WEEK) { ungradedCount }
      digest {
        since until exceptionCount failedRunCount
        exceptions { ...ReportRow }
        failedRuns { ...RunRow }
        quiet { count latest { id title summary createdAt agent { id name } } }
      }
    }
  }
`,
  [ReportRowFields, RunRowFields],
);

const Look = graphql(`
  mutation DigestLook($input: DigestLookInput!) { digestLook(input: $input) { userErrors { field message } } }
`);

type Digest = NonNullable<ResultOf<typeof DigestQuery>["workspace"]>["digest"];
type Props = { hrefOf: (reportId: string) => string };

export function Dashboard({ hrefOf }: Props) {
  const { id: workspaceId, slug } = useWorkspace();
  const live = useLiveQuery(DigestQuery, { slug }, ["REPORTS", "RUNS"]);
  const through = live.data?.workspace?.digest.until;

  useEffect(() => {
    // A tab in the background has not been looked at. A look that is lost only shows the same things again.
    if (through && !document.hidden)
      mutate(Look, { input: { workspaceId, through } }, { reread: false }).catch(() => {});
  }, [workspaceId, through]);

  return (
    <Loaded live={live}>
      {({ workspace }) => {
        if (!workspace) return null;
        const { digest, reportStats } = workspace;
        const isEmpty = digest.exceptionCount + digest.failedRunCount + digest.quiet.length === 0;
        return (
          <Column>
            <div className={styles.lead}>
              <div>
                <h2>{t.sinceYouLooked}</h2>
                <p className="faint">{formatDateTime(digest.since)}</p>
              </div>
              {reportStats.ungradedCount > 0 && (
                <LinkButton icon={Star} href={`${paths.reports(slug)}?grading=ungraded&period=week`}>
                  {t.gradeThem(reportStats.ungradedCount)}
                </LinkButton>
              )}
              {!isEmpty && (
                <Button
                  icon={Check}
                  onClick={() =>
                    mutate(Look, { input: { workspaceId, through: digest.until, caughtUp: true } })
                  }
                >
                  {t.caughtUp}
                </Button>
              )}
            </div>
            {isEmpty ? (
              <EmptyState
                icon={Moon}
                title={t.nothingNew}
                hint={t.nothingNewHint}
                command={commands.run({ workspace: slug })}
              />
            ) : (
              <Exceptions digest={digest} hrefOf={hrefOf} />
            )}
            {digest.quiet.length > 0 && <Quiet digest={digest} hrefOf={hrefOf} />}
          </Column>
        );
      }}
    </Loaded>
  );
}

function Exceptions({ digest, hrefOf }: Props & { digest: Digest }) {
  const { slug } = useWorkspace();
  const { exceptions, failedRuns } = digest;
  const total = digest.exceptionCount + digest.failedRunCount;
  const more = total - exceptions.length - failedRuns.length;
  if (total === 0)
    return (
      <Notice tone="good" icon={Check}>
        {t.noExceptions}
      </Notice>
    );
  return (
    <Section title={t.exceptions}>
      <Card>
        <ul aria-label={t.exceptions}>
          {failedRuns.map((run) => (
            <RunRow key={run.id} run={run} slug={slug} showAgent />
          ))}
          {exceptions.map((report) => (
            <ReportRow key={report.id} report={report} href={hrefOf(report.id)} showAgent />
          ))}
          {more > 0 && <Row title={t.moreExceptions(more)} href={paths.reports(slug)} />}
        </ul>
      </Card>
    </Section>
  );
}

function Quiet({ digest, hrefOf }: Props & { digest: Digest }) {
  const { slug } = useWorkspace();
  return (
    <Section title={t.quiet}>
      <Card>
        <ul aria-label={t.quiet}>
          {digest.quiet.map(({ count, latest }) => (
            <Row
              key={latest.agent.id}
              href={count === 1 ? hrefOf(latest.id) : `${paths.reports(slug)}?agent=${latest.agent.id}`}
              lead={<Avatar name={latest.agent.name} />}
              title={latest.agent.name}
              badges={<Badge tone="good">{reports.count(count)}</Badge>}
              detail={printable(latest.summary ?? latest.title)}
            >
              <Time at={latest.createdAt} />
            </Row>
          ))}
        </ul>
      </Card>
    </Section>
  );
}
