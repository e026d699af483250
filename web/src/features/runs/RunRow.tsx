import { graphql, type ResultOf } from "~/lib/graphql";
import { formatCost, formatDateTime, formatDuration } from "~/lib/i18n";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Badge, StatusIcon } from "~/ui/Badge";
import { Cell, Row } from "~/ui/Row";
import { Time } from "~/ui/Time";
import { t } from "./messages";
import { lookOf } from "./statuses";

export const RunRowFields = graphql(`
  fragment RunRow on Run {
    id status shortfall missedCount workflow worker command error startedAt durationMs costUsd
    agent { handle name }
  }
`);

type Props = { run: ResultOf<typeof RunRowFields>; slug: string; showAgent?: boolean; href?: string };

export function RunRow({ run, slug, showAgent, href }: Props) {
  const look = lookOf(run);
  const status = run.missedCount ? t.missed(run.missedCount) : look.label;
  return (
    <Row
      href={href ?? paths.run(slug, run.id)}
      lead={<StatusIcon {...look} label={status} />}
      title={showAgent ? run.agent.name : formatDateTime(run.startedAt)}
      badges={look.tone !== "good" && <Badge tone={look.tone}>{status}</Badge>}
      detail={printable(
        (run.shortfall ?? run.error ?? run.workflow ?? run.worker ?? run.command ?? "").slice(0, 300),
      )}
    >
      <Cell width={64} end>
        {run.durationMs !== null && formatDuration(run.durationMs)}
      </Cell>
      <Cell width={96} end>
        {run.costUsd === null ? !run.missedCount && t.costUnknown : formatCost(run.costUsd)}
      </Cell>
      <Cell width={72} end>
        <Time at={run.startedAt} />
      </Cell>
    </Row>
  );
}
