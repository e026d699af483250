import { Link } from "wouter";
import { graphql } from "~/lib/graphql";
import { formatDateTime } from "~/lib/i18n";
import { useLiveList } from "~/lib/live";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Meta } from "~/ui/Meta";
import { PagedList } from "~/ui/PagedList";
import { PlainText } from "~/ui/PlainText";
import styles from "./IssueCard.module.css";
import { t } from "./messages";
import { Severity } from "./Severity";

const List = graphql(`
  query Occurrences($id: ID!, $first: Int, $after: String) {
    issue(id: $id) {
      occurrences(first: $first, after: $after) {
        nodes { id createdAt severity summary detail runId }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

export function Occurrences({ id, slug }: { id: string; slug: string }) {
  const list = useLiveList(List, { id }, ["ISSUES"], (data) => data.issue?.occurrences);
  return (
    <>
      <h2 className={styles.caption}>{t.eachOccurrence}</h2>
      <PagedList list={list} label={t.eachOccurrence} empty={null}>
        {({ createdAt, severity, summary, detail, runId }) => (
          <li className={styles.card}>
            <span className={styles.lead}>
              <Severity of={[severity]} />
            </span>
            <div className={styles.body}>
              <h3>{printable(summary)}</h3>
              {detail !== summary && <PlainText text={detail} lines={3} />}
              <Meta>
                <time dateTime={createdAt}>{formatDateTime(createdAt)}</time>
                {runId && <Link href={paths.run(slug, runId)}>{t.openRun}</Link>}
              </Meta>
            </div>
          </li>
        )}
      </PagedList>
    </>
  );
}
