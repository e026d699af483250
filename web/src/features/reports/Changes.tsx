import { structuredPatch } from "diff";
import { useMemo } from "react";
import type { Enum } from "~/lib/graphql";
import { formatDateTime } from "~/lib/i18n";
import { printable } from "~/lib/text/printable";
import { Loaded } from "~/ui/Loaded";
import { Section } from "~/ui/Page";
import { type File, isText, useText } from "./files";
import { t } from "./messages";
import styles from "./ReportViewer.module.css";

const MAX_BYTES = 2 ** 20;
const MAX_CHANGED_LINES = 1000;
const TONES: Record<string, string> = { "+": "good", "-": "bad" };

type Version = File & { status: Enum<"ReportStatus">; createdAt: string };
type Props = { report: Version; previous: Version };

const canCompare = (file: File) => isText(file) && file.downloadUrl && file.fileSize <= MAX_BYTES;

export function Changes({ report, previous }: Props) {
  const [before, now] = [t.statuses[previous.status], t.statuses[report.status]];
  return (
    <Section
      title={t.changesSince(formatDateTime(previous.createdAt))}
      hint={before === now ? undefined : t.statusChanged(before, now)}
    >
      {canCompare(report) && canCompare(previous) ? (
        <Texts report={report} previous={previous} />
      ) : (
        <p className="faint">{t.cannotCompare}</p>
      )}
    </Section>
  );
}

function Texts({ report, previous }: Props) {
  const [before, now] = [useText(previous, MAX_BYTES), useText(report, MAX_BYTES)];
  return (
    <Loaded live={before}>
      {(before) => <Loaded live={now}>{(now) => <Lines before={before} now={now} />}</Loaded>}
    </Loaded>
  );
}

function Lines({ before, now }: { before: string; now: string }) {
  const patch = useMemo(() => {
    const lines = (text: string) => `${printable(text).trimEnd()}\n`;
    return structuredPatch("", "", lines(before), lines(now), "", "", {
      context: 2,
      maxEditLength: MAX_CHANGED_LINES,
    });
  }, [before, now]);
  if (!patch?.hunks.length) return <p className="faint">{patch ? t.unchanged : t.tooDifferent}</p>;
  return patch.hunks.map(({ newStart, lines }) => (
    <div key={newStart} className={styles.hunk}>
      {lines.map((line, place) => (
        <div key={place} data-tone={TONES[line.charAt(0)]}>
          <span>{line.charAt(0)}</span>
          {line.slice(1)}
        </div>
      ))}
    </div>
  ));
}
