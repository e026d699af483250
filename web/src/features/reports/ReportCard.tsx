import { Download, Paperclip } from "lucide-react";
import { Link } from "wouter";
import { graphql, type ResultOf } from "~/lib/graphql";
import { printable } from "~/lib/text/printable";
import { Avatar } from "~/ui/Avatar";
import { Badge, StatusIcon } from "~/ui/Badge";
import { LinkButton } from "~/ui/Button";
import { Time } from "~/ui/Time";
import { describeMetric } from "./describeMetric";
import { REPORT_STATUSES, ReportMarks, TypeBadge } from "./marks";
import { t } from "./messages";
import styles from "./ReportCard.module.css";
import { ReportRowFields } from "./ReportRow";
import { Stars } from "./Stars";

const MAX_CHIPS = 4;

export const ReportCardFields = graphql(
  `
  fragment ReportCard on Report {
    ...ReportRow metrics downloadUrl gradedAt gradedBy { name } attachments { title }
    highlights(search: $search) @include(if: $searching) { title { text isMatch } excerpt { text isMatch } }
  }
`,
  [ReportRowFields],
);

export type CardReport = ResultOf<typeof ReportCardFields>;

type Props = { report: CardReport; href: string; selected: boolean; onSelect: () => void };

export function ReportCard({ report, href, selected, onSelect }: Props) {
  const look = REPORT_STATUSES[report.status];
  const { highlights, attachments } = report;
  return (
    <li className={styles.card} data-tone={look.tone} data-selected={selected} data-report={report.id}>
      <label className={styles.pick}>
        <Avatar name={report.agent.name} size={28} />
        <input type="checkbox" aria-label={t.select} checked={selected} onChange={onSelect} />
      </label>
      <div className={styles.heading}>
        <Link href={href} className={styles.title} data-row>
          {highlights ? <Marked parts={highlights.title} /> : printable(report.title)}
        </Link>
        <StatusIcon {...look} label={t.statuses[report.status]} />
        <ReportMarks report={report} />
      </div>
      <p className={styles.summary}>
        {highlights ? <Marked parts={highlights.excerpt} /> : printable(report.summary ?? "")}
      </p>
      <div className={styles.facts}>
        <span className={styles.agent}>{report.agent.name}</span>
        <TypeBadge type={report.type} />
        {attachments.length > 0 && <Badge icon={Paperclip}>{t.files(attachments.length)}</Badge>}
        <Chips metrics={report.metrics} />
      </div>
      <div className={styles.standing}>
        {report.grade ? (
          <span title={report.gradedBy ? t.gradedBy(report.gradedBy.name) : undefined}>
            <Stars grade={report.grade} />
          </span>
        ) : (
          !report.automatic && <span>{t.gradings.ungraded}</span>
        )}
        <Time at={report.createdAt} />
      </div>
      <div className={styles.actions}>
        <LinkButton variant="quiet" href={href}>
          {t.view}
        </LinkButton>
        {report.downloadUrl && (
          <LinkButton variant="quiet" download icon={Download} label={t.download} href={report.downloadUrl} />
        )}
      </div>
    </li>
  );
}

function Marked({ parts }: { parts: { text: string; isMatch: boolean }[] }) {
  return parts.map(({ text, isMatch }, place) =>
    isMatch ? <mark key={place}>{printable(text)}</mark> : printable(text),
  );
}

function Chips({ metrics }: { metrics: unknown }) {
  const known = Object.entries(metrics ?? {}).filter(([, value]) => value !== null);
  return (
    <>
      {known.slice(0, MAX_CHIPS).map(([name, value]) => {
        const { label, text } = describeMetric(name, value);
        return (
          <span key={name} className={styles.chip}>
            {label} <b>{text}</b>
          </span>
        );
      })}
      {known.length > MAX_CHIPS && <span>+{known.length - MAX_CHIPS}</span>}
    </>
  );
}
