import { CheckCheck } from "lucide-react";
import { Link } from "wouter";
import { graphql, type ResultOf } from "~/lib/graphql";
import { formatDateTime } from "~/lib/i18n";
import { paths } from "~/lib/paths";
import { t } from "./messages";

export const ReceiptFields = graphql(`
  fragment Receipt on Receipt { readAt runId agent { handle name } }
`);

/** Whether an answer has reached its agent. It belongs in a `Meta` line. */
export function ReadBy({ receipt, slug }: { receipt: ResultOf<typeof ReceiptFields> | null; slug: string }) {
  if (!receipt) return <span>{t.unread}</span>;
  const { agent, runId, readAt } = receipt;
  return (
    <Link
      href={runId ? paths.run(slug, runId) : paths.agent(slug, agent.handle)}
      title={formatDateTime(readAt)}
    >
      <CheckCheck />
      {runId ? t.readByRun(agent.name, runId.slice(-6)) : t.readBy(agent.name)}
    </Link>
  );
}
