import { useLocation } from "wouter";
import { AgentFilter } from "~/features/agents/AgentFilter";
import { t as reports } from "~/features/reports/messages";
import { ReportViewer } from "~/features/reports/ReportViewer";
import { Routines } from "~/features/routines/Routines";
import { useWorkspace } from "~/features/workspaces/workspace";
import { paths } from "~/lib/paths";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { NotFoundPage } from "~/ui/EmptyState";
import { Page } from "~/ui/Page";
import { Tabs } from "~/ui/Tabs";
import { UrlFilter } from "~/ui/UrlFilter";
import styles from "./Activity.module.css";
import { Dashboard } from "./Dashboard";
import { Feed } from "./Feed";
import { t } from "./messages";
import { Statistics } from "./Statistics";

const TABS = { dashboard: Dashboard, feed: Feed, routines: Routines, statistics: Statistics };

export default function ActivityPage({
  params: { tab = "dashboard", reportId },
}: {
  params: { tab?: string; reportId?: string };
}) {
  const base = paths.activity(useWorkspace().slug);
  const { search } = useUrlFilters();
  const [, navigate] = useLocation();
  if (!Object.hasOwn(TABS, tab)) return <NotFoundPage />;

  const Tab = TABS[tab as keyof typeof TABS];
  const tabs = Object.entries(t.tabs).map(([name, label]) => ({
    label,
    href: `${base}/${name}`,
    current: name === tab,
  }));
  const toolbar = (
    <div className={styles.toolbar}>
      <Tabs label={t.title} tabs={tabs} />
      <div className={styles.filters}>
        {tab === "feed" && <UrlFilter name="kind" label={t.kind} any={t.anyKind} options={t.kinds} />}
        {tab === "statistics" && (
          <>
            <AgentFilter />
            <UrlFilter
              name="period"
              label={reports.period}
              any={reports.anyPeriod}
              options={reports.periods}
            />
          </>
        )}
      </div>
    </div>
  );
  return (
    <Page title={t.title} toolbar={toolbar}>
      <Tab hrefOf={(id) => `${base}/${tab}/${id}${search}`} />
      {reportId && <ReportViewer id={reportId} onClose={() => navigate(`${base}/${tab}${search}`)} />}
    </Page>
  );
}
