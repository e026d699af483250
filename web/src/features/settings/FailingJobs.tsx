import { graphql } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { Badge } from "~/ui/Badge";
import { Loaded } from "~/ui/Loaded";
import { Card, EmptyCard, Section } from "~/ui/Page";
import { Row } from "~/ui/Row";
import { Time } from "~/ui/Time";
import { t } from "./messages";

const Jobs = graphql(`
  query FailingJobs {
    organisation { failingJobs { id kind failures lastError dueAt } }
  }
`);

export function FailingJobs() {
  const live = useLiveQuery(Jobs, {}, ["ACCESS"]);
  return (
    <Section title={t.failingJobs} hint={t.failingJobsHint}>
      <Loaded live={live}>
        {({ organisation }) =>
          organisation?.failingJobs.length ? (
            <Card>
              <ul>
                {organisation.failingJobs.map(({ id, kind, failures, lastError, dueAt }) => (
                  <Row
                    key={id}
                    title={<code>{kind}</code>}
                    badges={<Badge tone="bad">{t.failures(failures)}</Badge>}
                    detail={lastError}
                  >
                    <span>
                      {t.nextTry} <Time at={dueAt} />
                    </span>
                  </Row>
                ))}
              </ul>
            </Card>
          ) : (
            <EmptyCard>{t.noFailingJobs}</EmptyCard>
          )
        }
      </Loaded>
    </Section>
  );
}
