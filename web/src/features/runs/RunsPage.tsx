import { AgentFilter } from "~/features/agents/AgentFilter";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Page } from "~/ui/Page";
import { UrlFilter } from "~/ui/UrlFilter";
import { t } from "./messages";
import { RunList, useRuns } from "./RunList";

export default function RunsPage() {
  const filters = useUrlFilters();
  const runs = useRuns({ agentId: filters.text("agent"), status: filters.choice("status", t.statuses) });
  const count = runs.data?.totalCount;
  const toolbar = (
    <>
      <AgentFilter />
      <UrlFilter name="status" label={t.status} any={t.anyStatus} options={t.statuses} />
    </>
  );
  return (
    <Page title={t.title} note={count ? t.count(count) : undefined} toolbar={toolbar}>
      <RunList runs={runs} />
    </Page>
  );
}
