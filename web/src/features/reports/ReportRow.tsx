import { AgentName } from "~/features/agents/AgentName";
import { graphql, type ResultOf } from "~/lib/graphql";
import { printable } from "~/lib/text/printable";
import { StatusIcon } from "~/ui/Badge";
import { Cell, Row } from "~/ui/Row";
import { Time } from "~/ui/Time";
import { REPORT_STATUSES, ReportMarks } from "./marks";
import { t } from "./messages";
import { Stars } from "./Stars";

export const ReportRowFields = graphql(`
  fragment ReportRow on Report {
    id title summary type status automatic grade createdAt
    agent { handle name }
    run { id status }
  }
`);

type Props = { report: ResultOf<typeof ReportRowFields>; href: string; showAgent?: boolean };

export function ReportRow({ report, href, showAgent }: Props) {
  return (
    <Row
      href={href}
      lead={<StatusIcon {...REPORT_STATUSES[report.status]} label={t.statuses[report.status]} />}
      title={printable(report.title)}
      badges={<ReportMarks report={report} />}
      detail={printable(report.summary ?? "")}
    >
      {showAgent && (
        <Cell width={156} fixed>
          <AgentName agent={report.agent} />
        </Cell>
      )}
      <Cell width={62} optional>
        {t.types[report.type]}
      </Cell>
      <Cell width={64} fixed>
        {report.grade && <Stars grade={report.grade} />}
      </Cell>
      <Cell width={64} end>
        <Time at={report.createdAt} />
      </Cell>
    </Row>
  );
}
