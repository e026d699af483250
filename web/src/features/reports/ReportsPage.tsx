import { useWorkspace } from "~/features/workspaces/workspace";
import { paths } from "~/lib/paths";
import { Page } from "~/ui/Page";
import { t } from "./messages";
import { ReportFilters, useReportFilter } from "./ReportFilters";
import { ReportList, useReports } from "./ReportList";

export default function ReportsPage() {
  const { slug } = useWorkspace();
  const reports = useReports(useReportFilter());
  const count = reports.data?.totalCount;
  return (
    <Page title={t.title} note={count ? t.count(count) : undefined} toolbar={<ReportFilters />}>
      <ReportList reports={reports} path={paths.reports(slug)} />
    </Page>
  );
}
