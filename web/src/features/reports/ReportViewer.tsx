import { Archive, ArrowUpRight, ChevronDown, ChevronUp, Download, Link2, Trash2, X } from "lucide-react";
import { AgentLink } from "~/features/agents/AgentName";
import { useWorkspace } from "~/features/workspaces/workspace";
import { copyText } from "~/lib/clipboard";
import { graphql, mutate, type ResultOf } from "~/lib/graphql";
import { formatDateTime } from "~/lib/i18n";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { useHotkeys } from "~/lib/useHotkeys";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Badge } from "~/ui/Badge";
import { Button, LinkButton } from "~/ui/Button";
import { ConfirmButton } from "~/ui/ConfirmButton";
import { Modal } from "~/ui/Dialog";
import { NotFound } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { Meta } from "~/ui/Meta";
import { Notice } from "~/ui/Notice";
import { toast } from "~/ui/toast";
import { Attachments } from "./Attachments";
import { Changes } from "./Changes";
import { FilePreview } from "./FilePreview";
import { AttachmentFields, ownImages } from "./files";
import { Grading, GradingFields } from "./Grading";
import { Metrics, MetricsFields } from "./Metrics";
import { REPORT_STATUSES, ReportMarks, TypeBadge } from "./marks";
import { t } from "./messages";
import { ReportRowFields } from "./ReportRow";
import styles from "./ReportViewer.module.css";

const ReportQuery = graphql(
  `
  query Report($id: ID!) {
    report(id: $id) {
      ...ReportRow ...Grading ...Metrics
      filePath fileType fileSize fileState downloadUrl viewUrl
      attachments { ...Attachment }
      previous { createdAt status filePath fileType fileSize downloadUrl }
      workspace { slug }
    }
  }
`,
  [ReportRowFields, GradingFields, MetricsFields, AttachmentFields],
);

const Purge = graphql(`
  mutation PurgeReport($id: ID!) { reportPurge(id: $id) { userErrors { field message } } }
`);

type Report = NonNullable<ResultOf<typeof ReportQuery>["report"]>;

type Props = {
  id: string;
  onClose: () => void;
  onPrevious?: () => void;
  onNext?: () => void;
  onGradedByKey?: () => void;
};

export function ReportViewer({ id, onClose, onPrevious, onNext, onGradedByKey }: Props) {
  const live = useLiveQuery(ReportQuery, { id }, ["REPORTS"]);
  const report = live.data?.report;
  useHotkeys({ j: () => onNext?.(), k: () => onPrevious?.() }, { inDialog: true });

  return (
    <Modal title={t.report} placement="end" onClose={onClose}>
      <div className={styles.viewer}>
        <div className={styles.bar}>
          <Button variant="quiet" icon={X} label={t.close} onClick={onClose} />
          {(onPrevious || onNext) && (
            <div className={styles.steps}>
              <Button
                variant="quiet"
                icon={ChevronUp}
                label={t.previous}
                onClick={onPrevious}
                busy={!onPrevious}
              />
              <Button variant="quiet" icon={ChevronDown} label={t.next} onClick={onNext} busy={!onNext} />
            </div>
          )}
          <code className="truncate faint">{report?.filePath}</code>
          {report && <Actions report={report} />}
        </div>
        <div
          key={`text of ${id}`}
          ref={takeFocus}
          className={styles.scroller}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          tabIndex={0}
          data-scroller
          data-autofocus
        >
          <Loaded live={live}>
            {({ report }) => (report ? <Article report={report} onPurged={onClose} /> : <NotFound />)}
          </Loaded>
        </div>
        {report && <Grading key={id} report={report} onGradedByKey={onGradedByKey} />}
      </div>
    </Modal>
  );
}

const takeFocus = (element: HTMLElement | null) => element?.focus();

function Actions({ report: { run, workspace, viewUrl, downloadUrl } }: { report: Report }) {
  return (
    <div className={styles.actions}>
      {run && (
        <LinkButton
          variant="quiet"
          icon={ArrowUpRight}
          label={t.openRun}
          href={paths.run(workspace.slug, run.id)}
        >
          <span>{t.openRun}</span>
        </LinkButton>
      )}
      <Button
        variant="quiet"
        icon={Link2}
        label={t.share}
        onClick={() => copyText(viewUrl).then(() => toast(t.linkCopied))}
      >
        <span>{t.share}</span>
      </Button>
      {downloadUrl && (
        <LinkButton download icon={Download} label={t.download} href={downloadUrl}>
          <span>{t.download}</span>
        </LinkButton>
      )}
    </div>
  );
}

function Article({ report, onPurged }: { report: Report; onPurged: () => void }) {
  const filters = useUrlFilters();
  const isAdmin = useWorkspace().viewerRole === "ADMIN";
  const { previous } = report;
  const comparing = previous && filters.text("view") === "changes";

  async function purge() {
    await mutate(Purge, { id: report.id }, { reread: false });
    toast(t.purged);
    onPurged();
  }

  return (
    <article className={styles.article}>
      <div className={styles.heading}>
        <h1>{printable(report.title)}</h1>
        <Meta>
          <Badge {...REPORT_STATUSES[report.status]}>{t.statuses[report.status]}</Badge>
          <TypeBadge type={report.type} />
          <ReportMarks report={report} />
          {report.fileState === "ARCHIVED" && <Badge icon={Archive}>{t.archived}</Badge>}
          <AgentLink agent={report.agent} slug={report.workspace.slug} />
          <time dateTime={report.createdAt}>{formatDateTime(report.createdAt)}</time>
          {previous && (
            <button
              type="button"
              className={styles.toggle}
              onClick={() => filters.set("view", comparing ? undefined : "changes")}
            >
              {comparing ? t.showReport : t.showChanges}
            </button>
          )}
        </Meta>
      </div>
      <Metrics report={report} />
      {report.fileState === "DELETED" ? (
        <Notice icon={Trash2}>
          {t.deleted} {printable(report.summary ?? "")}
        </Notice>
      ) : comparing ? (
        <Changes report={report} previous={previous} />
      ) : (
        <FilePreview file={report} title={report.title} images={ownImages(report.attachments)} />
      )}
      <Attachments attachments={report.attachments} />
      {isAdmin && (
        <div className={styles.purge}>
          <ConfirmButton
            action={t.purge}
            question={t.purgeQuestion}
            consequence={t.purgeConsequence}
            onConfirm={purge}
          />
        </div>
      )}
    </article>
  );
}
