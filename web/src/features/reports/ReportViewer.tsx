import { ArrowUpRight, Download, Link2, X } from "lucide-react";
import { AgentLink } from "~/features/agents/AgentName";
import { copyText } from "~/lib/clipboard";
import { graphql, type ResultOf } from "~/lib/graphql";
import { formatDateTime } from "~/lib/i18n";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Badge } from "~/ui/Badge";
import { Button, LinkButton } from "~/ui/Button";
import { Modal } from "~/ui/Dialog";
import { NotFound } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { Meta } from "~/ui/Meta";
import { toast } from "~/ui/toast";
import { Grading, GradingFields } from "./Grading";
import { Metrics } from "./Metrics";
import { REPORT_STATUSES, ReportMarks } from "./marks";
import { t } from "./messages";
import { ReportContent } from "./ReportContent";
import { ReportRowFields } from "./ReportRow";
import styles from "./ReportViewer.module.css";

const ReportQuery = graphql(
  `
  query Report($id: ID!) {
    report(id: $id) { ...ReportRow ...Grading metrics filePath downloadUrl viewUrl workspace { slug } }
  }
`,
  [ReportRowFields, GradingFields],
);

type Report = NonNullable<ResultOf<typeof ReportQuery>["report"]>;

export function ReportViewer({ id, onClose }: { id: string; onClose: () => void }) {
  const live = useLiveQuery(ReportQuery, { id }, ["REPORTS"]);
  const report = live.data?.report;

  return (
    <Modal title={t.report} placement="end" onClose={onClose}>
      <div className={styles.viewer}>
        <div className={styles.bar}>
          <Button variant="quiet" icon={X} label={t.close} onClick={onClose} />
          <code className="truncate faint">{report?.filePath}</code>
          {report && <Actions report={report} />}
        </div>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <div className={styles.scroller} tabIndex={0} data-scroller data-autofocus>
          <Loaded live={live}>{({ report }) => (report ? <Article report={report} /> : <NotFound />)}</Loaded>
        </div>
        {report && <Grading report={report} />}
      </div>
    </Modal>
  );
}

function Actions({ report: { run, workspace, viewUrl, downloadUrl } }: { report: Report }) {
  return (
    <div className={styles.actions}>
      {run && (
        <LinkButton variant="quiet" icon={ArrowUpRight} href={paths.run(workspace.slug, run.id)}>
          {t.openRun}
        </LinkButton>
      )}
      <Button
        variant="quiet"
        icon={Link2}
        label={t.copyLink}
        onClick={() => copyText(viewUrl).then(() => toast(t.linkCopied))}
      />
      {downloadUrl && (
        <LinkButton download icon={Download} href={downloadUrl}>
          {t.download}
        </LinkButton>
      )}
    </div>
  );
}

function Article({ report }: { report: Report }) {
  return (
    <article className={styles.article}>
      <div className={styles.heading}>
        <h1>{printable(report.title)}</h1>
        <Meta>
          <Badge {...REPORT_STATUSES[report.status]}>{t.statuses[report.status]}</Badge>
          <ReportMarks report={report} />
          <AgentLink agent={report.agent} slug={report.workspace.slug} />
          <span>{t.types[report.type]}</span>
          <time dateTime={report.createdAt}>{formatDateTime(report.createdAt)}</time>
        </Meta>
      </div>
      <Metrics metrics={report.metrics} />
      <ReportContent id={report.id} title={report.title} />
    </article>
  );
}
