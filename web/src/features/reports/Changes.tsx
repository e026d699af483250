import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from "diff";
import { useMemo } from "react";
import type { Enum } from "~/lib/graphql";
import { formatDateTime } from "~/lib/i18n";
import { printable } from "~/lib/text/printable";
import Diff from "~/ui/diff/Diff";
import { Loaded } from "~/ui/Loaded";
import { Card, Section } from "~/ui/Page";
import { type File, isText, useText } from "./files";
import { t } from "./messages";

const MAX_BYTES = 2 ** 20;
const MAX_CHANGED_LINES = 1000;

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
  const diff = useMemo(() => unifiedDiff(before, now), [before, now]);
  if (!diff) return <p className="faint">{diff === null ? t.tooDifferent : t.unchanged}</p>;
  return (
    <Card>
      <Diff prose diff={diff} />
    </Card>
  );
}

/** Empty where the texts are the same, and null where too much differs. */
function unifiedDiff(before: string, now: string) {
  const lines = (text: string) => `${printable(text).trimEnd()}\n`;
  const options = { context: 2, maxEditLength: MAX_CHANGED_LINES };
  const patch = structuredPatch("before", "now", lines(before), lines(now), "", "", options);
  if (!patch) return null;
  return patch.hunks.length ? formatPatch(patch, FILE_HEADERS_ONLY) : "";
}
